"""Carries to a process what its forks, such as a pool's workers, have touched."""

import json
import os
import tempfile


class Forks:
    def __init__(self) -> None:
        self._parent = os.getpid()
        self._file = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115 - `close` ends it
        self._read = 0

    def tell(self, *words: str) -> None:
        """Does nothing in the parent."""
        if os.getpid() != self._parent:
            self._file.write(json.dumps(words).encode() + b"\n")

    def told(self) -> list[list[str]]:
        """Since it was last asked."""
        if not (size := os.fstat(self._file.fileno()).st_size - self._read):
            return []
        # The forks share the file's position.
        lines = os.pread(self._file.fileno(), size, self._read).rpartition(b"\n")[0]
        self._read += len(lines) + bool(lines)
        return [json.loads(line) for line in lines.splitlines()]

    def close(self) -> None:
        self._file.close()
