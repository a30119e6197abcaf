"""One writer at a time, and a file that is either old or new."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kb.model.problems import KbError
from kb.store import journal


@contextmanager
def writing(root: Path) -> Iterator[None]:
    """Hold the project's write lock, across processes and threads. Read what you will change inside it."""
    from filelock import FileLock

    try:
        (root / "build").mkdir(exist_ok=True)
        with FileLock(root / "build" / "write.lock"):
            journal.finish(root)
            yield
    except OSError as error:
        raise KbError(f"cannot write {error.filename or root}: {error.strerror or error}") from None


def replace(file: Path, content: bytes) -> None:
    """Call it while `writing`. It never writes through a link, which a cloned project could aim anywhere."""
    draft = file.with_name(f".{file.name}.tmp")
    try:
        draft.unlink(missing_ok=True)
        with draft.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
