import re

import pytest


@pytest.fixture
def linked(box):
    """Write a test file, and a record with one claim for each of its tests, named after it."""

    def write(code, record="NOTE-1", file="checks/test_a.py"):
        box.write(file, code)
        names = re.findall(r"def test_(\w+)", code)
        claims = "".join(f"  {n}:\n    text: Claim {n}.\n    checks: {file}::test_{n}\n" for n in names)
        box.record(record, f"title: t\nclaims:\n{claims}")

    return write


@pytest.fixture
def outcomes(box):
    """The outcome of each statement's first check, by the statement's name."""
    return lambda: {s.name: s.checks[0].outcome for s in box.load().report.statements.values() if s.checks}
