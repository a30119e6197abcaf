import re
import subprocess
import sys

from kb.kernel.rules import RULES
from kb.kernel.table import entries

from sandbox import REPOSITORY


def first_block(page, language):
    text = (REPOSITORY / "docs" / page).read_text(encoding="utf-8")
    return re.search(rf"```{language}\n(.*?)```", text, re.DOTALL)[1]


def test_the_example_record_verifies(box):
    box.record("THEORY-100", first_block("records.md", "yaml"))
    assert box.json("verify", "--strict")["outcomes"] == {"passed": 2}
    assert box.load().report.records["THEORY-100"].obstacles == []


def test_the_language_example_is_certified(box):
    box.record("THEORY-100", first_block("language.md", "yaml"))
    assert box.json("verify", "--strict")["outcomes"] == {"passed": 2}
    assert box.statement("THEORY-100/C1").certified


def test_the_api_example_runs(box):
    box.copy_shipped_record()
    box.write("example.py", first_block("api.md", "python"))
    assert "'NOTE-838/C1'" in box.run("example").stdout


def test_the_list_of_lemmas_is_current():
    made = subprocess.run(
        [sys.executable, REPOSITORY / ".ci/lemmas.py"], capture_output=True, encoding="utf-8"
    )
    assert made.stdout == (REPOSITORY / "docs/lemmas.md").read_text(encoding="utf-8"), "run `make lemmas`"


def test_the_trusted_base_is_as_the_manual_says():
    page = (REPOSITORY / "docs/trust.md").read_text(encoding="utf-8")
    for package in ("terms", "kernel"):
        said = int(re.search(rf"`kb/{package}/` \| ([\d,]+) lines", page)[1].replace(",", ""))
        lines = sum(file.read_bytes().count(b"\n") for file in (REPOSITORY / "kb" / package).rglob("*.py"))
        assert abs(said - lines) <= 50
    assert f"{len(RULES)} rules" in page
    assert f"{len(entries())} lemmas" in page
    assert [name for name in RULES if f"`{name}`" not in page] == []


def test_the_readmes_claim_is_certified_and_its_opposite_fails(box):
    box.record("THEORY-001", first_block("../README.md", "yaml"))
    box.kb("verify", "THEORY-001")
    assert first_block("../README.md", "console").splitlines()[-1] in box.kb("show", "THEORY-001/C1")
    box.edit("records/THEORY-001.yaml", "<=", ">=")
    assert "ounterexample" in box.kb("verify", status=1)
