"""Gives a worker that shares no folder with us its own copy of the project."""

from pathlib import Path
from typing import Any

from kb.store.checkcode import read_check_files


def send_project(gateway: Any, root: Path, settings_file: Path | None) -> None:
    from kb.project import load

    files = read_check_files(root) | {path: file.content for path, file in load(root).files.items()}
    if (root / "pyproject.toml").is_file():
        files["pyproject.toml"] = (root / "pyproject.toml").read_bytes()
    # pytest may have found its settings in a folder above the project.
    inner = root.relative_to(settings_file.parent if settings_file else root).as_posix()
    files = {f"{inner}/{path}": content for path, content in files.items()}
    if settings_file:
        files[settings_file.name] = settings_file.read_bytes()
    channel = gateway.remote_exec(_unpack)
    channel.send((files, inner, str(root)))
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
    files, inner, os.environ["KB_COPY_OF"] = channel.receive()
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)
    os.chdir(root / inner)
