"""The pieces of HTML that the server sends. Templates escape everything that a user wrote."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from kb.edit.changes import Preview, StatusChange
from kb.model.status import VERIFICATIONS, tone
from kb.old_wordings import OldWordings
from kb.project import Project
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport
from kb.reasoning.worklist import hidden_assumptions
from kb.site.catalogue import Catalogue
from kb.site.environment import environment
from kb.site.prose import Prose
from kb.site.urls import ROOT

_MOST = 50
"""How long a list of statements or statuses may be."""
_LOADER = PackageLoader("kb.server")
_PLAIN = Environment(loader=_LOADER, autoescape=True, undefined=StrictUndefined)


def render(template: str, **values: Any) -> str:
    return _PLAIN.get_template(f"{template}.html").render(values)


def typeset(report: Report, record_id: str) -> str | None:
    """A draft as its reader will see it. None if it cannot be read."""
    if record_id not in report.records:
        return None
    return _as_on_the_site(report, "preview", r=report.records[record_id], hidden=hidden_assumptions)


def review(planned: Preview, warnings: Sequence[str] = (), *, with_statuses: bool = True) -> str:
    """The diff, under the statuses that it changes."""
    statuses = sorted(planned.statuses, key=_is_routine) if with_statuses else None
    diff = planned.diff.split("\n")[:-1]
    values = {"changes": statuses, "diff": diff, "files": list(planned.changes), "warnings": warnings}
    return _as_on_the_site(planned.after.report, "review", None, **values)


def _is_routine(change: StatusChange) -> bool:
    return change.after not in ("stale", "suspect", "undermined", "out", "yes")


def confirmation(project: Project, statements: list[StatementReport]) -> str:
    old = OldWordings(project, statements)
    return _as_on_the_site(project.report, "confirmation", old, statements=statements)


def verdicts(report: Report, statements: Iterable[StatementReport], *, stopped: bool) -> tuple[str, str]:
    """A summary in words, and each statement's verdict with the worst first."""
    checked = sorted((s for s in statements if s.checks), key=lambda s: VERIFICATIONS.index(s.verification))
    counts = Counter(statement.verification for statement in checked)
    summary = ", ".join(f"{count} {word}" for word, count in counts.items()) or "there are no checks"
    html = _as_on_the_site(report, "verdicts", statements=checked)
    return f"{'Stopped' if stopped else 'Finished'}: {summary}", html


def relation(report: Report, record_id: str, source: str, fault: str) -> str:
    return _as_on_the_site(report, "relation", id=record_id, source=source, fault=fault)


def trial(verdict: Mapping[str, Any], trusted: Sequence[str]) -> str:
    return render("trial", tone_of=tone, trusted=trusted, **verdict)


def waiting(cause: str) -> str:
    return Markup('<p class="kbe-hint">It will be read once this is mended: {}</p>').format(cause)


def refusal(cause: object) -> str:
    return Markup('<p class="kbe-problem">{}</p>').format(cause)


def _as_on_the_site(report: Report, template: str, old: OldWordings | None = None, **values: Any) -> str:
    """With the site's own typesetting and badges, so that the editor never shows more green than it does."""
    site = environment(Prose(report), Catalogue(report), old)
    site.loader = ChoiceLoader([_LOADER, site.loader or _LOADER])
    html = site.get_template(f"{template}.html").render(values, most=_MOST)
    return html.replace(f'="{ROOT}', '="/')
