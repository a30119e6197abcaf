"""Records the results of a pytest run that kb did not start."""

from pathlib import Path

import pytest

from kb.model.problems import KbError
from kb.project import Project, load
from kb.runner.jobs import Job, Tally
from kb.runner.listener import Listener
from kb.runner.pytest_settings import blind_spot
from kb.runner.results import job_for, record
from kb.runner.run import with_implications


def stand_by(config: pytest.Config, root: Path) -> Job:
    # Inline checks belong to no file, so they join only a run of the whole folder.
    is_whole = any((root / "checks").is_relative_to(Path(target).resolve()) for target in config.args)
    try:
        project = with_implications(load(root)) if is_whole and not config.option.collectonly else load(root)
    except KbError as error:
        raise pytest.UsageError(f"kb: {error}") from None
    statements = project.report.statements
    job = job_for(project, lambda holder, c: holder.address in statements and (is_whole or not c.question))
    tally = Tally(job, {path: file.digest for path, file in project.code.items()})
    config.pluginmanager.register(Listener(config, tally.hear), "kb-listener")
    config.pluginmanager.register(Recorder(project, tally), "kb-recorder")
    return job


class Recorder:
    def __init__(self, project: Project, tally: Tally) -> None:
        self.project, self.tally = project, tally
        self.summary = ""

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        options = session.config.option
        if not self.tally.results or options.collectonly or options.setuponly or options.setupplan:
            return
        if spot := blind_spot(session):
            self.summary = f"kb: recorded nothing, as {spot} can change a check's outcome; use `kb verify`"
            return
        self.tally.settle(self.project.root)
        try:
            record(self.project, self.tally.results)
            self.summary = f"kb: recorded {len(self.tally.results)} results; see `kb status`"
        except KbError as error:
            self.summary = f"kb: {error}"

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self.summary:
            terminalreporter.write_line(self.summary)
