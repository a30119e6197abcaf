"""`kb rename` and `kb set` on parameters, imports and derivations."""

import pytest
from derivation_records import write

from kb.edit.operations import set_value
from kb.edit.rename import rename
from kb.model.problems import KbError

ONE, TWO = "records/NOTE-1.yaml", "records/NOTE-2.yaml"


def differences(box, changes):
    """The new lines of each file, which must leave the project sound."""
    assert box.load().with_changes(changes).errors == []
    return {
        path: [
            line.strip() for line in content.decode().splitlines() if line not in box.read(path).splitlines()
        ]
        for path, content in changes.items()
    }


@pytest.mark.parametrize(
    ("old", "new", "one", "two"),
    [
        ("NOTE-1/n", "d", ["d: Positive Integer", "A: Matrix( d,d )", "rate: eps/d"], []),
        (
            "NOTE-1/lam",
            "mu",
            ["mu: positive", "Z: {type: random, law: 'Normal(0, mu)'}", "W: random ~ Poisson(mu)"],
            [],
        ),
        ("NOTE-1/k", "g", ["g(lam, y): exp(-(lam - y)**2/2)   # a kernel"], ["kernel: {from: NOTE-1/g}"]),
        ("NOTE-2/m", "j", [], ["j: positive integer", "- holds: Sum(1, (i, 1, j)) == j", "induction: j"]),
        ("NOTE-2/eta", "h", [], ["h: positive", "- holds: h**2 < h", "where: {h: 1/(1 + t)}"]),
        (
            "NOTE-2/t",
            "s",
            [],
            [
                "s: positive",
                "where: {eta: 1/(1 + s)}",
                "given: {statement: NOTE-1/tail, with: {eps: 1/(1 + s)}}",
                "- 1/(1 + s) < 1",
                "- kernel(s, s) == 1",
            ],
        ),
    ],
)
def test_a_rename_changes_only_what_names_it(box, old, new, one, two):
    found = differences(box, rename(write(box).load(), old, new))
    assert (found.get(ONE, []), found.get(TWO, [])) == (one, two)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("NOTE-1/eps", "delta", "with: {delta: 1/(1 + t)}"),
        ("NOTE-1/tail", "square", "statement: NOTE-1/square,"),
        ("NOTE-1", "NOTE-9", "r: {from: NOTE-9/rate}"),
    ],
)
def test_a_rename_reaches_the_record_that_builds_on_it(box, old, new, words):
    changes = rename(write(box).load(), old, new)
    assert box.load().with_changes(changes).errors == []
    assert words in changes[TWO].decode()


@pytest.mark.parametrize(
    ("edit", "old", "new", "words"),
    [
        (("", ""), "NOTE-1/eps", "y", "already has a meaning"),
        (("", ""), "NOTE-1/n", "t", "through a formula with 'from'"),
        (("", ""), "NOTE-2/t", "n", "comes with a formula"),
        (("r > 0\n", "r > n - n\n"), "NOTE-1/n", "d", "through a formula with 'from'"),
    ],
)
def test_a_rename_that_would_join_or_part_symbols_is_refused(box, edit, old, new, words):
    write(box).edit(TWO, *edit)
    with pytest.raises(KbError, match=words):
        rename(box.load(), old, new)


@pytest.mark.parametrize("old", ["NOTE-1/eps", "NOTE-2/eps"])
def test_a_symbol_that_a_given_maps_by_name_is_not_renamed_on_one_side(box, old):
    write(box).record(
        "NOTE-2",
        "title: t\nsymbols: {eps: positive}\n"
        "claims: {C: {text: t, checks: {holds: eps > 0, given: NOTE-1/tail}}}",
    )
    with pytest.raises(KbError, match="under 'with' first"):
        rename(box.load(), old, "delta")


@pytest.mark.parametrize(
    ("address", "key", "value", "lines"),
    [
        ("NOTE-1/k", "text", "lam*y", ["k(lam,y): lam*y   # a kernel"]),
        ("NOTE-1/k", "parameters", "y, lam", ["k(y, lam): exp(-(lam - y)**2/2)   # a kernel"]),
        ("NOTE-1", "formulas.g(a, b)", "a + b", ["g(a, b): a + b"]),
        ("NOTE-2/C2", "checks.0.steps", "kernel(t, t) > 0", ["- kernel(t, t) > 0"]),
    ],
)
def test_set_keeps_the_short_spelling(box, address, key, value, lines):
    assert list(differences(box, set_value(write(box).load(), address, key, value)).values()) == [lines]
