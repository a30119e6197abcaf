import pytest
from markdown_it import MarkdownIt

from kb import KbError
from kb.history import MOST_BYTES, Difference, Since, State, as_markdown, since

RECORD = "records/THEORY-1.yaml"


def git(box, *arguments):
    """The repository is the folder above the project."""
    box.git("-C", "..", *arguments)


@pytest.fixture(autouse=True)
def committed(box):
    box.write(
        RECORD,
        """
        title: T
        assumptions: {small: It is small.}
        claims:
          base: {text: Base., support: [{by: proof}]}
          top: {text: Top., support: [{uses: base}]}
          spare: Spare.
          sum: {text: Sum., checks: [{holds: 1 + 1 == 2, complete: true}]}
        """,
    )
    git(box, "init")
    git(box, "add", ".")
    git(box, "commit", "-m", "First")


def changed(box):
    return {found.address.partition("/")[2]: found.changed for found in since(box.load(), "HEAD").changes}


def test_each_kind_of_change(box):
    assert as_markdown(since(box.load(), "HEAD")) == (
        "No statement has changed since HEAD.\n\nThere are no results for the checks of THEORY-1/sum as they "
        "were at HEAD, so a change in standing that rests on those checks may be missing here.\n"
    )
    box.edit(RECORD, "Base.,", "Basis., assumes: small,")
    box.edit(RECORD, "spare: Spare.", "fresh: Fresh.")
    assert changed(box) == {
        "base": ["text", "needs"],
        "fresh": ["added"],
        "spare": ["removed"],
        "top": ["needs"],
    }
    assert "- **THEORY-1/top**: Top.\n  - now needs: THEORY-1/small\n" in box.kb("status", "--since", "HEAD")
    box.edit(RECORD, "Basis.,", "Basis., withdrawn: Wrong.,")
    assert since(box.load(), "HEAD").changes[-1].as_json() == {
        "address": "THEORY-1/top",
        "changed": ["standing"],
        "before": {"text": "Top.", "standing": "supported", "needs": []},
        "after": {"text": "Top.", "standing": "undermined", "needs": []},
    }


def test_renaming_and_rewrapping_change_nothing(box):
    box.edit(RECORD, "spare: Spare.", "other: {text: '  Spare. ', formerly: spare}")
    assert changed(box) == {}


@pytest.mark.parametrize("relation", ["1 + 1 == 2", "2 == 1 + 1"])
def test_having_no_old_results_is_no_change(box, relation):
    box.edit(RECORD, "1 + 1 == 2", relation)
    box.kb("verify")
    assert box.statement("THEORY-1/sum").standing == "supported"
    assert changed(box) == {}
    unknown = ["THEORY-1/sum"] * (relation != "1 + 1 == 2")
    assert box.json("status", "--since", "HEAD")["no_results"] == unknown
    assert ("no results for the checks of THEORY-1/sum" in box.kb("status", "--since", "HEAD")) == bool(
        unknown
    )


def test_a_premise_that_became_suspect_is_listed_once(box):
    box.kb("verify")
    git(box, "add", ".")
    git(box, "commit", "-m", "Verified")
    box.edit(RECORD, "Base.", "Basis.")
    assert box.json("status", "--since", "HEAD")["suspect"] == {"THEORY-1/top": ["THEORY-1/base"]}
    assert "- **THEORY-1/top** uses what has changed: THEORY-1/base" in box.kb("status", "--since", "HEAD")
    git(box, "commit", "-am", "Reworded")
    assert box.kb("status", "--since", "HEAD") == "No statement has changed since HEAD.\n"


def test_text_stays_text(box):
    text = r"<img src=x> [a](b) *c* `d` $e_f$ \g &amp; @team #12 https://example.org"
    box.edit(RECORD, "Spare.", f"'{text}'")
    markdown = as_markdown(since(box.load(), "HEAD"))
    (line,) = [t for t in MarkdownIt().parse(markdown) if "img" in t.content]
    assert line.children[-1].content.replace("\u200b", "") == f": {text}"
    assert not any(live in line.children[-1].content for live in ("@team", "#12", "://"))


def test_refusals(box, monkeypatch):
    for ref in ("nope", "--help"):
        with pytest.raises(KbError, match="git knows no commit"):
            since(box.load(), ref)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(box.root.parent))
    with pytest.raises(KbError, match="not in a git repository"):
        since(box.load(), "HEAD")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(KbError, match="not installed"):
        since(box.load(), "HEAD")


def test_a_long_summary_keeps_what_matters_most():
    sound = State("∀ε>0 " * 20, "supported", ())
    fallen = [Difference(f"B-{n}/c", sound, sound._replace(standing="undermined")) for n in range(2000)]
    added = [Difference(f"A-{n}/c", None, sound) for n in range(6000)]
    cause = Difference("Z-1/c", sound, sound._replace(text="é" * 900_000))
    found = Since(
        "main", [*added, *fallen, cause], {"Y-1/c": ("Z-1/c",)}, [], {"records/a": "git ignores it"}
    )
    markdown = as_markdown(found)
    assert MOST_BYTES - 500 < len(markdown.encode()) <= MOST_BYTES < 2**20
    assert markdown.count("→ **undermined**") == 2000
    assert all(f"- **{name}**" in markdown for name in ("Y-1/c", "Z-1/c", "records/a"))
    left = 6000 - markdown.count("- **A-")
    assert f"{left:,} of 8,003 entries are left out" in markdown and "### Added (6,000)" in markdown
    assert markdown.endswith(f"- … {left:,} left out\n")

    flood = found._replace(changes=[*fallen * 5, cause])
    assert "- **Z-1/c**" in as_markdown(flood) and len(as_markdown(flood).encode()) <= MOST_BYTES


def test_only_the_markdown_is_capped(box):
    for number in range(2):
        box.record(f"NOTE-{number}", f"title: T\nclaims: {{long: {'é' * 300_000}}}")
    markdown = box.run("kb", "status", "--since", "HEAD").stdout
    assert len(markdown.encode()) < 2**20 and markdown.count("é…") == 2
    changes = box.json("status", "--since", "HEAD")["changes"]
    assert [change["after"]["text"] for change in changes] == ["é" * 300_000] * 2
