"""All that a `Report` is computed from."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from kb.model.lock import LockLines
from kb.model.records import Record
from kb.model.results import CodeFile, Results, Surroundings
from kb.notation.spans import Mention


@dataclass(frozen=True)
class Facts:
    records: Mapping[str, Record]
    statuses: Mapping[str, tuple[str, ...]]
    results: Results = field(default_factory=lambda: Results(checks={}, mutations={}))
    code: Mapping[str, CodeFile] = field(default_factory=dict)
    lock: LockLines = field(default_factory=dict)
    mentions: Mapping[str, Sequence[Mention]] = field(default_factory=dict)
    unloaded: Collection[str] = ()
    macros: tuple[str, ...] = ()
    """The project's definitions."""
    engine: str = ""
    """The digest of the code that decides relations. What another version decided does not count."""
    surroundings: Surroundings = field(default_factory=Surroundings)
