"""Finds a project's root and reads `[tool.kb]`."""

import re
import tomllib
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from kb.model.problems import KbError, nearest
from kb.model.records import FORMAT
from kb.model.spellings import Definitions
from kb.model.status import STATUSES
from kb.notation.conventions import declared
from kb.store.conflicts import ADVICE, first_marker


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: int = FORMAT
    timeout: float = Field(default=60, gt=0, le=1e6)
    """Seconds that one check may take."""
    kinds: dict[str, tuple[str, ...]] = {}
    """The statuses of further kinds of record; the first is the default."""
    macros: Definitions = ()
    """For the TeX of every record."""
    lean: str = Field(default="", pattern=r"^[^\x00]*$")
    """The folder of the Lake project, from the root."""
    lean_timeout: float = Field(default=3600, gt=0, le=1e6)
    """Seconds that its build may take."""

    def statuses(self) -> dict[str, tuple[str, ...]]:
        extra = {kind.upper(): tuple(map(str.lower, values)) for kind, values in self.kinds.items() if values}
        return extra | STATUSES


def find_root(start: Path) -> Path:
    start = start.resolve()
    for folder in (start, *start.parents) if start.exists() else ():
        if (folder / "records").is_dir():
            return folder
    raise KbError(f"no records/ folder in {start} or above it; start a project with `kb init`")


def read_settings(root: Path) -> Settings:
    file = root / "pyproject.toml"
    if not file.is_file():
        return Settings()
    try:
        text = file.read_text(encoding="utf-8-sig")
        if marked := first_marker(text):
            raise KbError(f"pyproject.toml:{marked}: {ADVICE}")
        settings = Settings.model_validate(tomllib.loads(text).get("tool", {}).get("kb", {}))
    except ValidationError as error:
        fault = error.errors()[0]
        key = str(fault["loc"][0]) if fault["loc"] else "kb"
        unknown = fault["type"] == "extra_forbidden"
        cause = "unknown key" + nearest(key, Settings.model_fields) if unknown else fault["msg"]
        raise KbError(f"pyproject.toml:{_line_of(key, text)}: [tool.kb] {key}: {cause}") from None
    except RecursionError:
        raise KbError("pyproject.toml: nested too deeply to read") from None
    except (OSError, ValueError) as error:
        raise KbError(f"pyproject.toml: {error}") from None
    if settings.format != FORMAT:
        raise KbError(
            f"pyproject.toml:{_line_of('format', text)}: the project is in format {settings.format}, "
            f"and this kb reads format {FORMAT}; upgrade kb"
        )
    if cause := declared(settings.macros)[1]:
        raise KbError(f"pyproject.toml:{_line_of('macros', text)}: [tool.kb] macros: {cause}")
    return settings


def _line_of(key: str, text: str) -> int:
    """tomllib keeps no positions."""
    match = re.compile(rf"\b{re.escape(key)}\b").search(text, max(text.find("tool.kb"), 0))
    return text.count("\n", 0, match.start()) + 1 if match else 1
