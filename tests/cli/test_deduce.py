"""`kb deduce`, and what `states` adds to the other commands."""

import re
from itertools import combinations

import pytest

from kb.reasoning.deduction import solver

from sandbox import REPOSITORY

EXAMPLE = re.search(r"```yaml\n(.*?)```", (REPOSITORY / "docs/deduction.md").read_text("utf-8"), re.S)[1]
FILE = "records/NOTE-1.yaml"
BOTH = ["NOTE-1/linear-facts", "NOTE-1/criterion"]


@pytest.fixture
def box(box):
    box.record("NOTE-1", EXAMPLE)
    return box


def add(box, name, states, rest="support: {by: citation}"):
    box.write(FILE, box.read(FILE) + f"  {name}: {{text: So it is., states: {states}, {rest}}}\n")


def linear(box, status=0):
    return box.json("deduce", status=status)["objects"]["NOTE-1/linear"]


def test_the_linear_kernel_is_not_universal(box):
    assert linear(box)["NOTE-1/universal"] == {
        "value": False, "because": BOTH, "needs": [], "weakest": "NOTE-1/linear-facts",
    }  # fmt: skip
    assert linear(box)["NOTE-1/compact"]["because"] == ["NOTE-1/linear-facts"]
    assert re.search(r"not universal +by linear-facts, criterion", box.kb("deduce", "LINEAR"))
    assert "not universal" in box.kb("show", "NOTE-1/linear")
    assert box.json("show", "NOTE-1/linear")["traits"]["NOTE-1/universal"] is False
    assert "Lacked by\n  NOTE-1/linear" in box.kb("show", "NOTE-1/universal")
    assert "NOTE-1/compact, NOTE-1/universal ⇒ NOTE-1/characteristic" in box.kb("show", "NOTE-1/criterion")


def test_the_three_answers(box):
    found = box.json("deduce", "--if", "compact", "--if", "not characteristic", "--then", "not universal")
    assert (found["answer"], found["because"], found["vacuous"]) == ("follows", ["NOTE-1/criterion"], False)
    found = box.json("deduce", "--if", "NOTE-1/compact", "--then", "characteristic")
    assert (found["answer"], found["objects"]) == ("counterexample", ["NOTE-1/linear"])
    assert box.json("deduce", "--if", "characteristic", "--then", "universal")["answer"] == "open"


def test_hypotheses_alone_ask_for_an_example(box):
    assert box.json("deduce", "--if", "compact, ¬universal")["objects"] == ["NOTE-1/linear"]
    nothing = ["--if", "compact, universal, Not characteristic"]
    assert box.json("deduce", *nothing)["answer"] == "impossible"
    assert "only because nothing can meet" in box.kb("deduce", *nothing, "--then", "not compact")


def test_an_answer_needs_what_its_statements_need(box):
    box.edit(
        FILE,
        "results:",
        "assumptions:\n  real: Kernels are real.\nresults:\n  base: {text: B., assumes: real, support: S.}",
    )
    box.edit(FILE, "citation}]\n    states: {if", "citation, uses: base}]\n    states: {if")
    assert [trait["needs"] for trait in linear(box).values()] == [["NOTE-1/real"], [], []]
    found = box.json("deduce", "--if", "compact", "--then", "universal")
    assert (found["answer"], found["needs"]) == ("counterexample", ["NOTE-1/real"])
    for lost in ("NOTE-1/real", "NOTE-1/base", "NOTE-1/criterion"):
        assert box.json("impact", lost)["consequences"] == {"NOTE-1/linear": {"NOTE-1/universal": False}}
    assert "NOTE-1/linear: not NOTE-1/universal" in box.kb("impact", "NOTE-1/base")


def test_what_follows_in_another_way_is_not_lost(box):
    add(box, "again", "{object: linear, has: not universal}")
    assert "consequences" not in box.json("impact", "NOTE-1/criterion")


@pytest.mark.parametrize("fate", ["withdrawn: Wrong.", "checks: {holds: 1 < 0, refutes: true}"])
def test_a_statement_takes_its_consequences_with_it(box, fate):
    box.edit(FILE, "    states: {if", f"    {fate}\n    states: {{if")
    box.verify()
    assert list(linear(box)) == ["NOTE-1/characteristic", "NOTE-1/compact"]


def test_a_failing_statement_is_the_weakest_link_and_is_avoided_where_it_can_be(box):
    box.edit(FILE, "    states: {if", "    checks: {holds: 1 < 0}\n    states: {if")
    box.verify()
    assert linear(box)["NOTE-1/universal"]["weakest"] == "NOTE-1/criterion"
    assert "! NOTE-1/criterion: failing" in box.kb("deduce")
    box.edit(FILE, "properties:", "properties:\n  small: Small.")
    add(box, "one", "{if: compact, then: small}")
    add(box, "two", "{if: [small, universal], then: characteristic}")
    assert "NOTE-1/criterion" not in linear(box)["NOTE-1/universal"]["because"]


def test_a_contradiction_names_just_its_statements_and_can_be_mended(box):
    box.edit(FILE, "objects:", "objects:\n  other: Another.")
    add(box, "aside", "{object: other, has: compact}")
    add(box, "slip", "{object: linear, has: universal}")
    add(box, "slip2", "{object: linear, has: universal}")
    [problem] = box.json("lint", status=1)["problems"]
    assert (problem["code"], problem["severity"]) == ("contradiction", "error")
    assert problem["message"].startswith(
        "NOTE-1/criterion, NOTE-1/linear-facts, NOTE-1/slip cannot all be true of NOTE-1/linear"
    )
    assert box.read(FILE).split("\n")[problem["line"] - 1].startswith("  slip:")
    found = box.json("deduce", status=1)["objects"]
    assert (found["NOTE-1/linear"], list(found["NOTE-1/other"])) == ({}, ["NOTE-1/compact"])
    for name in ("slip", "slip2"):
        box.kb("set", "NOTE-1", f"results.{name}.withdrawn", "A slip.")
    box.kb("lint")
    assert "contradiction" in box.kb("set", "NOTE-1", "results.slip.withdrawn", "", status=1)


def test_what_the_rest_settles_is_on_the_work_list(box):
    add(box, "known", "{if: [compact, not characteristic], then: not universal}", "title: K")
    add(box, "false", "{if: compact, then: universal}", "title: F")
    add(box, "unknown", "{if: characteristic, then: universal}", "title: U")
    assert [task[:3] for task in box.load().report.work] == [
        ("has-counterexample", "NOTE-1/false", "what it states is false of NOTE-1/linear"),
        ("already-follows", "NOTE-1/known", "what it states follows from NOTE-1/criterion"),
    ]


def test_a_misspelt_hypothesis_is_an_error_and_is_not_dropped(box):
    box.edit(FILE, "if: [compact,", "if: [not compcat,")
    assert "NOTE-1.yaml:12:23: error: unknown reference 'compcat'; did you mean 'compact'?" in box.kb(
        "lint", status=1
    )
    assert "NOTE-1/universal" not in linear(box, status=1)


@pytest.mark.parametrize(
    ("states", "words"),
    [
        ("{if: compact}", "either 'if' and 'then', or 'object' and 'has'"),
        ("{object: linear, then: compact}", "either 'if' and 'then'"),
        ("{has: compact}", "either 'if' and 'then'"),
        ("{iff: compact, then: universal}", "did you mean 'if'?"),
        ("{then: 'compact, universal'}", "list them in brackets"),
        ("{then: compact or universal}", "has an 'or'"),
        ("{then: not not compact}", "must be a property, or 'not' and a property"),
        ("{then: linear}", "is an object, and a property is needed"),
        ("{object: compact, has: compact}", "is a property, and an object is needed"),
        ("compact implies universal", "'states' must hold"),
    ],
)
def test_a_bad_item_is_a_located_error(box, states, words):
    add(box, "bad", states)
    [problem] = box.load().errors
    assert words in problem.message
    assert problem.line == box.read(FILE).count("\n")
    box.kb("deduce", status=1)


def test_names_that_mean_nothing_or_two_things_are_refused(box):
    box.record("NOTE-2", "title: T\nproperties:\n  compact: Other.\n  t2: {title: '$T_2$, or Hausdorff'}")
    assert "did you mean 'linear'?" in box.kb("deduce", "linaer", status=2)
    assert "could be NOTE-1/compact, NOTE-2/compact" in box.kb("deduce", "--if", "compact", status=2)
    assert "not both" in box.kb("deduce", "linear", "--if", "t2", status=2)
    assert box.json("deduce", "--if", "T_2, or Hausdorff", "--then", "t2")["answer"] == "follows"


def test_a_rename_follows_a_denied_property_and_leaves_nothing_stale(box):
    box.edit(FILE, "    states: {object", "    checks: {holds: 0 < 1}\n    states: {object")
    user = "title: T\nresults:\n  r:\n    text: R.\n    support: {uses: NOTE-1/linear-facts}\n"
    box.record("NOTE-2", user + "    states: {object: NOTE-1/linear, has: [Not NOTE-1/characteristic]}\n")
    box.verify()
    box.rename("NOTE-1/characteristic", "injective")
    box.rename("NOTE-1/linear", "dot")
    assert "{object: dot, has: [compact, not injective]}" in box.read(FILE)
    assert "{object: NOTE-1/dot, has: [Not NOTE-1/injective]}" in box.read("records/NOTE-2.yaml")
    assert box.verify()["NOTE-1/linear-facts"].verification == "tested"
    assert box.load().report.work == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[compact, not", "[not compact, not"),
        ("domain is compact", "domain is finite"),
        ("compact: The domain is compact.", "compact: {text: The domain is compact., title: finite}"),
    ],
)
def test_a_change_to_what_it_states_makes_it_stale_and_its_users_suspect(box, old, new):
    box.edit(FILE, "    states: {object", "    checks: {holds: 0 < 1}\n    states: {object")
    add(box, "user", "[]", "support: {uses: linear-facts}")
    box.verify()
    box.edit(FILE, "[compact, not characteristic]", "[not characteristic, compact]")
    assert box.load().report.work == []
    box.edit(FILE, "[not characteristic, compact]", "[compact, not characteristic]")
    box.edit(FILE, old, new)
    assert box.statement("NOTE-1/linear-facts").verification == "stale"
    assert box.statement("NOTE-1/user").suspect == ("NOTE-1/linear-facts",)


def test_a_project_with_no_states_does_not_import_z3(box):
    box.write(FILE, re.sub(r" +states: .*\n", "", EXAMPLE))
    script = "import sys, kb\nfrom kb.site.portions import Content, pages\nproject = kb.load()\n"
    box.write(
        "script.py", script + "project.problems, list(pages(Content(project)))\nprint('z3' in sys.modules)"
    )
    assert box.run("script").stdout == "False\n"


def test_a_question_too_hard_for_z3_is_said_to_be(box, monkeypatch):
    holes = range(7)
    seats = [[f"p{pigeon}-{hole}" for hole in holes] for pigeon in range(8)]
    facts = [f"{{if: [{', '.join('not ' + s for s in row[1:])}], then: {row[0]}}}" for row in seats]
    facts += [f"{{if: {a[hole]}, then: not {b[hole]}}}" for a, b in combinations(seats, 2) for hole in holes]
    box.edit(FILE, "properties:", "properties:" + "".join(f"\n  {s}: S." for row in seats for s in row))
    add(box, "pigeons", f"[{', '.join(facts)}]")
    assert [problem.code for problem in box.load().problems] == ["contradiction"]
    monkeypatch.setattr(solver, "EFFORT", 1000)
    project = box.load()
    assert [problem.code for problem in project.problems] == ["undecided-facts"]
    assert project.report.deductions.traits("NOTE-1/linear")["NOTE-1/universal"] is False
    with pytest.raises(solver.TooHard):
        solver.forced([[a, -b, a + b] for a in range(1, 60) for b in range(a + 1, 60)])


@pytest.mark.parametrize("words", ["~compact", "!compact", "-compact", "size < c", "compact+"])
def test_a_sign_is_never_passed_over(box, words):
    box.record("NOTE-2", "title: T\nproperties:\n  p: {title: 'Size $= c$'}")
    assert f"there is no property '{words}'" in box.kb("deduce", f"--if={words}", status=2)


def test_titles_with_commas_and_titles_that_differ_in_case(box):
    titles = {
        "k": "$k$-space",
        "big-k": "$K$-space",
        "w": r"$k_{\omega,1}$-space",
        "both": "Compact universal",
    }
    box.record(
        "NOTE-2", "title: T\nproperties:" + "".join(f"\n  {n}: {{title: '{t}'}}" for n, t in titles.items())
    )
    find = box.load().report.deductions.find_traits
    assert find("$K$-space, not k_omega,1 space, $k$-space") == [
        ("NOTE-2/big-k", True), ("NOTE-2/w", False), ("NOTE-2/k", True),
    ]  # fmt: skip
    assert find("not compact, universal") == [("NOTE-1/compact", False), ("NOTE-1/universal", True)]


def test_clashing_implications_do_not_show_that_nothing_follows(box):
    add(box, "slip", "{then: [compact, not compact]}")
    said = box.kb("deduce", "--if", "compact, universal", "--then", "characteristic", status=1)
    assert "Open. Nothing is deduced" in said


def test_a_counterexample_on_the_work_list_has_its_needs(box):
    box.edit(FILE, "results:", "assumptions:\n  real: Kernels are real.\nresults:")
    box.edit(FILE, "    states: {if", "    assumes: real\n    states: {if")
    add(box, "false", "{if: compact, then: universal}", "title: F")
    assert [task.reason for task in box.load().report.work if task.kind == "has-counterexample"] == [
        "what it states is false of NOTE-1/linear, assuming NOTE-1/real"
    ]


def test_a_refuted_statement_that_follows_is_on_the_work_list(box):
    refutation = "checks: {holds: 1 < 0, refutes: true}"
    add(box, "follows", "{object: linear, has: not universal}", refutation)
    add(box, "false", "{object: linear, has: universal}", refutation)
    box.verify()
    [task] = box.load().report.work
    assert task[:2] == ("refuted-yet-follows", "NOTE-1/follows")
    assert task.reason.startswith("what it states follows from NOTE-1/")


def test_history_shows_a_change_to_what_is_stated_and_not_a_rename(box):
    box.git("init")
    box.commit()
    box.rename("NOTE-1/compact", "small")
    assert box.json("status", "--since", "HEAD")["changes"] == []
    box.edit(FILE, "if: [small, universal]", "if: [universal]")
    [change] = box.json("status", "--since", "HEAD")["changes"]
    assert change["after"]["text"].endswith("(NOTE-1/universal ⇒ NOTE-1/characteristic)")
