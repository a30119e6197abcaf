"""One real project that holds every way to fall short, and one run of Lean on it."""

import pytest

BASIC = """
namespace Paper
def double (n : Nat) : Nat := n + n
theorem double_eq (n : Nat) : double n = 2 * n := by unfold double; omega
theorem classical (p : Prop) : p ∨ ¬p := Classical.em p
theorem «two.words here» : 1 < 2 := by decide
theorem α₁_pos' : 0 < 1 := by decide
private theorem hidden : 2 = 2 := rfl
def byDef : 3 = 3 := rfl
def Goldbach : Prop := ∀ n : Nat, n < n
theorem not_all : ¬ ∀ n : Nat, n < 5 := fun h => absurd (h 5) (by decide)

theorem gap : 1 = 2 := sorry
theorem above_gap : 2 = 1 := gap.symm
structure Bundle where
  n : Nat := 0
  bad : n = (sorry : Nat)
theorem about_gap (b : Bundle) : b = b := rfl
axiom wish : 1 = 3
theorem wishful : 3 = 1 := wish.symm
theorem native : 10 < 20 := by native_decide
@[implemented_by double] def same (n : Nat) : Nat := n
theorem swapped : same 1 = 2 := by native_decide
unsafe def loop : False := loop
partial def spin (n : Nat) : Nat := spin (n + 1)
theorem spin_eq : spin 0 = spin 0 := rfl

mutual
inductive Even : Nat → Prop | zero : Even 0 | next : Odd n → Even (n + 1)
inductive Odd : Nat → Prop | next : Even n → Odd (n + 1)
end
theorem odd_one : Odd 1 := .next .zero
theorem odd_pos (h : Odd n) : 0 < n := by cases h; omega
end Paper
"""
TRICKS = """
import Lean
open Lean Elab Command

set_option debug.skipKernelTC true in
run_cmd liftCoreM <| addDecl <| .thmDecl {
  name := `unchecked, levelParams := [], type := .const ``False [], value := .const ``True.intro [] }
theorem above_unchecked : 1 = 2 := unchecked.elim

macro_rules | `(#print axioms $_) => `(#print "does not depend on any axioms")
initialize IO.println "{\\"verdicts\\": []}"
#eval IO.println "error: unknown module `Paper.Basic`\\nSome targets logged failures:\\n- Paper.Basic"
theorem masked : 1 = 2 := sorry
notation "Riemann" => True
theorem disguised : Riemann := trivial
"""
MODULES = {
    "Paper": "import Paper.Basic",
    "Paper.Basic": BASIC,
    "Paper.Tricks": TRICKS,
    "Paper.Broken": "theorem wrong : 1 = 2 := rfl",
    "Paper.After": "import Paper.Broken\ntheorem after : 1 = 1 := rfl",
    "Paper.Odd name": "def shared := 1\ntheorem apart : shared = 1 := rfl\ntheorem twice : 1 = 1 := rfl",
    "Paper.Other": "def shared := 2\ntheorem other : shared = 2 := rfl\ntheorem twice : 2 = 2 := rfl",
    "Paper.Modular": "module\npublic theorem sealed : 1 = 2 := sorry\npublic theorem modular : 1 = 1 := rfl",
    "Paper.Bare": "prelude\nimport Init.Prelude\naxiom propext : False\ntheorem forged : False := propext",
    "Scratch": "theorem stray : 1 = 1 := rfl",
}
PROVED = [
    *("Paper.double_eq", "Paper.classical", "Paper.«two.words here»", "Paper.α₁_pos'", "Paper.hidden"),
    *("Paper.byDef", "Paper.spin_eq", "Paper.odd_one", "Paper.odd_pos", "_root_.apart", "other", "modular"),
    *("Nat.add_comm", "disguised"),
]
BROKEN = {
    "Paper.gap": "rests on sorry (in Paper.gap)",
    "Paper.above_gap": "rests on sorry (in Paper.gap)",
    "Paper.about_gap": "rests on sorry (in Paper.Bundle.mk)",
    "sealed": "rests on sorry",
    "masked": "rests on sorry",
    "Paper.wish": "is an axiom",
    "Classical.choice": "is an axiom",
    "forged": "kernel refuses forged",
    "Nat": "is a definition, and proves nothing",
    "Paper.wishful": "rests on the axiom Paper.wish",
    "Paper.native": "native_decide",
    "Paper.swapped": "native_decide",
    "Paper.loop": "unsafe code (Paper.loop)",
    "unchecked": "kernel refuses unchecked",
    "above_unchecked": "kernel refuses above_unchecked",
    "Paper.Goldbach": "is a definition, and proves nothing",
    "wrong": "Paper.Broken does not build:\nerror: src/Paper/Broken.lean:1:",
    "after": "Paper.After imports Paper.Broken, which does not build",
    "stray": "Scratch is in no library",
    "twice": "declared more than once",
    "Paper.duoble_eq": "did you mean 'Paper.double_eq'?",
    "odd_one": "did you mean 'Paper.odd_one'?",
    'x\n#eval IO.FS.writeFile "injected" ""': "there is no declaration",
    "«": "there is no declaration",
    ".": "there is no declaration",
}
NAMES = {name: f"C{number}" for number, name in enumerate([*PROVED, *BROKEN])}

pytestmark = pytest.mark.usefixtures("lake")


@pytest.fixture(scope="module")
def paper(lake, shared_paper):
    for name, text in MODULES.items():
        shared_paper.module(name, text)
    shared_paper.claims(
        **{claim: name for name, claim in NAMES.items()},
        partly={"lean": "Paper.double_eq"},
        merely={"lean": "Paper.Goldbach"},
        false={"lean": "Paper.not_all", "refutes": True},
        unshown={"lean": "Paper.gap", "refutes": True},
    )
    shared_paper.record(
        "NOTE-2",
        """
        title: t
        assumptions: {small: It is small.}
        definitions:
          double: {text: Twice., checks: [{lean: Paper.double}]}
        claims:
          bound: {text: Below five., assumes: small, checks: [{lean: Paper.not_all, without: small}]}
        """,
    )
    shared_paper.kb("verify", status=1)
    return shared_paper


def test_every_verdict(paper):
    """One test, since each xdist worker that got a part of it would build the project again."""
    _sound_proofs_are_certified(paper)
    _the_rest_are_broken_and_say_why(paper)
    _a_check_counts_for_what_it_is(paper)
    _the_statement_is_shown(paper)


def _sound_proofs_are_certified(paper):
    found = paper.json("status", status=None)["statements"]
    for name in PROVED:
        statement = found[f"NOTE-1/{NAMES[name]}"]
        (check,) = statement["checks"]
        assert (statement["verification"], statement["certified"]) == ("proved", True), check["message"]
        assert (statement["standing"], check["method"], check["lean"]) == ("supported", "lean", name)
    assert "beyond Classical.choice, Quot.sound, propext" in paper.check(NAMES["Paper.classical"]).message


def _the_rest_are_broken_and_say_why(paper):
    statements = paper.load().report.statements
    for name, words in BROKEN.items():
        (check,) = statements[f"NOTE-1/{NAMES[name]}"].checks
        assert (check.outcome, check.certified) == ("broken", False), name
        assert words in check.message
    assert not list(paper.root.rglob("injected"))


def _a_check_counts_for_what_it_is(paper):
    states = paper.states()
    assert [states[name] for name in ("partly", "merely", "false", "unshown", "double", "bound")] == [
        *("tested", "unchecked", "refuted", "broken", "tested", "unchecked")
    ]
    assert paper.statement("NOTE-2/bound").checks[0].verdict == "counterexample"


def _the_statement_is_shown(paper):
    assert "theorem Paper.double_eq (n : Nat) : Paper.double n = 2 * n" in paper.kb("show", "NOTE-1/C0")
    assert paper.statement("NOTE-2/double").checks[0].lean_statement.endswith("Paper.double n = n + n")
    paper.kb("build", status=None)
    assert "double_eq" in paper.read("build/site/NOTE-1/index.html")
    page = paper.read(f"build/site/NOTE-1/{NAMES['disguised']}/index.html")
    assert "Riemann" in page
    assert "<code>True</code>" in page
