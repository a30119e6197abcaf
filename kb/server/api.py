"""What a page may ask of the server. Each call takes one JSON object and gives one."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

from kb.edit import corrections, operations
from kb.edit.changes import Changes
from kb.edit.confirmation import confirm
from kb.edit.templates import write_schema
from kb.model.digests import digest
from kb.model.problems import KbError
from kb.project import Project
from kb.reasoning.report import Report
from kb.server import drafts, views
from kb.server.completions import completions
from kb.server.decider import Decider
from kb.server.drafts import OpenRecord
from kb.server.runs import Runner
from kb.server.trials import Ticket, Trials, TypedRelation
from kb.server.workspace import Workspace

Answer = dict[str, Any]


class SearchQuery(BaseModel):
    groups: list[str]
    words: str = ""
    within: str = ""


class Creation(BaseModel):
    kind: str
    title: str


class Act(BaseModel):
    address: str = ""
    seen: str | None = None
    """None asks what would happen. Sending back the answer's `seen` agrees to that, and to nothing else."""

    def insist_on(self, now: str) -> None:
        if self.seen != now:
            raise KbError("the record has changed since you looked; cancel, and look again", status=1)


class Application(Act):
    only: list[int] | None = None
    """The numbers of the occurrences to change. None is all of them."""


class Api:
    def __init__(self, workspace: Workspace, runner: Runner, decider: Decider) -> None:
        self.workspace, self.runner = workspace, runner
        trials = Trials(decider)
        self.calls: dict[str, tuple[type[BaseModel], Callable[[Any], Answer]]] = {
            "open": (OpenRecord, lambda draft: drafts.opened(workspace.project, draft)),
            "convert": (OpenRecord, lambda draft: drafts.converted(workspace.project, draft)),
            "preview": (OpenRecord, lambda draft: drafts.previewed(workspace.project, draft)),
            "relation": (TypedRelation, lambda typed: trials.read(workspace.project, typed)),
            "decide": (Ticket, trials.decide),
            "complete": (SearchQuery, self.complete),
            "save": (OpenRecord, self.save),
            "new": (Creation, self.new),
            "promote": (Act, lambda act: self._operate(operations.promote, act)),
            "apply": (Application, self.apply),
            "occurrences": (Act, self.occurrences),
            "confirm": (Act, self.confirm),
            "verify": (Act, lambda act: {"run": runner.start(act.address)}),
            "stop": (Act, self.stop),
        }

    def complete(self, search: SearchQuery) -> Answer:
        return {"options": completions(self.workspace.project, search.groups, search.words, search.within)}

    def save(self, draft: OpenRecord) -> Answer:
        return {"written": list(self.workspace.commit(lambda project: drafts.plan(project, draft)).changes)}

    def new(self, creation: Creation) -> Answer:
        answer = {}

        def plan(project: Project) -> Changes:
            answer["id"], changes = operations.new(project, creation.kind, creation.title)
            return changes

        self.workspace.commit(plan)
        write_schema(self.workspace.root)
        return answer

    def apply(self, act: Application) -> Answer:
        return self._operate(lambda project, address: operations.apply(project, address, act.only), act)

    def occurrences(self, act: Act) -> Answer:
        places = corrections.places(self.workspace.reload().report, act.address)
        return {"occurrences": [place.as_json() for place in places]}

    def confirm(self, act: Act) -> Answer:
        project = self.workspace.reload()
        changed = [s for s in project.report.select([act.address]) if s.changed or s.suspect]
        if not changed:
            raise KbError(f"{act.address} has not changed since it was confirmed", status=1)
        addresses = [statement.address for statement in changed]

        def summed(report: Report) -> str:
            return digest([report.agreements.current(s.address) for s in report.select(addresses)])

        if act.seen is None:
            return {"html": views.confirmation(project, changed), "seen": summed(project.report)}
        confirmed = confirm(project.root, addresses, lambda report: act.insist_on(summed(report)))
        self.workspace.reload()
        return {"confirmed": confirmed}

    def stop(self, _: Act) -> Answer:
        self.runner.stop.set()
        return {}

    def _operate(self, operation: Callable[[Project, str], Changes], act: Act) -> Answer:
        def summed(changes: Changes) -> str:
            return digest({path: (content or b"").hex() for path, content in changes.items()})

        def agreed(project: Project) -> Changes:
            changes = operation(project, act.address)
            act.insist_on(summed(changes))
            return changes

        if act.seen is not None:
            return {"written": list(self.workspace.commit(agreed).changes)}
        planned = self.workspace.commit(lambda project: operation(project, act.address), dry_run=True)
        return {"html": views.review(planned), "seen": summed(planned.changes)}
