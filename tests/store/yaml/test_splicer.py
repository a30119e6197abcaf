import copy
from codecs import BOM_UTF8

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.edit.long_form import edited, long_form, read_long
from kb.model.problems import KbError
from kb.model.records import Record
from kb.store.yaml.emitter import as_read
from kb.store.yaml.parser import parse
from kb.store.yaml.splicer import read_data, rewrite

from sandbox import REPOSITORY

AWKWARD = [
    "no", "3.10", "a: b # c", r"$\nu \to \tau$", "\nu", "\tau", "#S", " ", "  ", "\n", "\n\n", "\r\n",
    "'", '"', "- ", "? ", ":", "[", "}", ",", "---", "é𝔼", "\x85", "\u2028", "\xa0", "\ufeff",
    "\0", "word " * 25, "x",
]  # fmt: skip
texts = (
    st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), min_size=1, max_size=5).map("".join).filter(bool)
)
keys = st.sampled_from(["a", "b", "text", "A heading", "no", "x: y", "#1", "é\n"])
values = st.recursive(
    texts,
    lambda inner: (
        st.lists(inner, min_size=1, max_size=3) | st.dictionaries(keys, inner, min_size=1, max_size=3)
    ),
    max_leaves=5,
)

FILE = """\
# head
---
title:   'It''s é𝔼'   # on title
status: proposed #tight
tags: [a, "b c",  d]  # on tags
source:
empty: []

# above summary
summary: >-  # on header
    One line
    and another.

    A paragraph.
sections:
    "Scope": |
        literal
          indented

    Kept: |+
        kept

    Plain: one
      two
        # deep comment
    Quoted: "one
      two\\n"
claims:
    # above C1
    C1:  # on C1
        text: x > 0
        support:
        -   by: proof   # on by
            uses: [
              a,  # on a
              b
            ]
        # between routes
        - {by: sketch, uses: [a], at: , text: 'q'}
        -
          - nested
        - - compact
          - list
    C2:
        bare
extra:
    none:
    pair: [a: b]
# foot
last: word
"""
DRESSES = {
    "plain": lambda text: text.encode(),
    "windows": lambda text: BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "unended": lambda text: text.removesuffix("\n").encode(),
}


def places(value, path=()):
    if not isinstance(value, str):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, key)
            yield from places(item, (*path, key))


def holder_of(data, path):
    for step in path[:-1]:
        data = data[step]
    return data


def parsed(content):
    return parse(content.decode("utf-8-sig"))


@settings(max_examples=300)
@given(st.dictionaries(keys, values, min_size=1, max_size=3))
def test_any_data_round_trips_through_a_fresh_file(data):
    content = rewrite(b"", data)
    assert parsed(content) == (data, [])
    assert yaml.safe_load(content) == data


@settings(max_examples=500)
@given(st.data(), st.sampled_from(list(DRESSES)))
def test_any_edits_round_trip_and_keep_the_files_dress(draws, dress):
    content = DRESSES[dress](FILE)
    data = read_data(content)
    for _ in range(draws.draw(st.integers(1, 3))):
        path = draws.draw(st.sampled_from(list(places(data))))
        holder, key = holder_of(data, path), path[-1]
        action = draws.draw(st.sampled_from(["set", "append", "delete", "add", "move"]))
        if action == "append" and isinstance(holder[key], str):
            holder[key] += draws.draw(texts)
        elif action == "delete":
            del holder[key]
        elif action in ("add", "move"):
            value = holder.pop(key) if action == "move" else draws.draw(values)
            if isinstance(holder, list):
                holder.insert(draws.draw(st.integers(0, len(holder))), value)
            else:
                holder[draws.draw(keys)] = value
        else:
            holder[key] = draws.draw(values)
    result = rewrite(content, data, reorder=draws.draw(st.booleans()))
    assert parsed(result) == (as_read(data), [])
    assert result.startswith(content[: content.index(b"---")])
    assert b"# foot" in result
    assert result.count(b"\r\n") == (result.count(b"\n") if dress == "windows" else 0)


@settings(max_examples=300)
@given(st.data(), texts)
def test_a_new_text_disturbs_no_comment_and_no_other_key(draws, text):
    data = read_data(FILE.encode())
    path = draws.draw(
        st.sampled_from([p for p in places(data) if isinstance(holder_of(data, p)[p[-1]], str)])
    )
    holder_of(data, path)[path[-1]] = text
    result = rewrite(FILE.encode(), data).decode()
    for line in FILE.splitlines():
        assert "#" not in line or line[line.index("#") :] in result
    assert result.startswith(FILE[: FILE.index(f"\n{path[0]}:")])
    assert path[0] == "last" or result.endswith("last: word\n")


def renamed(data, old, new):
    items = [(new if key == old else key, value) for key, value in data.items()]
    data.clear()
    data.update(items)


@pytest.mark.parametrize("dress", DRESSES.values(), ids=DRESSES)
@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        (lambda d: None, "", ""),
        (lambda d: d.update(title="New"), "'It''s é𝔼'", "'New'"),
        (lambda d: d.update(last=True), "last: word", "last: true"),
        (lambda d: d.update(last="no"), "last: word", "last: 'no'"),
        (lambda d: d.update(more={"k": ["v"]}), "last: word\n", "last: word\nmore:\n    k:\n    - v\n"),
        (lambda d: d["tags"].append("e, f"), ",  d]", ",  d, 'e, f']"),
        (lambda d: d["tags"].pop(0), "[a, ", "["),
        (lambda d: d["tags"].pop(), ",  d]", "]"),
        (lambda d: d.update(source="LIT-1"), "source:", "source: LIT-1"),
        (lambda d: d.update(summary=d["summary"].replace("line", "long row")), "One line", "One long row"),
        (lambda d: d["sections"].update(Scope="new\n  indented\n"), "literal", "new"),
        (lambda d: renamed(d["claims"], "C1", "main"), "    C1:", "    main:"),
        (lambda d: renamed(d["sections"], "Scope", "Aim"), '"Scope"', '"Aim"'),
        (lambda d: d["claims"].pop("C2"), "    C2:\n        bare\n", ""),
        (lambda d: d["claims"]["C1"]["support"][0].pop("by"), "by: proof   # on by\n            ", ""),
        (lambda d: d["claims"]["C1"]["support"][0]["uses"].append("c"), " b\n", " b,\n              c\n"),
        (lambda d: d["claims"]["C1"]["support"][1].update(by="proof"), "{by: sketch", "{by: proof"),
    ],
)
def test_the_diff_is_the_edit(dress, change, old, new):
    data = read_data(dress(FILE))
    change(data)
    assert old == "" or FILE.count(old) == 1
    assert rewrite(dress(FILE), data) == dress(FILE.replace(old, new))


def test_moved_items_take_their_comments_along():
    content = b"list:\n  # first\n  - 'a'  # one\n  - b  # two\n"
    assert rewrite(content, {"list": ["b", "a"]}) == b"list:\n  - b  # two\n  # first\n  - 'a'  # one\n"


def test_keys_keep_their_order_unless_asked():
    assert rewrite(b"a: x\nb: y\n", {"b": "z", "a": "x"}) == b"a: x\nb: z\n"
    assert rewrite(b"a: x\nb: y\n", {"b": "z", "a": "x"}, reorder=True) == b"b: z\na: x\n"


def test_long_prose_is_folded_and_lines_are_literal():
    text = rewrite(b"", {"summary": "word " * 40 + "end", "steps": "one\ntwo\n"}).decode()
    assert text.startswith("summary: >-\n  word") and text.endswith("steps: |\n  one\n  two\n")
    assert max(map(len, text.splitlines())) <= 100


@pytest.mark.parametrize("content", [b"a: [", b"a: 1\na: 2\n", b"a: &x 1\nb: *x\n", b"- a\n", b"a: \xff"])
def test_a_file_that_cannot_be_read_is_refused(content):
    with pytest.raises(KbError):
        rewrite(content, {"a": "b"})


def test_what_cannot_be_written_is_refused():
    with pytest.raises(KbError, match="not valid Unicode"):
        rewrite(b"a: b\n", {"a": "\ud800"})
    with pytest.raises(KbError, match="32 deep"):
        rewrite(b"a: b\n", {"a": yaml.safe_load("[" * 40 + "x" + "]" * 40)})


def test_a_block_scalar_does_not_swallow_the_comment_of_a_removed_neighbour():
    content = b"a: |\n  text\nb: gone\n    # deep\nc: d\n"
    assert rewrite(content, {"a": "text\n", "c": "d"}) == b"a: |\n  text\n# deep\nc: d\n"


SHORT = b"""\
Title: Short  # kept
tags: one
symbols: {x: Real}
claims:
  C1: Bare.  # also kept
  C2:
    Text: Long.
    Strength: WEAK
    checks:
      holds: x == x  # inside
      complete: Yes
Promote when: Soon.
"""


def test_long_form_means_the_same_as_the_short_forms():
    long = read_long(SHORT)
    assert long["claims"]["C2"] == {
        "text": "Long.",
        "strength": "weak",
        "checks": [{"holds": "x == x", "complete": "true"}],
    }
    assert long["promote_when"] == {"condition": {"text": "Soon."}}
    assert Record.model_validate(long) == Record.model_validate(read_data(SHORT))


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        (lambda d: d["claims"]["C2"]["checks"][0].update(complete=True), b"", b""),
        (lambda d: d.update(title="New"), b"Short", b"New"),
        (lambda d: d.update(status="active"), b"tags", b"status: active\ntags"),
        (lambda d: d.update(tags=["two"]), b"one", b"two"),
        (lambda d: d["tags"].append("two"), b" one", b"\n  - one\n  - two"),
        (lambda d: d["claims"]["C1"].update(text="New."), b"Bare.", b"New."),
        (
            lambda d: d["claims"]["C1"].update(at="p"),
            b" Bare.  # also kept",
            b"  # also kept\n    text: Bare.\n    at: p",
        ),
        (lambda d: d["claims"]["C2"]["checks"][0].update(holds="x < 1"), b"x == x", b"x < 1"),
        (lambda d: d["promote_when"]["condition"].update(text="Later."), b"Soon.", b"Later."),
        (
            lambda d: d["claims"]["C2"]["checks"].append({"holds": "x >= x"}),
            b"      holds: x == x  # inside\n      complete: Yes\n",
            b"      - holds: x == x  # inside\n        complete: Yes\n      - holds: x >= x\n",
        ),
    ],
)
def test_an_edit_in_long_form_leaves_short_forms_alone(change, old, new):
    long = copy.deepcopy(read_long(SHORT))
    change(long)
    assert edited(SHORT, long) == SHORT.replace(old, new)


@pytest.mark.parametrize("file", sorted(REPOSITORY.glob("records/**/*.yaml")), ids=lambda file: file.stem)
def test_shipped_records_come_back_unchanged(file):
    content = file.read_bytes()
    long = long_form(read_data(content))
    assert edited(content, long) == content
    assert read_long(edited(b"", long)) == long
