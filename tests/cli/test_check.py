"""`kb check`, in a folder with no project."""

import pytest

from kb.cli.asking import asked


@pytest.fixture
def bare(box):
    (box.root / "records").rmdir()
    yield box
    assert list(box.root.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "outcome", "method", "certified"),
    [
        (["log(x) <= x - 1", "--let", "x: Positive"], "passed", "symbolic", True),
        (["-x**2 < x*y", "--let", "x, y: positive", "--if", "x < 1"], "passed", "symbolic", True),
        (["Mod(4**n, 3) == 1", "--let", "n: positive integer"], "passed", "numeric", False),
        (["log(x) <= x - 1"], "failed", "exact", False),
        (["x == 5", "--if", "x > 1", "--if", "x < 0"], "broken", None, False),
    ],
)
def test_it_decides_one_relation(bare, arguments, outcome, method, certified):
    found = bare.json("check", *arguments, status=int(outcome != "passed"))
    assert found.pop("message")
    assert found == {"outcome": outcome, "method": method, "certified": certified}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["x^2 >= 0"], "**"),
        (["x + 1"], "relation"),
        (["f(x) > 0"], "--let 'f: function'"),
        (["x > 0", "--let", "x: postive"], "positive"),
        (["x > 0", "--let", "x"], "a name and a type"),
        (["x > 0", "--if", ""], "empty"),
        (["A + u == u", "--let", "A: Matrix( N,N )", "--let", "u: vector"], "matrix(N, N)"),
        (["psd(A)", "--let", "A: matrix(n, n)", "--let", "n: real"], "positive integer"),
        (["Z > 0", "--let", "Z: random ~ Cauchy(0, 1)"], "not a law"),
        (["x > 0", "--step", "x^2 > 0"], "step 1"),
        (["x > 0", "--where", "x"], "a name and a value"),
        (["x > 0", "--where", "y: 1"], "not a symbol"),
        (["n > 0", "--induction", "n"], "--let 'n: positive integer'"),
    ],
)
def test_bad_input_names_its_cause(bare, arguments, words):
    assert words in bare.kb("check", *arguments, status=2)


def test_names_get_the_types_that_their_places_imply():
    lets = ["A: matrix(n, n)", "Z: Random ~ Normal(mu, 1)"]
    question = asked("ForAll(A[i, i] < eta*Z, (i, 1, n))", lets, [], ["y == y"], "", ["eta: 1/L"])
    reals = dict.fromkeys(["L", "eta", "mu", "y"], "real")
    declared = {"n": "positive integer", "A": "matrix(n, n)", "Z": "random ~ Normal(mu, 1)"}
    assert question["symbols"] == reals | declared
    assert (question["steps"], question["where"]) == (["y == y"], {"eta": "1/L"})
