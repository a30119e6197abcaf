"""Gives a worker that shares no folder with us its own copy of the project."""

from pathlib import Path
from typing import Any

from kb.store.checkcode import read_check_files


def send_project(gateway: Any, root: Path) -> None:
    from kb.project import load

    files = read_check_files(root) | {path: file.content for path, file in load(root).files.items()}
    for name in ("pyproject.toml", "pytest.ini"):
        if (root / name).is_file():
            files[name] = (root / name).read_bytes()
    channel = gateway.remote_exec(_unpack)
    channel.send((files, str(root)))
    channel.waitclose()


def _unpack(channel):  # type: ignore[no-untyped-def]  # execnet sends this function's source alone
    import atexit
    import os
    import pathlib
    import shutil
    import tempfile

    root = pathlib.Path(tempfile.mkdtemp(prefix="kb-", dir=".")).resolve()
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    # A worker on this machine can still import from the project's own folder.
    files, os.environ["KB_COPY_OF"] = channel.receive()
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)
    os.chdir(root)
