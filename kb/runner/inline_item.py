"""An inline `holds` check as a pytest item."""

from pathlib import Path
from typing import Any

import pytest

from kb.expect.evidence import Undecided, sheet
from kb.relations.decision import decide
from kb.relations.investigation import FULL_TIME
from kb.terms.question import Question


class InlineCheck(pytest.Item):
    def __init__(self, *, question: Question, stored: Any, seconds: float | None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.question, self.stored, self.seconds = question, stored, seconds or FULL_TIME

    def runtest(self) -> None:
        __tracebackhide__ = True
        verdict = decide(self.question, stored=self.stored, seconds=self.seconds)
        sheet().evidence += verdict.evidence
        sheet().remark, sheet().certificate = verdict.message, verdict.certificate
        sheet().steps, sheet().partial = list(verdict.steps), verdict.partial
        if verdict.outcome == "failed":
            pytest.fail(verdict.message, pytrace=False)
        if verdict.outcome == "broken":
            raise Undecided(verdict.message)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name
