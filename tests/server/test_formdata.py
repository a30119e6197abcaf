"""Between a file, the form and the YAML tab."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.model.address import kind_of
from kb.model.shapes import record_shape
from kb.model.status import STATUSES
from kb.server.form import VALUE, record_fields
from kb.server.formdata import FormError, from_form, paths_at, to_form
from kb.server.lines import MARKERS, as_stored, as_typed, merged

from sandbox import REPOSITORY

FIELDS = record_fields("LIT", STATUSES)
TEXTS = st.lists(st.sampled_from(["a", "b", "\n", "\r\n", "\r", "\u2028"]), max_size=12).map("".join)


def test_the_form_has_every_key_but_those_that_kb_keeps():
    def missing(fields, shape):
        if fields[0].key != VALUE:
            assert {field.key for field in fields} <= shape.fields.keys()
            yield from shape.fields.keys() - {field.key for field in fields}
            for field in fields:
                if field.fields:
                    yield from missing(field.fields, shape.at(field.key).at("any"))

    assert set(missing(FIELDS, record_shape())) == {"history", "formerly", "placeholder", "imported", "extra"}


@pytest.mark.parametrize("file", sorted((REPOSITORY / "records").rglob("*.yaml")), ids=lambda file: file.stem)
def test_an_untouched_form_changes_nothing(file):
    text, fields = file.read_bytes().decode(), record_fields(kind_of(file.stem), STATUSES)
    assert from_form(text, json.loads(json.dumps(to_form(text, fields))), fields) == text


def test_what_the_form_does_not_show_is_kept():
    text = "title: T\nextra: {2: b, 1: ''}\nclaims:\n  '2': {text: b, formerly: old}\n  '1': a\n"
    text += "history: Filed.\n"
    form = to_form(text, FIELDS)
    form["claims"][1]["text"] = "c"
    form["claims"].append({"name": "blank", "text": "", "checks": [{}]})
    assert from_form(text, form, FIELDS) == text.replace("'1': a", "'1': c")


@pytest.mark.parametrize(
    "text", ["title: a: b", "- a", "title: [a]", "claims: [a]", "claims: {C: [a]}", "claims: {C: {name: D}}"]
)
def test_the_form_is_not_offered_for_what_it_would_garble(text):
    assert to_form(text, FIELDS) is None


@pytest.mark.parametrize("name", ["C", ""])
def test_a_repeated_or_missing_name_is_an_error_at_that_name(name):
    with pytest.raises(FormError) as raised:
        from_form("", {"claims": [{"name": "C", "text": "a"}, {"name": name, "text": "b"}]}, FIELDS)
    assert raised.value.path == ("claims", name, "name")


def test_a_place_in_the_text_is_traced_to_its_field():
    text = "Title: T\nclaims:\n  C:\n    checks: {holds: a}\n"
    text += "    support:\n    - by: proof\n    - uses: [b]\n  D: d"
    assert paths_at(text, [(1, 8), (4, 21), (7, 14), (8, 6)], FIELDS) == [
        ("title",),
        ("claims", "C", "checks", 0, "holds"),
        ("claims", "C", "support", 1, "uses"),
        ("claims", "D"),
    ]


@given(TEXTS, st.booleans())
def test_an_untouched_textarea_changes_no_byte(text, bom):
    original = "\ufeff" * bom + text
    assert as_stored(as_typed(original), original) == original


def test_untouched_lines_keep_their_own_endings():
    assert as_stored("a\nb\nnew\nc\n", "a\nb\r\nc\r\n") == "a\nb\r\nnew\r\nc\r\n"


@given(st.data())
def test_a_merge_loses_no_new_line_and_brings_back_none_that_both_deleted(data):
    base = [f"old {number}\n" for number in range(5)]

    def edited(side):
        steps = data.draw(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=5, max_size=5))
        pairs = zip(base, steps, strict=True)
        return [x for line, (keep, add) in pairs for x in [line] * keep + [f"{side} {line}"] * add] or base

    disk, draft = edited("disk"), edited("draft")
    lines = merged(*map("".join, (base, disk, draft))).splitlines(keepends=True)
    assert ({*disk, *draft} - {*base}) | ({*disk} & {*draft}) <= {*lines} <= {*disk, *draft, *MARKERS}
    assert merged(*map("".join, (base, base, draft))) == "".join(draft)
