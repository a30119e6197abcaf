"""A proof-tracking knowledge base with executable checks. This module is the whole public API.

Names load on first use: pytest imports this package in every run on the machine.
PYTEST_DONT_REWRITE
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kb import expect
    from kb.model.problems import KbError, Problem
    from kb.project import Project, load
    from kb.reasoning.report import Report
    from kb.runner.ledger import formula

__all__ = ["KbError", "Problem", "Project", "Report", "expect", "formula", "load"]

_HOMES = {
    "KbError": "kb.model.problems",
    "Problem": "kb.model.problems",
    "Project": "kb.project",
    "Report": "kb.reasoning.report",
    "formula": "kb.runner.ledger",
    "load": "kb.project",
}


def __getattr__(name: str) -> object:
    if name == "expect":
        return import_module("kb.expect")
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module 'kb' has no attribute {name!r}")
