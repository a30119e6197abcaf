"""Each text of a record is shown alone, so a footnote's definition must go with the text that uses it."""

import re
from textwrap import indent

from kb.importers import prose
from kb.importers.drafts import Draft
from kb.importers.readers import blocks
from kb.model.digests import digest
from kb.store.records import MAX_BYTES

_USE = re.compile(r"\[\^(?P<label>[^\s\[\]]{1,100})\]")
_INLINE = re.compile(r"(?<![\\\[])\^\[(?P<note>(?:[^\[\]]|\[[^\[\]]*+\])++)\]")
_SENTENCE = re.compile(r"[^\W\d]{3}\W* |[^\W\d]{4}")
"""What tells a note from an exponent, as in x^[k]."""


def take(draft: Draft, body: str) -> str:
    """Move the definitions that are used into the draft."""
    if "[^" not in body:
        return body
    lines: list[str | None] = list(source := body.split("\n"))
    definitions: dict[str, list[int]] = {}
    for token in blocks.parse(body):
        if token.type == "footnote_reference_open" and token.level == 0 and token.map:
            definitions.setdefault(token.meta["label"], token.map)
    for label, (start, stop) in definitions.items():
        lines[start:stop] = [None] * (stop - start)
        draft.footnotes[label] = blocks.item_text(source[start:stop])
    rest = "\n".join(line for line in lines if line is not None)
    for label in definitions.keys() - _used(rest, draft.footnotes):
        lines[slice(*definitions[label])] = source[slice(*definitions[label])]
        del draft.footnotes[label]
    return "\n".join(line for line in lines if line is not None)


def carry(draft: Draft) -> None:
    """Put after each text the definitions that it needs. Those that only a title needs get a section."""
    size, placed = 0, set[str]()
    for holder, key in prose.passages(draft.data):
        # Past this size the record is refused anyway.
        if "^" in holder[key] and size <= MAX_BYTES:
            text = _without_inline_notes(draft, holder[key])
            labels = _used(text, draft.footnotes)
            _report_undefined(draft, text)
            holder[key] = "\n\n".join([text, *(_definition(draft, label) for label in labels)])
            size += len(holder[key])
            placed.update(labels)
    if left := [_definition(draft, label) for label in draft.footnotes if label not in placed]:
        draft.add_section("Footnotes", "\n\n".join(left))


def _used(text: str, definitions: dict[str, str]) -> list[str]:
    """Those that the text uses, and those that they use."""
    labels, texts = dict[str, None](), [text]
    for each in texts:
        for found in prose.find(_USE, each):
            if (label := found.part("label")) in definitions and label not in labels:
                labels[label] = None
                texts.append(definitions[label])
    return list(labels)


def _definition(draft: Draft, label: str) -> str:
    return f"[^{label}]: {indent(draft.footnotes[label], '    ').lstrip()}"


def _without_inline_notes(draft: Draft, text: str) -> str:
    """Pandoc's `^[note]`, as a footnote like any other."""

    def labelled(found: prose.Found) -> str:
        if not _SENTENCE.search(found.match["note"]):
            return found.part()
        label = f"note-{digest(found.part('note'))[:6]}"
        draft.footnotes[label] = found.part("note")
        return f"[^{label}]"

    return prose.substitute(_INLINE, labelled, text)


def _report_undefined(draft: Draft, text: str) -> None:
    uses = list(prose.find(_USE, text))
    defined = {found.part("label") for found in uses if found.after == ":"}
    for label in dict.fromkeys(found.part("label") for found in uses):
        if label not in draft.footnotes and label not in defined:
            draft.report(
                "warning", "unknown-reference", f"the footnote [^{label}] is not defined", f"[^{label}]"
            )
