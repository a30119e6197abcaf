"""`kb init`: copies the starter project."""

from pathlib import Path
from typing import NamedTuple

from kb.model.problems import KbError

STARTER = Path(__file__).parents[1] / "starter"


class Started(NamedTuple):
    written: list[str]
    kept: list[str]
    """Files that were there already."""


def start(folder: Path) -> Started:
    """Nothing is overwritten, and no example joins records or checks that are there already."""
    started = Started([], [])
    in_use = any(next((folder / name).rglob("*.*"), None) for name in ("records", "checks"))
    try:
        (folder / "records").mkdir(parents=True, exist_ok=True)
        for source in sorted(STARTER.rglob("*.*")):
            name = source.relative_to(STARTER).as_posix()
            if "__pycache__" in name or (in_use and "/" in name and not (folder / name).exists()):
                continue
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            try:
                with (folder / name).open("xb") as stream:
                    stream.write(source.read_bytes())
            except FileExistsError:
                started.kept.append(name)
            else:
                started.written.append(name)
    except OSError as error:
        raise KbError(f"cannot write {error.filename}: {error.strerror}") from None
    return started
