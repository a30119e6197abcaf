"""A throw-away project, driven as a user would drive it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import kb
from kb.edit.changes import commit
from kb.edit.confirmation import confirm
from kb.edit.rename import rename
from kb.runner.run import verify

REPOSITORY = Path(__file__).parents[1]


class Sandbox:
    def __init__(self, root):
        self.root = root
        (root / "records").mkdir(parents=True)

    def write(self, path, content):
        """Text is dedented; bytes are written as they are."""
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())
        return file

    def record(self, record_id, content):
        return self.write(f"records/{record_id}.yaml", content)

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def edit(self, path, old, new):
        text = self.read(path)
        assert old in text
        self.write(path, text.replace(old, new).encode())

    def copy_shipped_record(self):
        for folder in ("records", "checks"):
            shutil.copytree(REPOSITORY / folder, self.root / folder, dirs_exist_ok=True)
        shutil.copy(REPOSITORY / "kb.lock", self.root)

    def load(self):
        return kb.load(self.root)

    def statement(self, address):
        return self.load().report.statements[address]

    def run(self, module, *args, status=0):
        """Run `python -m module`. It must exit with `status` (None for any) and print no traceback."""
        command = [sys.executable, "-m", module, *map(str, args)]
        done = subprocess.run(command, cwd=self.root, capture_output=True, encoding="utf-8", timeout=600)
        assert "Traceback (most recent call last)" not in done.stderr, done.stderr
        assert status in (None, done.returncode), done.stdout + done.stderr
        return done

    def git(self, *args, status=0):
        settings = ["user.name=test", "user.email=test@example.org", "commit.gpgsign=false"]
        command = ["git", *(word for setting in settings for word in ("-c", setting)), *args]
        done = subprocess.run(command, cwd=self.root, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    def commit(self):
        self.git("add", "-A", ".")
        self.git("commit", "-m", "Work")

    def verify(self, **options):
        """`kb verify` in this process, which is quicker. Returns the statements."""
        return verify(self.load(), **options).project.report.statements

    def confirm(self, *addresses):
        return confirm(self.root, addresses)

    def rename(self, old, new):
        return commit(self.root, lambda project: rename(project, old, new))

    def kb(self, *args, status=0):
        """The command's standard output and standard error together."""
        done = self.run("kb", *args, status=status)
        return done.stdout + done.stderr

    def json(self, *args, status=0):
        return json.loads(self.run("kb", *args, "--json", status=status).stdout)
