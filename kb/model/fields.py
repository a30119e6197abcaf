"""Which fields of a record are prose."""

from collections.abc import Iterator

from kb.model.problems import KeyPath
from kb.model.records import Record


def prose_fields(record: Record) -> Iterator[tuple[KeyPath, str]]:
    """Each field that is shown as Markdown with TeX, with its path. Some may be empty."""
    yield ("title",), record.title
    yield ("summary",), record.summary
    for heading, text in record.sections.items():
        yield ("sections", heading), text
    for name, assumption in record.assumptions.items():
        yield ("assumptions", name, "text"), assumption.text
        yield ("assumptions", name, "untestable"), assumption.untestable
    for name, formula in record.formulas.items():
        yield ("formulas", name, "loose"), formula.loose
    for group, name, statement in record.statements():
        yield (group, name, "text"), statement.text
        for key in ("title", "withdrawn", "untestable"):
            if text := getattr(statement, key):
                yield (group, name, key), text
        for number, route in enumerate(statement.support):
            yield (group, name, "support", number, "text"), route.text
        for number, check in enumerate(statement.checks):
            yield (group, name, "checks", number, "scope"), check.scope
    for name, bearing in record.bearings.items():
        yield ("bearings", name, "text"), bearing.text
    for name, condition in record.promote_when.items():
        yield ("promote_when", name, "text"), condition.text
    for number, revision in enumerate(record.history):
        yield ("history", number, "note"), revision.note
