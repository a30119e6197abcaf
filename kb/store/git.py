"""Runs git, and only to read."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kb.model.problems import KbError
from kb.store.folders import real


def run(folder: Path, *arguments: str) -> bytes:
    """What git prints, which is nothing if it fails."""
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, input=b"", capture_output=True, check=False)
    except FileNotFoundError:
        raise KbError("--since needs git, which is not installed") from None
    return b"" if done.returncode else done.stdout


def listed(folder: Path, *arguments: str) -> list[str]:
    """What git prints with `-z`."""
    return [os.fsdecode(name) for name in run(folder, *arguments).split(b"\0") if name]


def top_of(root: Path) -> Path:
    if not (top := run(root, "rev-parse", "--show-toplevel")):
        raise KbError(f"--since needs git, and {root} is not in a git repository that git can read")
    return real(Path(os.fsdecode(top.removesuffix(b"\n"))))


def commit_of(root: Path, ref: str) -> str:
    if not (found := run(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")):
        raise KbError(f"git knows no commit, branch or tag '{ref}'; in a shallow clone, fetch it first")
    return found.decode().strip()


class Objects:
    """Reads a repository's objects, all through one process."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self._questions, self._answers = process.stdin.fileno(), process.stdout

    def read(self, name: str, kind: bytes = b"blob") -> bytes | None:
        try:
            os.write(self._questions, os.fsencode(name) + b"\n")
        except BrokenPipeError:
            return None
        head, _, size = self._answers.readline().rstrip().rpartition(b" ")
        content = self._answers.read(int(size) + 1)[:-1] if size.isdigit() else None
        return content if head.endswith(kind) else None


@contextmanager
def objects(folder: Path, *options: str) -> Iterator[Objects]:
    command = ["git", *options, "cat-file", "--batch", "--follow-symlinks"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        yield Objects(process)
