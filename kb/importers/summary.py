"""What an import reports."""

from dataclasses import dataclass, field

from kb.model.problems import Problem


@dataclass
class ImportSummary:
    """IDs of records, and what there is to say about the sources."""

    created: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    placeholders: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    """The paths of the copies, from the project's root."""
    problems: list[Problem] = field(default_factory=list)
