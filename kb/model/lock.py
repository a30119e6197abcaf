"""What a line of `kb.lock` holds: a person's word on a statement, as digests."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

VERSION = 2
Purpose = Literal["supports", "without", "refutes"]
PURPOSES: tuple[Purpose, ...] = get_args(Purpose)


class LockLine(NamedTuple):
    parts: Mapping[str, str] = {}
    """Its fingerprint when its checks were accepted, such as `text` and `formula:ADDRESS`. Else empty."""
    checks: Mapping[Purpose, Sequence[str]] = {}
    """Those checks, by what they were for. Version 1 has none."""
    premises: Mapping[str, str] = {}
    """What each premise said when its route was accepted, by address."""
    version: int = VERSION
    dropped: Mapping[str, str] = {}
    """The same for those that were taken out after they had changed."""
    lean: Mapping[str, str] = {}
    """What each Lean check stated when it was accepted, by its mark."""

    @property
    def marks(self) -> set[str]:
        """Of its checks, whatever they were for."""
        return {mark for each in self.checks.values() for mark in each}

    def readdressed(self, new: Callable[[str], str]) -> "LockLine":
        return self._replace(
            parts={with_address(part, new): value for part, value in self.parts.items()},
            premises={new(address): value for address, value in self.premises.items()},
            dropped={new(address): value for address, value in self.dropped.items()},
        )


LockLines = Mapping[str, Sequence[LockLine]]
"""By the statement's address. A merge can leave it several, and each of them was somebody's word."""


def with_address(part: str, new: Callable[[str], str]) -> str:
    kind, colon, address = part.partition(":")
    return f"{kind}:{new(address)}" if colon else part
