"""A project's files as git has them."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path

from kb.model.address import ID
from kb.model.problems import KbError


def commit_of(root: Path, ref: str) -> str:
    if _git(root, "rev-parse", "--git-dir").returncode:
        raise KbError(f"--since needs git, and {root} is not in a git repository that git can read")
    found = _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if found.returncode:
        raise KbError(f"git knows no commit, branch or tag '{ref}'; in a shallow clone, fetch it first")
    return found.stdout.decode().strip()


def files_at(root: Path, commit: str) -> Iterator[tuple[str, bytes]]:
    """The records and `kb.lock`."""
    blobs = {}
    # Run in the project's folder, ls-tree gives paths from there.
    for row in _git(root, "ls-tree", "-rz", commit, "--", "records", "kb.lock").stdout.split(b"\0"):
        facts, _, name = row.partition(b"\t")
        path = name.decode(errors="surrogateescape")
        if path == "kb.lock" or _is_record(path):
            blobs[path] = facts.split()[2]
    for path, content in zip(blobs, _contents(root, list(blobs.values())), strict=True):
        if content is None:
            raise KbError(f"git cannot read {path} as it was at {commit}")
        yield path, content


def versions(root: Path, record_ids: Sequence[str], most: int) -> Iterator[dict[str, bytes]]:
    """These records by path, as each commit that touched one of them left them. The newest comes first."""
    patterns = [
        f":(glob,icase)records/**/{record_id}.y*ml" for record_id in record_ids if ID.fullmatch(record_id)
    ]
    log = ["log", "--no-show-signature", "--no-follow", "--full-history"]
    commits = _git(root, *log, "--format=%H", f"-n{most}", "--", *patterns).stdout.split()
    names = _git(
        root, *log, "--format=", "--name-only", "--relative", "--no-renames", "-z", "--", *patterns
    ).stdout
    paths = sorted({name for name in names.split(b"\0") if name and b"\n" not in name})
    for commit in commits:
        found = zip(paths, _contents(root, [commit + b":./" + path for path in paths]), strict=True)
        yield {os.fsdecode(path): content for path, content in found if content is not None}


def _contents(root: Path, names: Sequence[bytes]) -> Iterator[bytes | None]:
    stream = BytesIO(_git(root, "cat-file", "--batch", given=b"".join(n + b"\n" for n in names)).stdout)
    for _ in names:
        size = stream.readline().rpartition(b" ")[2].strip()
        yield stream.read(int(size) + 1)[:-1] if size.isdigit() else None


def _is_record(path: str) -> bool:
    return path.lower().endswith((".yaml", ".yml")) and "/." not in path


def _git(root: Path, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["git", *arguments], cwd=root, input=given, capture_output=True, check=False)
    except FileNotFoundError:
        raise KbError("--since needs git, which is not installed") from None
