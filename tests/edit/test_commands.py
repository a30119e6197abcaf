import json
import re
from datetime import date

import jsonschema
import pytest
import yaml

from kb.edit import operations, rename
from kb.edit.changes import commit
from kb.edit.long_form import read_long
from kb.model.problems import KbError
from kb.model.schema import json_schema
from kb.store.lockfile import format_lock

from sandbox import REPOSITORY

THEORY = r"""
title: Bounds  # kept
summary: It holds for all
  x, by THEORY-1/C1.
symbols:
  x: real
formulas:
  lower: x/(1 + x)
assumptions:
  domain:
    text: $x > -1$
    condition: x > -1
definitions:
  log: The logarithm of THEORY-1.
claims:
  C1:
    text: $\log(1+x) \ge \formula{lower}$, see [above](#log).
    assumes: [domain]
    support:
      - uses: log
    checks:
      - holds: log(1 + x) >= lower
        complete: true
  C2:
    text: Follows THEORY-1/C1.
    assumes: domain
    support:
      - uses: [C1]
    checks:
      - holds: exp(x) > 0
promote_when:
  read: A close reading.
"""
NOTE = r"""
title: Reading
status: read
source: [theory-1]
summary: >-
  THEORY-1/C1, THEORY-1-style, THEORY-10, `THEORY-1`, [it](../THEORY-1/#C1),
  [far](https://example.org/THEORY-1), NOTE-1/THEORY-1, $\formula{THEORY-1/lower}$.
bearings:
  wording:
    target: THEORY-1
    relation: corrects
    quote: for all x
    suggest: for all x above $-1$
  sign:
    target: THEORY-1/domain
    relation: corrects
    quote: x > -1
    suggest: x > 0
  seen:
    target: THEORY-1/read
    relation: confirms
"""


@pytest.fixture
def filed(box):
    """C1 is confirmed as it stands, and C2 is stale."""
    box.record("THEORY-1", THEORY)
    box.record("NOTE-1", NOTE)
    report = box.load().report
    box.write(
        "kb.lock", format_lock({a: [report.agreements.current(a)] for a in ("THEORY-1/C1", "THEORY-1/C2")})
    )
    box.edit("records/THEORY-1.yaml", "Follows", "It follows")
    assert not box.load().errors
    return box


def do(box, operation, *arguments):
    return commit(box.root, lambda project: operation(project, *arguments))


def test_new_takes_the_next_id_in_its_kinds_folder_and_points_to_a_schema(box):
    box.write("records/ideas/THEORY-0007.yaml", "title: T\nformerly: THEORY-0011\n")
    assert box.run("kb", "new", "theory", "a: b # c").stdout == "THEORY-0012\n"
    file = box.root / "records/ideas/THEORY-0012.yaml"
    schema = json.loads((file.parent / re.search(r"\$schema=(.*)", file.read_text())[1]).read_text())
    jsonschema.validate(yaml.safe_load(file.read_text()), schema)
    assert box.load().report.records["THEORY-0012"].record.title == "a: b # c"
    assert json.loads(box.kb("schema")) == schema


@pytest.mark.parametrize("kind", ["THEORY", "NOTE", "QUESTION", "LIT", "IDEA"])
def test_a_template_is_clean_with_its_example_in_use_or_not(box, kind):
    do(box, lambda project: operations.new(project, kind, "Title")[1])
    assert box.load().problems == []
    head, _, example = box.read(f"records/{kind}-001.yaml").partition("\n\n")
    box.record(f"{kind}-001", head + re.sub(r"\n# ", "\n", f"\n{example}"))
    assert box.load().problems == []
    assert len(read_long(box.read(f"records/{kind}-001.yaml").encode())) > 2


@pytest.mark.parametrize(
    ("address", "key", "value", "path", "expected"),
    [
        ("theory-1", "Status", "deferred", ["status"], "deferred"),
        ("THEORY-1", "sections.Sec. 3.1", "[a]", ["sections"], {"Sec. 3.1": "[a]"}),
        ("THEORY-1", "links.answers", "NOTE-1", ["links"], {"answers": ["NOTE-1"]}),
        ("THEORY-1", "tags", "a, b", ["tags"], ["a", "b"]),
        ("THEORY-1", "tags", "[a, 'b, c']", ["tags"], ["a", "b, c"]),
        ("THEORY-1", "authors", "Noether, E.", ["authors"], ["Noether, E."]),
        ("THEORY-1", "claims.L3.1.text", "no", ["claims", "L3.1"], {"text": "no"}),
        ("THEORY-1", "claims.C2", "New.", ["claims", "C2", "assumes"], ["domain"]),
        ("THEORY-1/C2", "checks.0.scope", "All.", ["claims", "C2", "checks", 0, "scope"], "All."),
        ("THEORY-1/C2", "checks.+.holds", "x < oo", ["claims", "C2", "checks", 1], {"holds": "x < oo"}),
        (
            "THEORY-1/C1",
            "checks.0.complete",
            "",
            ["claims", "C1", "checks"],
            [{"holds": "log(1 + x) >= lower"}],
        ),
    ],
)
def test_set(filed, address, key, value, path, expected):
    data = read_long(do(filed, operations.set_value, address, key, value).changes["records/THEORY-1.yaml"])
    for step in path:
        data = data[step]
    assert data == expected


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("titel", "x", "did you mean 'title'"),
        ("claims.C1.checks.7.scope", "x", "no place in a list of 1"),
        ("title.x", "x", "text"),
        ("title", "", "would add"),
        ("status", "great", "would add"),
        ("claims.C1", "", "would add"),
        ("tags", "[a: [}]", "read as YAML"),
    ],
)
def test_set_refuses(filed, key, value, message):
    with pytest.raises(KbError, match=message):
        do(filed, operations.set_value, "THEORY-1", key, value)


def test_set_mends_a_record_that_does_not_load(box):
    box.record("NOTE-1", "title: T\nstatus: raed\ncolour: red\n")
    do(box, operations.set_value, "NOTE-1", "colour", "")
    do(box, operations.set_value, "NOTE-1", "status", "read")
    assert box.read("records/NOTE-1.yaml") == "title: T\nstatus: read\n"


def test_a_dry_run_shows_what_goes_stale_and_writes_nothing(filed):
    before = filed.read("records/THEORY-1.yaml")
    output = filed.kb("set", "THEORY-1/lower", "text", "x/(2 + x)", "--dry-run")
    assert "-  lower: x/(1 + x)\n+  lower: x/(2 + x)\n" in output
    assert "THEORY-1/C1  confirmation: current -> stale" in output
    assert filed.read("records/THEORY-1.yaml") == before


def test_promotion(filed):
    answer = filed.json("set", "NOTE-1", "status", "skimmed")
    change = {"address": "THEORY-1", "field": "ready to promote", "before": "yes", "after": "no"}
    assert change in answer["statuses"]
    assert "NOTE-1 confirms it, but is skimmed" in filed.kb("promote", "THEORY-1", status=1)
    assert "made active by hand" in filed.kb("set", "THEORY-1", "status", "active", "--dry-run")
    do(filed, operations.set_value, "NOTE-1", "status", "read")
    assert do(filed, operations.promote, "THEORY-1").warnings == []
    record = filed.load().report.records["THEORY-1"]
    assert record.status == "active"
    assert [(entry.version, entry.date) for entry in record.record.history] == [("1", date.today())]


def test_apply(filed):
    assert "correction: open -> applied" in filed.kb("apply", "NOTE-1/wording")
    record = filed.load().report.records["THEORY-1"].record
    assert record.summary == "It holds for all x above $-1$, by THEORY-1/C1."
    assert "NOTE-1/wording" in record.history[0].note
    with pytest.raises(KbError, match="already applied"):
        do(filed, operations.apply, "NOTE-1/wording")
    with pytest.raises(KbError, match="not a correction"):
        do(filed, operations.apply, "NOTE-1/seen")


@pytest.mark.parametrize(
    ("versions", "expected"),
    [(["9", "10"], ["9", "10", "11"]), (["2", "1"], ["3", "2", "1"]), (["v1.9"], ["v1.9", "v1.10"])],
)
def test_history_continues_as_it_was_kept(versions, expected):
    content = "title: T\nhistory:\n" + "".join(f"  - version: {version}\n" for version in versions)
    history = read_long(operations.with_history(content.encode(), "Why."))["history"]
    assert [entry["version"] for entry in history] == expected


@pytest.mark.parametrize(
    ("old", "new", "phrases"),
    [
        (
            "THEORY-1",
            "theory-7",
            [
                "source: [THEORY-7]",
                "THEORY-7/C1, THEORY-7-style, THEORY-10, `THEORY-1`, [it](../THEORY-7/#C1),\n",
                r"(https://example.org/THEORY-1), NOTE-1/THEORY-7, $\formula{THEORY-7/lower}$",
                "formerly:\n  - THEORY-1\n",
                "title: Bounds  # kept",
            ],
        ),
        (
            "THEORY-1/C1",
            "main",
            ["uses: [main]", "follows THEORY-1/main.", "THEORY-1/#main)", "      - C1\n"],
        ),
        ("THEORY-1/log", "THEORY-1/ln", ["uses: ln", "(#ln)", "holds: log(1"]),
        ("THEORY-1/domain", "range", ["assumes: [range]", "assumes: range", "target: THEORY-1/range"]),
        ("THEORY-1/lower", "floor_", [r"\formula{floor_}", r"\formula{THEORY-1/floor_}", ">= floor_"]),
        ("THEORY-1/x", "t", ["t: real", "t/(1 + t)", "condition: t > -1", "exp(t) > 0", "quote: for all x"]),
    ],
)
def test_rename_follows_everything_and_keeps_stale_and_current(filed, old, new, phrases):
    done = do(filed, rename.rename, old, new)
    project = filed.load()
    text = "".join(file.text for file in project.files.values())
    assert [phrase for phrase in phrases if phrase not in text] == []
    checked = {a: s.changed for a, s in project.report.statements.items() if s.checks}
    assert list(checked.values()) == [(), ("the text changed",)]
    assert project.lock.lines.keys() == checked.keys()
    assert [change for change in done.statuses if change.before and change.after] == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("THEORY-1", "note-1", "taken"),
        ("THEORY-1", "../x", "cannot be an ID"),
        ("THEORY-1/C1", "c2", "taken"),
        ("THEORY-1/domain", "NOTE-1/domain", "only a statement can move"),
        ("THEORY-1/C1", "NOTE-9/C1", "there is no"),
        ("THEORY-1/C1", "NOTE-1/sign/C1", "cannot be an address"),
        ("THEORY-1/x", "exp", "already has a meaning"),
        ("THEORY-1/x", "a-b", "cannot be a name"),
        ("THEORY-1/C9", "C3", "there is no"),
    ],
)
def test_rename_refuses(filed, old, new, message):
    with pytest.raises(KbError, match=message):
        do(filed, rename.rename, old, new)


def test_a_symbol_shared_with_another_record_is_not_renamed(filed):
    claim = "{text: T, assumes: THEORY-1/domain, checks: {holds: x > -2}}"
    filed.record("NOTE-2", f"title: T\nsymbols: {{x: real}}\nclaims: {{C: {claim}}}\n")
    for old in ("THEORY-1/x", "NOTE-2/x"):
        with pytest.raises(KbError, match="shares it by name"):
            do(filed, rename.rename, old, "t")


def test_rename_lists_mentions_in_check_code(filed):
    filed.write("checks/test_a.py", 'a = "THEORY-1/lower"\nb = "THEORY-1/lower_2"\n')
    answer = filed.json("rename", "THEORY-1/lower", "bound")
    assert answer["mentions"] == ['checks/test_a.py:1: a = "THEORY-1/lower"']


def faults(text):
    jsonschema.Draft7Validator.check_schema(schema := json_schema())
    data = json.loads(json.dumps(yaml.load(text, yaml.CSafeLoader), default=str))
    return list(jsonschema.Draft7Validator(schema).iter_errors(data))


def test_the_schema_accepts_the_shipped_records_and_short_forms():
    texts = [file.read_text(encoding="utf-8") for file in REPOSITORY.glob("records/**/*.yaml")]
    short = "Title: 3.10\ntags: no\nsource:\nsymbols: {x: REAL, y: }\nPromote when: Soon.\nhistory: Filed."
    for text in (*texts, THEORY, NOTE, short):
        assert faults(text) == []


@pytest.mark.parametrize(
    "line",
    ["titel: x", "claims: {C: {text: a, strenght: weak}}", "claims: {C: {at: p}}", "symbols: {x: rael}"],
)
def test_the_schema_rejects(line):
    assert faults(f"title: T\n{line}")


def test_renaming_a_link_leaves_what_it_leads_to(box):
    target = box.write("records/.kept/text.yaml", "title: T\n")
    (box.root / "records/NOTE-1.yaml").symlink_to(".kept/text.yaml")
    assert "records/NOTE-1.yaml was a link" in box.kb("rename", "NOTE-1", "NOTE-2")
    assert target.read_text() == "title: T\n" and list(box.load().files) == ["records/NOTE-2.yaml"]


def test_renaming_leaves_no_link_dangling(box):
    box.record("NOTE-1", "title: T\n")
    (box.root / "records/NOTE-2.yaml").symlink_to("NOTE-1.yaml")
    assert "records/NOTE-2.yaml is a link to records/NOTE-1.yaml" in box.kb(
        "rename", "NOTE-1", "NOTE-3", status=2
    )
    assert list(box.load().report.records) == ["NOTE-1", "NOTE-2"]
