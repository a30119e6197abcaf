"""What an edit to a real Lean project does to its checks."""

import shutil
import subprocess
from threading import Event, Timer

import psutil
import pytest

pytestmark = pytest.mark.usefixtures("lake")

BASIC = "formal/src/Paper/Basic.lean"
BEFORE = """
def limit := 5
def Small (n : Nat) := n < limit
def pick : Nat → Fin 3 | 0 => ⟨0, by omega⟩ | _ + 1 => ⟨1, by decide⟩
structure Point where
  x : Nat
notation "size" => (7 : Nat)
def halve (n : Nat) : Nat := if h : n < 2 then 0 else halve (n - 2) + 1
decreasing_by omega

theorem reproved (n : Nat) : (pick n).val < 3 := by omega
theorem inner : halve (⟨1, by decide +kernel⟩ : Fin 2) ≥ 0 := Nat.zero_le _
theorem restated : 1 < 2 := by decide
theorem deep : Small 1 := by unfold Small limit; decide
theorem fields (p : Point) : p = p := rfl
theorem typed : (2 : Nat) + 2 = 4 := rfl
theorem noted : size = size := rfl
theorem first : 1 < 5 := by decide
theorem second : 1 < 6 := by decide
"""
EDITS = {
    "(n : Nat) : (pick n).val < 3 := by omega": "(m : Nat) : (pick m).val < 3 := (pick m).isLt",
    "⟨0, by omega⟩": "⟨0, Nat.zero_lt_succ 2⟩",
    "decreasing_by omega": "decreasing_by exact Nat.sub_lt (by omega) (by decide)",
    "by decide +kernel": "Nat.lt_succ_self 1",
    "1 < 2": "1 < 3",
    "limit := 5": "limit := 6",
    "x : Nat": "x : Int",
    "(2 : Nat)": "(2 : Int)",
    "(7 : Nat)": "(8 : Nat)",
    "first : 1 < 5": "renamed : 1 < 5",
    "second : 1 < 6": "replaced : 1 < 7",
}


def test_a_changed_statement_is_stale_and_a_changed_proof_is_not(paper, monkeypatch):
    paper.module("Paper.Basic", BEFORE)
    names = {name: name for name in ("reproved", "inner", "restated", "deep", "fields", "typed", "noted")}
    paper.claims(**names, first={"lean": "first"}, second={"lean": "second"})
    paper.verify()
    accepted = paper.read("kb.lock")
    assert set(paper.states().values()) == {"proved", "tested"}
    assert paper.json("verify", "--locked")["ran"] == 0

    for old, new in EDITS.items():
        paper.edit(BASIC, old, new)
    paper.claims(**names, first={"lean": "renamed"}, second={"lean": "replaced"})
    assert set(paper.states().values()) == {"pending"}
    paper.verify(locked=True)
    assert paper.read("kb.lock") == accepted
    assert paper.states()["first"] == "stale"
    paper.verify()
    stale = dict.fromkeys(("restated", "deep", "fields", "typed", "noted", "second"), "stale")
    assert paper.states() == stale | {"reproved": "proved", "inner": "proved", "first": "tested"}
    assert "the Lean statement of deep, or a definition in it, changed" in paper.check("deep").message

    paper.rename("NOTE-1/deep", "NOTE-1/deeper")
    paper.rename("NOTE-1/reproved", "NOTE-1/again")
    assert (paper.states()["deeper"], paper.states()["again"]) == ("stale", "proved")
    assert list(paper.confirm("NOTE-1/deeper", "NOTE-1/second")) == ["NOTE-1/deeper", "NOTE-1/second"]
    assert (paper.states()["deeper"], paper.states()["second"]) == ("proved", "tested")

    # A colleague with a fresh clone and no Lean rewords a claim. That accepts nothing on the Lean side.
    results, lock = paper.read("build/results.json"), paper.read("kb.lock")
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        shutil.rmtree(paper.root / "build")
        paper.verify()
        assert paper.read("kb.lock") == lock
        paper.edit("records/NOTE-1.yaml", "Claim typed.", "Reworded.")
        paper.edit("records/NOTE-1.yaml", "Claim reproved.", "Reworded too.")
        assert sorted(paper.confirm("NOTE-1")) == ["NOTE-1/again", "NOTE-1/typed"]
    paper.write("build/results.json", results.encode())
    assert (paper.states()["typed"], paper.states()["again"]) == ("stale", "proved")


def test_nothing_left_from_an_earlier_build_passes(paper):
    paper.write("formal/lakefile.toml", paper.read("formal/lakefile.toml") + '[[lean_lib]]\nname = "Old"\n')
    paper.write("formal/Old.lean", "theorem old : 1 = 1 := rfl")
    paper.module("Paper.Basic", "theorem base : 1 = 1 := rfl")
    paper.module("Paper.Above", "import Paper.Basic\ntheorem above : 1 = 1 := base")
    paper.module("Paper.Heir", "import Old\ntheorem heir : 1 = 1 := old")
    gone = paper.module("Paper.Gone", "theorem gone : 1 = 1 := rfl")
    paper.module("Paper.Swapped", "theorem swapped : 1 = 1 := rfl")
    paper.claims(**{name: name for name in ("base", "above", "heir", "gone", "swapped")})
    paper.verify()
    assert set(paper.states().values()) == {"proved"}

    olean = paper.root / "formal/.lake/build/lib/lean/Paper/Swapped.olean"
    honest = olean.read_bytes()
    gone.unlink()
    paper.edit(BASIC, "rfl", "nonsense")
    paper.edit("formal/src/Paper/Swapped.lean", "rfl", "sorry")
    paper.edit("formal/lakefile.toml", '[[lean_lib]]\nname = "Old"\n', "")
    paper.verify()
    assert set(paper.states().values()) == {"broken"}
    assert "imports Old, which is left over" in paper.check("heir").message

    olean.unlink()
    olean.write_bytes(honest)
    assert "sorry" in paper.verify(addresses=["NOTE-1/swapped"])["NOTE-1/swapped"].checks[0].message


def test_every_input_of_the_build_counts(paper, monkeypatch):
    (paper.root / "formal/lakefile.toml").unlink()
    paper.write(
        "formal/lakefile.lean",
        """
        import Lake
        open Lake DSL
        package paper
        require tools from "../tools"
        lean_lib Paper where srcDir := "../sources"
        """,
    )
    paper.write("tools/lakefile.toml", 'name = "tools"\n[[lean_lib]]\nname = "Tools"\n')
    paper.write("tools/Tools.lean", "theorem tool : 1 = 1 := rfl\n")
    paper.write("sources/Paper.lean", "import Tools\ntheorem main : 1 = 1 := tool\n")
    paper.claims(main="main", other="tool")
    paper.verify(addresses=["NOTE-1/main"])
    assert paper.states() == {"main": "proved", "other": "pending"}

    for path in (
        *("sources/Paper.lean", "sources/Paper/New.lean", "tools/Tools.lean", "tools/lakefile.toml"),
        *("formal/lakefile.lean", "formal/lake-manifest.json", "formal/lean-toolchain", "lean-toolchain"),
    ):
        file = paper.root / path
        before = file.read_bytes() if file.exists() else None
        paper.write(path, (before or b"") + b"\n")
        assert paper.states()["main"] == "pending", path
        file.unlink() if before is None else file.write_bytes(before)
    paper.write("formal/.lake/packages/Some.lean", "")
    paper.write("formal/README.md", "")
    assert paper.states()["main"] == "proved"

    if paper.load().surroundings.lean.version:
        paper.write("other/include/lean/version.h", '#define LEAN_VERSION_STRING "9.0.0"')
        paper.write("other/bin/lake", "").chmod(0o755)
        monkeypatch.setenv("PATH", str(paper.root / "other/bin"))
        assert "9.0.0 is installed" in paper.check("main").message
    monkeypatch.setenv("PATH", "")
    assert paper.states()["main"] == "proved"


def test_a_faulty_lakefile_is_explained(paper):
    paper.write("formal/lakefile.toml", "name = \n")
    paper.claims(C1="main")
    assert "reading the lakefile failed" in paper.kb("verify", status=1)
    paper.write("formal/lakefile.toml", 'name = "paper"\n')
    assert paper.states() == {"C1": "pending"}


def test_an_edit_during_the_build_leaves_it_pending_even_if_it_is_undone(paper):
    paper.module("Paper", '#eval IO.FS.writeFile "Late.lean" ""\ntheorem main : 1 = 1 := rfl')
    paper.claims(C1="main")
    paper.verify()
    (paper.root / "formal/Late.lean").unlink()
    assert paper.states() == {"C1": "pending"}


def test_a_long_build_is_ended_and_costs_only_its_own_names(paper):
    paper.module("Paper.Quick", "theorem quick : 1 = 1 := rfl")
    subprocess.run(["lake", "build", "Paper.Quick"], cwd=paper.root / "formal", check=True)
    paper.module("Paper", "#eval IO.sleep 600000\ntheorem slow : 1 = 1 := rfl")
    paper.claims(slow="slow", quick="quick")
    stop = Event()
    Timer(1, stop.set).start()
    paper.verify(stop=stop)
    assert set(paper.states().values()) == {"pending"}

    paper.edit("pyproject.toml", "lean =", "lean_timeout = 4\nlean =")
    paper.verify()
    assert "timed out after 4 s" in paper.check("slow").message
    assert paper.states() == {"slow": "broken", "quick": "proved"}
    commands = (" ".join(process.info["cmdline"] or ()) for process in psutil.process_iter(["cmdline"]))
    assert not [command for command in commands if str(paper.root) in command]
