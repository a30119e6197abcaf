"""The comparisons that count as evidence: `from kb import expect`.

Each records both sides for the claim's page and raises `AssertionError` when it fails, or `Undecided` when it
cannot be made. None passes on an empty side, on NaN, or on shapes that only broadcast. `label` says in words
what is compared.
"""

import io
import math
from collections.abc import Iterable, Iterator
from numbers import Integral
from typing import TYPE_CHECKING, Any

from kb.expect import display, exact_verdicts, numeric_verdicts
from kb.expect.comparison import Comparison
from kb.expect.evidence import Undecided, sheet
from kb.expect.sides import is_a, is_symbolic, read
from kb.model.results import Figure, Table

if TYPE_CHECKING:
    import matplotlib.figure

__all__ = [
    "at_most", "close", "different", "exact", "figure", "identical", "less", "mean", "mean_at_least",
    "mean_at_most", "probability_at_most", "rate", "table",
]  # fmt: skip
__tracebackhide__ = True

_MAX_SIGMAS = 10
_MAX_SVG = 2_000_000
_MAX_ROWS = 1000


def identical(a: Any, b: Any, *, label: str = "") -> None:
    """Two sympy expressions, or matrices or sequences of them, are the same function of their symbols."""
    exact_verdicts.equal(Comparison("symbolic", read(a), "=", read(b), label))


def exact(a: Any, b: Any, *, label: str = "") -> None:
    """The sides are equal, and neither holds a floating-point number."""
    exact_verdicts.equal(Comparison("exact", read(a), "=", read(b), label))


def close(a: Any, b: Any, *, rtol: float = 1e-9, atol: float = 0, label: str = "") -> None:
    """Each pair of elements differs by at most `rtol` times the larger, or else by at most `atol`."""
    rtol, atol = _option("rtol", rtol), _option("atol", atol)
    if not 0 <= rtol < 1:
        raise ValueError(f"rtol must be at least 0 and below 1, not {rtol:g}; try 1e-9 for nine digits")
    if not 0 <= atol < math.inf:
        raise ValueError(f"atol must be finite and at least 0, not {atol:g}; give the size of the rounding")
    comparison = Comparison("numeric", read(a), "≈", read(b), label)
    comparison.require_numbers()
    numeric_verdicts.close(comparison, rtol, atol)


def different(a: Any, b: Any, *, rtol: float = 1e-6, label: str = "") -> None:
    """Some pair of elements differs: at all if the sides are exact, else by `rtol` times the largest element.

    Against a side that is all zeros there is no scale, so the other must exceed `rtol` itself.
    """
    rtol = _option("rtol", rtol)
    if not 0 < rtol < 1:
        raise ValueError(f"rtol must be between 0 and 1, not {rtol:g}; choose one well above the rounding")
    comparison = _as_exact_as_possible(a, "≠", b, label)
    comparison.require_numbers()
    if comparison.method == "numeric":
        numeric_verdicts.apart(comparison, rtol)
        return
    if any(is_symbolic(item) and item.free_symbols for pair in comparison.pairs() for item in pair):
        comparison.method = "symbolic"
    exact_verdicts.unequal(comparison)


def at_most(a: Any, b: Any, *, label: str = "") -> None:
    """`a <= b`, element by element or against one scalar, with no tolerance."""
    _ordered(_as_exact_as_possible(a, "≤", b, label), strict=False)


def less(a: Any, b: Any, *, label: str = "") -> None:
    """`a < b`, element by element or against one scalar."""
    _ordered(_as_exact_as_possible(a, "<", b, label), strict=True)


def mean(samples: Any, value: Any, *, sigmas: float = 5, seed: int | None = None, label: str = "") -> None:
    """The mean of independent samples is within `sigmas` standard errors of `value`.

    `seed` is the one that drew the samples. It is recorded, not used.
    """
    from kb.expect import mean_verdict

    options = _sampling(sigmas, seed)
    mean_verdict.mean(_of_samples(samples, "≈", value, label), *options)


def mean_at_most(
    samples: Any,
    bound: Any,
    *,
    slack: float | None = None,
    sigmas: float = 5,
    seed: int | None = None,
    label: str = "",
) -> None:
    """Independent samples do not contradict `mean <= bound`, and show that `mean <= bound + slack`.

    The slack is half the bound's size unless it is given. With a row for each run, each column is compared.
    """
    from kb.expect import bound_verdicts

    options = _slack(slack), *_sampling(sigmas, seed)
    bound_verdicts.mean(_of_samples(samples, "≤", bound, label), *options)


def mean_at_least(
    samples: Any,
    bound: Any,
    *,
    slack: float | None = None,
    sigmas: float = 5,
    seed: int | None = None,
    label: str = "",
) -> None:
    """The mirror image of `mean_at_most`."""
    from kb.expect import bound_verdicts

    options = _slack(slack), *_sampling(sigmas, seed)
    bound_verdicts.mean(_of_samples(samples, "≥", bound, label), *options)


def probability_at_most(
    events: Any,
    delta: Any,
    *,
    slack: float | None = None,
    sigmas: float = 5,
    seed: int | None = None,
    label: str = "",
) -> None:
    """As `mean_at_most`, for True or False from independent trials, by the Clopper-Pearson interval.

    Each of its ends errs at most as often as a normal variable exceeds `sigmas`.
    """
    from kb.expect import bound_verdicts

    options = _slack(slack), *_sampling(sigmas, seed)
    bound_verdicts.probability(_of_samples(events, "≤", delta, label), *options)


def rate(
    sizes: Any,
    errors: Any,
    exponent: Any,
    *,
    tolerance: float = 0.1,
    sigmas: float = 5,
    seed: int | None = None,
    label: str = "",
) -> None:
    """The errors go as `sizes**exponent`: the interval for their log-log slope is within `tolerance` of it.

    `errors` has a number for each size, or a row of them for each independent run, whose mean is then fitted.
    """
    from kb.expect import rate_verdict

    if not 0 < (tolerance := _option("tolerance", tolerance)) < math.inf:
        raise ValueError(f"tolerance must be finite and above 0, not {tolerance:g}; 0.1 is usual")
    options = tolerance, *_sampling(sigmas, seed)
    rate_verdict.rate(_of_samples(errors, "≈", exponent, label), read(sizes), *options)


def figure(fig: "matplotlib.figure.Figure", caption: str) -> None:
    """Attaches a figure to the claim's page. It illustrates, and is not evidence."""
    _check_caption(caption)
    if not is_a(fig, "matplotlib.figure", "Figure"):
        raise TypeError(f"pass a matplotlib Figure, such as ax.figure, not a {type(fig).__name__}")
    import matplotlib

    svg = io.StringIO()
    # A fixed salt and no date give the same bytes in every run; outlines need no font in the browser.
    with matplotlib.rc_context({"svg.hashsalt": "kb", "svg.fonttype": "path", "svg.image_inline": True}):
        metadata = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        fig.savefig(svg, format="svg", transparent=True, bbox_inches="tight", metadata=metadata)
    if svg.tell() > _MAX_SVG:
        raise ValueError(f"the figure passes the limit of {_MAX_SVG:,} bytes; plot with rasterized=True")
    sheet().figures.append(Figure(caption=caption, svg=svg.getvalue()))


def table(header: Iterable[Any], rows: Iterable[Iterable[Any]], caption: str) -> None:
    """Attaches a table to the claim's page. It illustrates, and is not evidence."""
    _check_caption(caption)
    columns, body = _cells(header), list[list[str]]()
    for row in map(_cells, rows):
        if len(row) != len(columns):
            raise ValueError(f"row {len(body) + 1} has {len(row)} cells, but the header has {len(columns)}")
        if len(body) == _MAX_ROWS:
            raise ValueError(f"the table passes the limit of {_MAX_ROWS:,} rows; show a selection")
        body.append(row)
    if not columns or not body:
        raise ValueError("the table is empty; give it a header and at least one row")
    sheet().tables.append(Table(caption=caption, header=columns, rows=body))


def _as_exact_as_possible(a: Any, relation: str, b: Any, label: str) -> Comparison:
    comparison = Comparison("exact", read(a), relation, read(b), label)
    if comparison.has_float():
        comparison.method = "numeric"
    return comparison


def _ordered(comparison: Comparison, *, strict: bool) -> None:
    comparison.require_numbers(against_scalar=True)
    (exact_verdicts if comparison.method == "exact" else numeric_verdicts).ordered(comparison, strict=strict)


def _of_samples(samples: Any, relation: str, value: Any, label: str) -> Comparison:
    drawn = read(list(samples) if isinstance(samples, Iterator) else samples, truths=True)
    return Comparison("statistical", drawn, relation, read(value), label)


def _sampling(sigmas: float, seed: int | None) -> tuple[float, str]:
    sigmas = _option("sigmas", sigmas)
    if not 0 < sigmas <= _MAX_SIGMAS:
        raise ValueError(f"sigmas must be above 0 and at most {_MAX_SIGMAS}, not {sigmas:g}; 5 is usual")
    if not isinstance(seed, Integral | None):
        raise TypeError(f"seed must be the integer that seeded the generator, not a {type(seed).__name__}")
    return sigmas, "seed not stated" if seed is None else f"seed {seed}"


def _slack(slack: float | None) -> float | None:
    if slack is not None and not 0 <= (slack := _option("slack", slack)) < math.inf:
        raise ValueError(f"slack must be finite and at least 0, not {slack:g}")
    return slack


def _option(name: str, value: Any) -> float:
    if isinstance(value, bool) or not hasattr(value, "__float__") or getattr(value, "shape", None):
        raise TypeError(f"{name} must be one number, not a {type(value).__name__}")
    return float(value)


def _check_caption(caption: str) -> None:
    if not isinstance(caption, str) or not caption.strip():
        raise ValueError("caption must be text that says what is shown")


def _cells(row: Iterable[Any]) -> list[str]:
    if isinstance(row, str) or not hasattr(row, "__iter__"):
        raise TypeError(f"the header and each row must be a list of cells, not a {type(row).__name__}")
    return [_cell(value) for value in row]


def _cell(value: Any) -> str:
    try:
        return display.text(read(value))
    except Undecided:
        return str(value)
