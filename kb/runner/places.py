"""Tells which files and modules are the project's own."""

import os
from pathlib import Path
from typing import Any

from kb.store.inputs import Inputs

_STANDARD = f"{Path(os.__file__).parent}{os.sep}"


class Places:
    def __init__(self, root: Path) -> None:
        self._roots = [Inputs(root)]
        if original := os.environ.get("KB_COPY_OF"):
            # xdist puts pytest itself in a worker's copy.
            self._roots = [Inputs(root, "pytest", "_pytest"), Inputs(Path(original))]
        self.inputs = self._roots[0]
        self._sources: dict[str, str] = {}

    def find(self, file: str) -> tuple[Inputs, str] | None:
        """Its root and its path from there. A link keeps its own name, since it may be pointed elsewhere."""
        folder, name = os.path.split(file)
        upwards = os.pardir in file.split(os.sep)  # noqa: PTH206
        plain = os.path.abspath(Path(os.path.realpath(folder), name) if upwards else file)  # noqa: PTH100
        return self._within(plain) or self._within(os.path.realpath(file))

    def _within(self, file: str) -> tuple[Inputs, str] | None:
        for inputs in self._roots:
            if f"{file}{os.sep}".startswith(f"{inputs.root}{os.sep}"):
                path = Path(file).relative_to(inputs.root).as_posix()
                return (inputs, path) if inputs.is_tracked(path) else None
        return None

    def source(self, file: Any) -> str:
        """The path of a file of code. Empty unless it is the project's."""
        if not isinstance(file, str) or not file or file.startswith("<"):
            return ""
        if file not in self._sources:
            # Most are libraries' modules, for which finding the real path is the slow part.
            found = (
                None
                if f"{os.sep}site-packages{os.sep}" in file or file.startswith(_STANDARD)
                else self.find(file)
            )
            self._sources[file] = found[1] if found else ""
        return self._sources[file]

    def module(self, module: object) -> str:
        return self.source(namespace(module).get("__file__"))

    def holds(self, module: object) -> bool:
        """Whether it is the project's, and can be imported again, as a compiled extension cannot."""
        if namespace(module).get("__file__"):
            return self.module(module).endswith(".py")
        try:
            return any(map(self.source, namespace(module).get("__path__", ())))
        except (KeyError, TypeError):
            return False


def namespace(module: object) -> dict[str, Any]:
    """Without waking a module that loads on first use."""
    try:
        return object.__getattribute__(module, "__dict__")  # type: ignore[no-any-return]
    except AttributeError:
        return {}
