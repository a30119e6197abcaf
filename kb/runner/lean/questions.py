"""Puts names to `Judge.lean` and `Show.lean`."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from kb.model.lean import name_parts
from kb.runner.lean.build import Build
from kb.runner.lean.programs import Fault, Programs
from kb.runner.lean.workspace import Workspace

_HERE = Path(__file__).parent


class Answer(NamedTuple):
    name: str
    verdict: dict[str, Any] | None
    """As `Judge.lean` gives it. None if there is no such declaration."""
    statement: str
    known: Sequence[str]
    """The project's names, when one is missing."""
    version: str


def ask(programs: Programs, workspace: Workspace, build: Build, names: list[str]) -> Iterator[Answer]:
    """Once for all, unless their modules cannot be loaded together, as when two of them define `main`."""
    with TemporaryDirectory(prefix="kb-lean-") as scratch:
        request = _written(
            scratch,
            names=list(map(name_parts, names)),
            modules=list(build.built.items()),
            libraries=list(map(str, workspace.libraries)),
        )
        # Not under `lake env`, where a module of the project's could stand in for Lean's own.
        command = [workspace.lean, "--run", str(_HERE / "Judge.lean"), request]
        output = programs.insist(command, "asking Lean")
    try:
        # Another version of Lean may first warn about the script.
        found = json.loads(output.strip().rpartition("\n")[2])
    except ValueError:
        raise Fault("Lean gave no answer") from None
    if groups := found.get("apart"):
        for half in (False, True):
            some = [n for n, group in zip(names, groups, strict=True) if (2 * group > max(groups)) == half]
            yield from ask(programs, workspace, build, some)
        return
    build.set_aside({tuple(module): name for module, name in found["leftovers"]})
    declared = [verdict["name"] for verdict in found["verdicts"] if verdict and "name" in verdict]
    shown = dict(zip(map(tuple, declared), _show(programs, declared, found["imports"]), strict=False))
    for name, verdict in zip(names, found["verdicts"], strict=True):
        statement = shown.get(tuple((verdict or {}).get("name", ())), "")
        yield Answer(name, verdict, statement, found["known"], found["version"])


def _show(programs: Programs, names: list[Any], imports: list[Any]) -> list[str]:
    """Nothing, if the project's notation cannot be loaded. The verdicts stand without it."""
    if not names:
        return []
    with TemporaryDirectory(prefix="kb-lean-") as scratch:
        answer = Path(scratch, "answer.json")
        request = _written(scratch, names=names, imports=imports, answer=str(answer))
        programs.run(["lake", "env", "lean", "--run", str(_HERE / "Show.lean"), request])
        try:
            return list(map(str, json.loads(answer.read_bytes())))
        except (OSError, ValueError, TypeError):
            return []


def _written(folder: str, **request: object) -> str:
    file = Path(folder, "request.json")
    file.write_bytes(json.dumps(request, ensure_ascii=False).encode(errors="replace"))
    return str(file)
