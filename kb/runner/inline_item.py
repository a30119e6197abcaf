"""An inline `holds` check as a pytest item."""

from pathlib import Path
from typing import Any

import pytest

from kb.expect.evidence import Undecided, sheet
from kb.formulas.question import Question
from kb.relations.decision import decide


class InlineCheck(pytest.Item):
    def __init__(self, *, question: Question, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.question = question

    def runtest(self) -> None:
        __tracebackhide__ = True
        verdict = decide(self.question)
        sheet().evidence += verdict.evidence
        sheet().remark = verdict.message
        if verdict.outcome == "failed":
            pytest.fail(verdict.message, pytrace=False)
        if verdict.outcome == "broken":
            raise Undecided(verdict.message)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name
