import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from kb import expect

DRAW = """
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from kb import expect
from kb.expect.evidence import Sheet, open_sheets

open_sheets.append(Sheet())
axes = Figure().subplots()
axes.plot([0, 1], [0, 1], "o-")[0].set_clip_path(Circle((0, 0), 1, transform=axes.transData))
axes.set_title("$x^2$")
expect.figure(axes.figure, "A line")
print(open_sheets[0].figures[0]["svg"])
"""


def test_a_figure_is_transparent_and_the_same_in_every_process():
    first, second = (subprocess.check_output([sys.executable, "-c", DRAW]) for _ in range(2))
    assert first == second
    assert b"<svg" in first
    assert b"#ffffff" not in first


def test_a_table_holds_text_and_is_not_evidence(sheet):
    expect.table(["n", "value", "note"], [(np.int64(1), Fraction(1, 3), "<b>"), (2, 0.5, True)], "Values")
    rows = [["1", "1/3", "<b>"], ["2", "0.5", "True"]]
    assert sheet.tables == [{"caption": "Values", "header": ["n", "value", "note"], "rows": rows}]
    assert sheet.evidence == []


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("figure", ("plot.png", "A plot"), "matplotlib Figure"),
        ("table", (["a"], [[1]], ""), "caption"),
        ("table", (["a"], [[1], [1, 2]], "T"), "row 2 has 2 cells"),
        ("table", (["a"], [1], "T"), "list of cells"),
        ("table", (["a"], [], "T"), "empty"),
        ("table", (["a"], [[1]] * 1001, "T"), "1,000 rows"),
    ],
)
def test_a_bad_attachment_is_refused(name, arguments, words):
    with pytest.raises((TypeError, ValueError), match=words):
        getattr(expect, name)(*arguments)
