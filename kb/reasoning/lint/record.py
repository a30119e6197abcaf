"""The faults that one record shows by itself, and what its prose refers to."""

from collections.abc import Iterator, Mapping, Sequence

from kb.model.address import kind_of
from kb.model.problems import Finding, nearest
from kb.model.records import Record
from kb.model.roles import NAMED_GROUPS
from kb.model.shapes import Filled
from kb.model.spellings import fold_word
from kb.notation.spans import MENTION, Mention, shown_formulas, without_code
from kb.reasoning.lint.formulas import ROLES, formula_findings
from kb.reasoning.lint.tex import tex_findings


def inspect(
    record_id: str,
    record: Record,
    keys: Sequence[Filled],
    statuses: Mapping[str, tuple[str, ...]],
    macros: tuple[str, ...],
) -> tuple[list[Finding], list[Mention]]:
    findings = [
        *_status(record_id, record, statuses),
        *_names(record_id, record),
        *tex_findings(record_id, keys, macros),
    ]
    mentions: list[Mention] = []
    for path, role, text in keys:
        if role.kind == "prose":
            if "-" in text:
                mentions += [(path, found, False) for found in MENTION.findall(without_code(text))]
            if "\\formula" in text:
                mentions += [(path, name, True) for name in shown_formulas(text)]
    # What `from` brings is known only in the project, which lints such a record's formulas.
    has_formulas = any(role.kind in ROLES for _, role, _ in keys)
    if has_formulas and not any(formula.from_ for formula in record.formulas.values()):
        findings += formula_findings(record_id, keys, record.scope())
    return findings, mentions


def _status(record_id: str, record: Record, statuses: Mapping[str, tuple[str, ...]]) -> Iterator[Finding]:
    kind = kind_of(record_id)
    if record.status and (allowed := statuses.get(kind)) and fold_word(record.status) not in allowed:
        message = f"the status of a {kind} is one of {', '.join(allowed)}, not '{record.status}'"
        yield Finding(record_id, ("status",), "error", "bad-value", message + nearest(record.status, allowed))


def _names(record_id: str, record: Record) -> Iterator[Finding]:
    seen: dict[str, str] = {}
    for group in NAMED_GROUPS:
        for name in getattr(record, group):
            if seen.setdefault(name, group) != group:
                message = f"the name '{name}' is used under both '{seen[name]}' and '{group}'; rename one"
                yield Finding(record_id, (group, name), "error", "duplicate-name", message)
