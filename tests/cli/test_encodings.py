"""Output and locales that are not UTF-8."""

import json
import os
import subprocess
import sys

import pytest
from typer.main import get_group

from kb.cli import app

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
RECORD = """
    title: Schölkopf's α
    symbols: {x: real}
    claims:
      C1: {text: α is 大, checks: [{holds: x**2 >= 0, complete: true}]}
      C2: {text: β, checks: checks/test_a.py, support: [{by: proof, uses: [C1]}]}
    """


@pytest.fixture
def kb(box):
    box.record("NOTE-1", RECORD)
    box.write("checks/test_a.py", "def test_a():\n    print('γ')\n    assert 0, 'δ is off'")

    def run(setting, *words, status=0):
        """Standard output and standard error, as bytes."""
        environment = os.environ | ({"PYTHONIOENCODING": setting} if isinstance(setting, str) else setting)
        command = [sys.executable, "-m", "kb", *words]
        done = subprocess.run(command, cwd=box.root, env=environment, capture_output=True, timeout=300)
        assert done.returncode == status and b"Traceback" not in done.stderr, done
        return done.stdout + done.stderr

    return run


@pytest.mark.parametrize(("encoding", "title"), [("cp1252", "Schölkopf's"), ("ascii", r"Sch\xf6lkopf's")])
def test_marks_are_spelt_in_ascii_and_other_characters_escaped(kb, encoding, title):
    def said(*words, status=0):
        return kb(encoding, *words, status=status).decode(encoding)

    verified = said("verify", status=1)
    assert "* certified" in verified and "x failed" in verified and r"\u03b4 is off" in verified
    assert "+ supported" in said("status")
    assert rf"{title} \u03b1" in said("show", "NOTE-1")
    assert r"\u03b1 is \u5927" in said("why", "NOTE-1/C1")
    assert r"\u03c9" in said("show", "ω", status=2)
    assert r"\u03c9" in kb("cp1252", "status", "ω", status=2).decode("cp1252")
    assert r"'\u2265' cannot be used: write '>='" in said("check", "x ≥ 0", status=2)


def test_help_is_plain_ascii():
    for command in get_group(app).commands.values():
        assert all((text or "").isascii() for text in (command.help, *(p.help for p in command.params)))


def test_what_is_printed_for_a_file_is_not_damaged(box, kb):
    box.record("LIT-1", "title: Schölkopf's α 大\nauthors: [Ørsted]\nyear: 2020")
    box.git("init")
    box.commit()
    box.edit("records/NOTE-1.yaml", "α is 大", "α is 小")
    for words in (["export"], ["export", "--format", "bibtex"], ["schema"], ["status", "--since", "HEAD"]):
        assert kb("cp1252", *words) == kb("utf-8", *words)
    assert "+title: é ≤ ω\n" in kb("cp1252", "set", "NOTE-1", "title", "é ≤ ω", "--dry-run").decode()
    assert json.loads(kb("cp1252", "show", "NOTE-1", "--json"))["title"] == "Schölkopf's α"


def test_what_pytest_says_as_it_stops_arrives_whole(box, kb):
    box.write("checks/conftest.py", "raise ValueError('é ω')")
    assert "é ω" in json.dumps(json.loads(kb("cp1252", "verify", "--json", status=1)), ensure_ascii=False)


def test_an_ascii_locale_garbles_no_argument_file_name_or_content(box, kb):
    box.write("checks/données.txt", "ω")
    box.write("checks/test_a.py", "def test_a(): assert open('checks/données.txt').read() == 'ω'")
    box.write("é.md", "# Über ω\n\nText.")
    kb(ASCII_LOCALE, "set", "NOTE-1", "title", "é ≤ ω")
    assert "title: é ≤ ω" in box.read("records/NOTE-1.yaml")
    assert "◆ certified" in kb(ASCII_LOCALE, "verify").decode()
    assert box.statement("NOTE-1/C2").checks[0].outcome == "passed"
    kb(ASCII_LOCALE, "import", "é.md")
    assert "Über ω" in kb(ASCII_LOCALE, "status").decode()
