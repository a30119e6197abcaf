"""The records as the chapters of a document that `kb import` can read back."""

import re
from collections.abc import Iterable, Iterator

from kb.exporters.latex.characters import declarations, escaped, folded, resource
from kb.exporters.latex.notes import Notes, note
from kb.exporters.latex.prose import Prose
from kb.model.address import join
from kb.model.records import Route
from kb.reasoning.records import RecordReport
from kb.reasoning.statements import StatementReport
from kb.site.prose import Prose as Html

_ENVIRONMENTS = {"definitions": "definition", "results": "theorem", "claims": "claim"}
_LEAN_NAME = re.compile(r"[^\s\\{}%#^,\0-\x1f\x7f-\x9f]+")
"""Between « and », a name may hold what LaTeX cannot."""


class Document:
    def __init__(self, prose: Prose) -> None:
        self.prose, self.report, self.notes = prose, prose.report, Notes(prose)
        self._html = Html(prose.report)

    def written(self, title: str) -> str:
        chapters = [part for record in self.report.records.values() for part in self._chapter(record) if part]
        head = f"\\title{{{escaped(title)}}}\n\\author{{}}\n\\date{{}}"
        start = "\\begin{document}\n\\maketitle\n\\tableofcontents"
        body = self.prose.finished("\n\n".join([head, start, *chapters, "\\end{document}\n"]))
        return f"{resource('preamble.tex')}{declarations(body)}\n\n{folded(body)}"

    def _chapter(self, found: RecordReport) -> Iterator[str]:
        record, record_id = found.record, found.id
        yield _lines(
            self._heading("chapter", record.title, record_id, lead=f"{record_id}: ")
            + rf"\kbrecord{{{record_id}}}\label{{{record_id}}}",
            *_words(record, "authors", "year", "venue", "doi", "arxiv", "url"),
            *_words(record, "status", "date", "tags", "formerly"),
            _set("placeholder", "true" * record.placeholder),
            *self._references(record_id, "source", "assumes"),
        )
        if record.summary:
            yield _environment("kbsummary", "", self.prose.block(record.summary, record_id))
        yield note(*self.notes.of_record(found))
        yield from (self._assumption(record_id, name) for name in record.assumptions)
        for statement in found.statements:
            yield from self._statement(statement)
        # After a section's heading, an import would take all that follows for its text.
        yield note(*self.notes.closing(found))
        for heading, text in record.sections.items():
            yield _lines(self._heading("section", heading, record_id), self.prose.block(text, record_id))

    def _heading(self, level: str, title: str, record_id: str, lead: str = "") -> str:
        """The contents and the bookmarks get its words alone."""
        shown = self.prose.line(title, record_id, links=False)
        words = escaped((lead + self._html.words(title, record_id))[:300])
        return rf"\{level}{'' if words == shown else _option(words)}{{{shown}}}"

    def _assumption(self, record_id: str, name: str) -> str:
        address = join(record_id, name)
        assumption = self.report.entry(address)
        return _environment(
            "assumption",
            rf"\label{{{address}}}",
            note(escaped(address)),
            self.prose.block(assumption.text, record_id),
            _keys(
                *self._references(address, "implies"),
                *_words(assumption, "at", "formerly"),
                _set("untestable", self.prose.line(assumption.untestable, record_id)),
            ),
            note(*self.notes.of_assumption(address)),
        )

    def _statement(self, found: StatementReport) -> Iterator[str]:
        statement, address = found.statement, found.address
        title = self.prose.line(statement.title, found.record, links=False)
        # Only Lean's checks travel, and without its refutation it would come back supported.
        is_disputed = any(check.refutes for check in statement.checks)
        withdrawn = statement.withdrawn or ("A check sets out to refute it." if is_disputed else "")
        # One that seeks a failure would come back as evidence for the statement.
        in_lean = (each.check.lean for each in found.checks if not each.seeks_failure)
        yield _environment(
            _ENVIRONMENTS[found.group],
            (title and _option(title)) + rf"\label{{{address}}}",
            *(rf"\lean{{{name}}}" for name in in_lean if _LEAN_NAME.fullmatch(name)),
            note(self.notes.statuses(found)),
            self.prose.block(statement.text, found.record),
            _keys(
                *self._references(address, "assumes", "parts", "sharpens"),
                *_words(statement, "at", "strength", "formerly"),
                _set("untestable", self.prose.line(statement.untestable, found.record)),
                _set("withdrawn", self.prose.line(withdrawn, found.record)),
            ),
            note(*self.notes.of_statement(found)),
        )
        for number, route in enumerate(statement.support):
            yield self._route(route, address, number, found.record)
        for givens in dict.fromkeys(check.given for check in found.checks if check.given):
            uses = rf"\uses{{{', '.join(givens)}}}"
            yield _environment("proof", "", _set("by", "plan"), uses, note("A check takes these as given."))

    def _route(self, route: Route, address: str, number: int, record_id: str) -> str:
        under = f"support/{number}/"
        uses = self._labels(address, under + "uses")
        return _environment(
            "proof",
            "",
            _set("by", route.by),
            _set("inferred", "true" * route.inferred),
            uses and rf"\uses{{{uses}}}",
            *(_set(key, self._labels(address, under + key)) for key in ("assumes", "discharges", "cites")),
            *_words(route, "at"),
            note("An import guessed these premises.") * route.inferred,
            self.prose.block(route.text, record_id),
        )

    def _labels(self, holder: str, key: str) -> str:
        targets = self.report.references.get(key, {}).get(holder, ())
        return ", ".join(dict.fromkeys(map(self.prose.labelled, targets)))

    def _references(self, holder: str, *keys: str) -> Iterable[str]:
        return (_set(key, self._labels(holder, key)) for key in keys)


def _words(entry: object, *keys: str) -> Iterator[str]:
    """A list is set one item at a time."""
    for key in keys:
        value = getattr(entry, key) or ()
        yield from (
            _set(key, escaped(str(item))) for item in (value if isinstance(value, tuple) else [value])
        )


def _set(key: str, value: str) -> str:
    return value and rf"\kbset{{{key}}}{{{value}}}"


def _keys(*settings: str) -> str:
    """As a paragraph."""
    return f"\n{found}\n" if (found := _lines(*settings)) else r"\par"


def _option(latex: str) -> str:
    return f"[{{{latex}}}]" if "]" in latex else f"[{latex}]"


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _environment(name: str, head: str, *lines: str) -> str:
    return _lines(rf"\begin{{{name}}}{head}", *lines, rf"\end{{{name}}}")
