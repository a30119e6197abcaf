"""A relation in a draft, tried as it is typed. Nothing is written, and no status rests on the answer.

`read` is quick: it typesets the relation and gives a ticket, for which `decide` then finds the verdict.
"""

import threading
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from kb.edit.draft_renames import RenameRefused
from kb.edit.long_form import edited, read_long
from kb.formulas.usage import faults
from kb.model.address import join, relative
from kb.model.digests import digest
from kb.model.problems import KbError, KeyPath
from kb.model.records import SILENT, STATEMENT_GROUPS
from kb.project import Project
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport
from kb.server import views
from kb.server.decider import Decider
from kb.server.drafts import OpenRecord
from kb.server.formdata import FormError, paths_at
from kb.terms.question import Question

_MOST = 64
"""How many trials are remembered, so that typing elsewhere in a draft decides nothing again."""


class TypedRelation(OpenRecord):
    at: KeyPath = ()
    """The way to a check or an assumption, in the form."""
    caret: tuple[int, int] | None = None
    """Or a line and a column of the text."""


class Ticket(BaseModel):
    ticket: str


@dataclass
class _Trial:
    question: Question
    trusted: list[str]
    """What the question takes for granted, although kb has not certified it."""
    html: str = ""


class Trials:
    def __init__(self, decider: Decider) -> None:
        self.decider = decider
        self._trials: dict[str, _Trial] = {}
        self._changing = threading.Lock()

    def read(self, project: Project, typed: TypedRelation) -> dict[str, str | None]:
        """`html` is empty if there is no relation there, and `ticket` is None if it can have no verdict."""
        try:
            html, trial = _read(project, typed)
        except (FormError, RenameRefused) as error:
            html, trial = views.waiting(str(error)), None
        if trial is None:
            return {"html": html, "ticket": None}
        ticket = digest(trial.question, trial.trusted)
        with self._changing:
            self._trials[ticket] = self._trials.pop(ticket, trial)
            if len(self._trials) > _MOST:
                del self._trials[next(iter(self._trials))]
        return {"html": html, "ticket": ticket}

    def decide(self, asked: Ticket) -> dict[str, str]:
        if (trial := self._trials.get(asked.ticket)) is None:
            raise KbError("this ticket is unknown or has lapsed; ask for the relation again")
        if not trial.html:
            verdict = self.decider(trial.question)
            trial.html = views.trial(verdict | {"word": _word(verdict["word"], trial)}, trial.trusted)
        return {"html": trial.html}


def _word(word: str, trial: _Trial) -> str:
    if word in ("broken", "failed"):
        return "undecided" if word == "broken" else word
    if trial.trusted:
        return "conditional"
    return word if trial.question["goal"] == "hold" else "counterexample"


def _read(project: Project, typed: TypedRelation) -> tuple[str, _Trial | None]:
    text, path = typed.written(project).text, typed.path(project)
    at = (
        paths_at(text.removeprefix("\ufeff"), [typed.caret], typed.fields(project))[0]
        if typed.caret
        else typed.at
    )
    if not (source := _source(text, at)):
        return "", None
    draft = project.with_changes({path: _with_words(text)})
    file = draft.files[path]
    if not file.whole:
        causes = (problem.message for problem in file.problems if problem.severity == "error")
        return views.waiting(next(causes, "the record cannot be read")), None
    report, fault, trial = draft.report, "", None
    if found := faults(source, report.scope(file.id), relation=True):
        fault = found[0].message
    elif at[0] != "assumptions":
        statement = report.statements[join(file.id, str(at[1]))]
        check = statement.checks[int(at[3])]
        if check.question and check.runnable:
            trial = _Trial(check.question, _trusted(report, statement, check))
        else:
            fault = check.message
    return views.relation(report, file.id, source, fault), trial


def _source(text: str, at: KeyPath) -> str:
    """The relation of the check that a path leads into, or the condition that it leads to."""
    try:
        match at:
            case ("assumptions", str(name), "condition"):
                source = read_long(text.encode())["assumptions"][name]["condition"]
            case (str(group), str(name), "checks", int(number), *_) if group in STATEMENT_GROUPS:
                source = read_long(text.encode())[group][name]["checks"][number]["holds"]
            case _:
                return ""
    except (KbError, LookupError, TypeError):
        return ""
    is_silent = at[0] == "assumptions" and str(source).strip().capitalize() == SILENT
    return source if isinstance(source, str) and not is_silent else ""


def _with_words(text: str) -> bytes:
    """A relation may be typed before the words that a record must have."""
    long: dict[str, Any] = {"title": "…"} | read_long(text.encode())
    for entries in (long.get(group) for group in STATEMENT_GROUPS):
        for entry in entries.values() if isinstance(entries, dict) else ():
            if isinstance(entry, dict):
                entry.setdefault("text", "…")
    return edited(text.encode(), long)


def _trusted(report: Report, statement: StatementReport, check: CheckReport) -> list[str]:
    def named(address: str) -> str:
        return relative(address, statement.record)

    implications = [
        f"that {named(each.address)} implies {named(weaker)}"
        for each in report.implications_behind([statement])
        for weaker, implied in each.pairs
        if implied.outcome == "pending"
    ]
    return [*map(named, check.uncertified), *implications]
