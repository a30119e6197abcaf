import re

from sandbox import REPOSITORY


def first_block(page, language):
    text = (REPOSITORY / "docs" / page).read_text(encoding="utf-8")
    return re.search(rf"```{language}\n(.*?)```", text, re.DOTALL)[1]


def test_the_example_record_verifies(box):
    box.record("THEORY-100", first_block("records.md", "yaml"))
    assert box.json("verify", "--strict")["outcomes"] == {"passed": 2}
    assert box.load().report.records["THEORY-100"].obstacles == []


def test_the_api_example_runs(box):
    box.copy_shipped_record()
    box.write("example.py", first_block("api.md", "python"))
    assert "'NOTE-838/C1'" in box.run("example").stdout
