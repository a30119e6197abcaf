import shutil
from pathlib import Path

import pytest

from kb.importers.batch import import_paths

from sandbox import Sandbox


class Importer(Sandbox):
    """A project with its sources in `in/`."""

    def sample(self, name):
        (self.root / "in").mkdir(exist_ok=True)
        return shutil.copy(Path(__file__).with_name("samples") / name, self.root / "in")

    def bring(self, *paths, **options):
        return import_paths(self.root, [self.root / path for path in paths or ["in"]], **options)

    def one(self, content, name="NOTE-1.md"):
        """The record that a file gives, which must pass lint."""
        self.write(f"in/{name}", content)
        self.outcome = self.bring()
        assert self.load().problems == []
        (record_id,) = self.outcome.created
        return self.get(record_id)

    def get(self, record_id):
        return self.load().report.records[record_id].record

    def path(self, record_id):
        return self.load().by_id[record_id].path

    def snapshot(self):
        return {path: file.content for path, file in self.load().files.items()}


@pytest.fixture
def box(tmp_path):
    return Importer(tmp_path / "project")
