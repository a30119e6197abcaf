"""A key's role is declared once, on the model."""

import json
import shutil

import pytest

from kb.model import status
from kb.model.records import Record
from kb.model.shapes import texts

from sandbox import REPOSITORY

NEW_KEY = '    contrasts: Many[ToStatement] = _optional("Statements to compare it with.", ())\n'
LOOK = """
import dataclasses, json, kb
from kb.server.form import record_fields
claims = next(field for field in record_fields("NOTE", {}) if field.key == "claims")
references = kb.load().report.references
print(json.dumps([dataclasses.asdict(claims.fields[-1]), references["contrasts"]["NOTE-1/C1"]]))
"""


def test_a_new_reference_is_one_edit(box):
    # `python -m` finds this copy of the engine first.
    shutil.copytree(
        REPOSITORY / "kb", box.root / "kb", ignore=shutil.ignore_patterns("assets", "__pycache__")
    )
    box.edit("kb/model/records.py", "    sharpens: ", f"{NEW_KEY}    sharpens: ")
    box.record("NOTE-2", "title: t\nclaims:\n  lemma: True.\n")
    box.record("NOTE-1", "title: t\nclaims:\n  C1:\n    text: x\n    contrasts: [NOTE-2/lema]\n")

    assert "5:17: error: unknown reference 'NOTE-2/lema'; did you mean" in box.kb("lint", status=1)
    box.edit("records/NOTE-1.yaml", "NOTE-2/lema", "NOTE-2")
    assert "'NOTE-2' is a record, and a definition or" in box.kb("lint", status=1)
    box.edit("records/NOTE-1.yaml", "NOTE-2", "NOTE-2/lemma")

    box.kb("rename", "NOTE-2/lemma", "bound")
    assert "contrasts: [NOTE-2/bound]" in box.read("records/NOTE-1.yaml")

    box.write("look.py", LOOK)
    field, resolved = json.loads(box.run("look").stdout)
    assert resolved == ["NOTE-2/bound"]
    assert (field["key"], field["widget"]) == ("contrasts", "picks")
    assert field["choices"] == ["definitions", "results", "claims"]


def test_the_walk_follows_the_format_and_not_the_authors_words():
    record = Record.model_validate(
        {
            "title": "T",
            "sections": {"uses": "Prose."},
            "links": {"holds": ["A-1", "A-2"]},
            "claims": {"at": {"text": "x", "checks": [{"holds": "1 < 2"}]}},
            "extra": {"text": "Unread."},
        }
    )
    assert [(path, role.kind) for path, role, _ in texts(record)] == [
        (("title",), "prose"),
        (("links", "holds", 0), "reference"),
        (("links", "holds", 1), "reference"),
        (("sections", "uses"), "prose"),
        (("claims", "at", "text"), "prose"),
        (("claims", "at", "checks", 0, "holds"), "relation"),
    ]


@pytest.mark.parametrize("order", [status.BEST_FIRST, status.URGENT_FIRST])
def test_each_order_holds_every_status_once(order):
    assert sorted(order) == sorted([*status.STANDINGS, *status.VERIFICATIONS])
