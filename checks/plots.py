"""One look for every figure. Lines differ by marker or dash as well as by colour."""

from matplotlib.figure import Figure

BLUE, ORANGE, GREEN, GREY = "#1f63a8", "#c2570c", "#1b7f5c", "#6b6b6b"


def chart(xlabel, ylabel, **settings):
    """A figure and its one set of axes. `settings` go to `Axes.set`, as in `xscale="log"`."""
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel=xlabel, ylabel=ylabel, **settings)
    axes.set_prop_cycle(color=[BLUE, ORANGE, GREEN, GREY])
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color=GREY, alpha=0.2, linewidth=0.6)
    axes.set_axisbelow(True)
    return figure, axes
