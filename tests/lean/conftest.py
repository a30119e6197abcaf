import json

import pytest

from sandbox import Sandbox

LAKEFILE = """
name = "paper"
defaultTargets = ["Paper"]

[[lean_lib]]
name = "Paper"
srcDir = "src"
"""


class LeanBox(Sandbox):
    """A project with a Lake project in `formal/`."""

    def __init__(self, root):
        super().__init__(root)
        self.write("pyproject.toml", '[tool.kb]\nlean = "formal"\n')
        self.write("formal/lakefile.toml", LAKEFILE)
        self.module("Paper", "")

    def module(self, name, text):
        return self.write(f"formal/src/{name.replace('.', '/')}.lean", text)

    def claims(self, **checks):
        """One claim for each keyword. A bare name is a complete check."""
        claims = {
            name: {
                "text": f"Claim {name}.",
                "checks": [{"lean": check, "complete": True} if isinstance(check, str) else check],
            }
            for name, check in checks.items()
        }
        self.record("NOTE-1", json.dumps({"title": "t", "claims": claims}, ensure_ascii=False, indent=1))

    def states(self):
        return {s.name: s.verification for s in self.load().report.statements.values()}

    def check(self, name):
        return self.statement(f"NOTE-1/{name}").checks[0]


@pytest.fixture
def paper(tmp_path):
    return LeanBox(tmp_path / "project")


@pytest.fixture(scope="module")
def shared_paper(tmp_path_factory):
    """For a module whose tests all read one run of Lean."""
    return LeanBox(tmp_path_factory.mktemp("lean") / "project")


@pytest.fixture
def without_lean(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "nowhere"))
