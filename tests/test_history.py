import subprocess

import pytest
from markdown_it import MarkdownIt

from kb import KbError
from kb.history import as_markdown, differences

RECORD = "records/THEORY-1.yaml"


def git(box, *arguments):
    """The repository is the folder above the project."""
    command = [
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "-c",
        "commit.gpgsign=false",
    ]
    subprocess.run([*command, *arguments], cwd=box.root.parent, check=True, capture_output=True)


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
    return {found.address.partition("/")[2]: found.changed for found in differences(box.load(), "HEAD")}


def test_each_kind_of_change(box):
    assert as_markdown(differences(box.load(), "HEAD"), "HEAD") == "No statement has changed since HEAD.\n"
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
    assert differences(box.load(), "HEAD")[-1].as_json() == {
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


def test_text_stays_text(box):
    text = r"<img src=x> [a](b) *c* `d` $e_f$ \g &amp; @team #12 https://example.org"
    box.edit(RECORD, "Spare.", f"'{text}'")
    markdown = as_markdown(differences(box.load(), "HEAD"), "HEAD")
    (line,) = [t for t in MarkdownIt().parse(markdown) if "img" in t.content]
    assert line.children[-1].content.replace("\u200b", "") == f": {text}"
    assert not any(live in line.children[-1].content for live in ("@team", "#12", "://"))


def test_refusals(box, monkeypatch):
    for ref in ("nope", "--help"):
        with pytest.raises(KbError, match="git knows no commit"):
            differences(box.load(), ref)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(box.root.parent))
    with pytest.raises(KbError, match="not in a git repository"):
        differences(box.load(), "HEAD")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(KbError, match="not installed"):
        differences(box.load(), "HEAD")
