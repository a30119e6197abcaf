"""Which records read otherwise on the site than at the last build, in their own files or through others."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from pydantic import BaseModel

from kb.model.address import record_of
from kb.model.digests import digest_bytes
from kb.project import Project
from kb.reasoning.flow import reachable
from kb.reasoning.records import RecordReport
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport
from kb.site.catalogue import Catalogue
from kb.store.cache import installation

_DATA = StatementReport._fields.index("shelf")
"""The fields from there on lead back to the whole project."""


class Signature(NamedTuple):
    own: str
    """Of its file, of what other records say of it, and of its statements that nothing rests on."""
    statuses: str
    """Of all that is concluded about those of its statements that others rest on, and show some of."""
    shape: str
    """Of what the impact of its statements' premises depends on."""


def digest_of(*parts: object) -> str:
    """Of anything that a `Report` holds."""
    return digest_bytes(_encode(parts).encode())


def _plain(value: object) -> object:
    return value.model_dump(mode="json") if isinstance(value, BaseModel) else sorted(value)  # type: ignore[call-overload]


_encode = json.JSONEncoder(default=_plain, check_circular=False, separators=(",", ":")).encode


def setting(project: Project) -> str:
    """Of what any page may depend on, and seldom changes."""
    report = project.report
    return digest_of(
        installation(),
        project.settings.model_dump_json(),
        {
            key: (o.formerly, o.arrivals)
            for key, o in report.shelf.outlines.items()
            if o.formerly or o.arrivals
        },
        {assumption: weaker for assumption, weaker in report.assumptions.items() if weaker},
        report.implications,
    )


def signatures(project: Project, catalogue: Catalogue) -> dict[str, Signature]:
    report, deductions = project.report, project.report.deductions
    field = dict.fromkeys(
        deductions.records, digest_of(deductions.properties, deductions.objects, list(deductions.stated))
    )
    more: dict[str, list[Any]] = {}
    for address in report.assumptions:
        dropping = [(s.address, check) for s, check in report.counterexamples.get(address, ())]
        more.setdefault(record_of(address), []).append((report.users(address), dropping))
    for formula in project.results["mutations"]:
        more.setdefault(record_of(formula), []).append(formula in report.groups and report.mutation(formula))
    for loose, precise in catalogue.sharpened_by.items():
        more.setdefault(record_of(loose), []).append((loose, [s.address for s in precise]))

    parts = {part for each in report.references.get("parts", {}).values() for part in each}

    def signature(record: RecordReport) -> Signature:
        statuses, others, shape = list[object](), list[object](), []
        for s in record.statements:
            users = report.users(s.address)
            required = [c.address for c in report.required_by.get(s.address, ())]
            concluded = s[:_DATA], report.implications and report.left_out(s.address), required
            (statuses if users or s.address in parts else others).append(concluded)
            if users or _above(report, s.address):
                routes = [(route.by, route.uses, route.assumes, route.discharges) for route in s.routes]
                judged = s.needs, s.standing, s.verification
                shape.append((s.address, s.group, s.assumes, judged, routes, users, required))
        own = digest_of(
            digest_bytes(project.by_id[record.id].content),
            [record.links, record.links_in, record.bearings, record.bearings_in],
            [(condition, condition.met or report.how_to_meet(condition)) for condition in record.conditions],
            catalogue.references(record.id),
            more.get(record.id),
            field.get(record.id),
            others,
        )
        return Signature(own, digest_of(statuses), digest_of(shape))

    return {key: signature(record) for key, record in report.records.items()}


def changed(report: Report, then: Mapping[str, Sequence[str]], now: Mapping[str, Signature]) -> set[str]:
    """Their IDs in lower case, with those of the records that are gone."""

    def differing(part: str) -> list[str]:
        place = Signature._fields.index(part)
        return [key for key in now if key not in then or then[key][place] != now[key][place]]

    def statements_of(ids: Iterable[str]) -> list[str]:
        return [s.address for key in ids for s in report.records[key].statements]

    wholes, importers = _reversed(report.references.get("parts", {})), dict[str, list[str]]()
    for source, takers in _reversed(report.references.get("from", {})).items():
        importers.setdefault(record_of(source), []).extend(map(record_of, takers))
    resting = reachable(
        statements_of(differing("statuses")), lambda a: [*report.users(a), *wholes.get(a, ())]
    )
    reshaped = statements_of(differing("shape"))
    users = [user for address in reshaped for user in report.users(address)]
    beneath = reachable([*reshaped, *users], partial(_above, report))
    found = {*reachable(differing("own"), importers.get), *map(record_of, resting), *map(record_of, beneath)}
    found |= {*differing("statuses"), *then.keys() - now.keys()}
    if not found.isdisjoint(report.deductions.records):
        found.update(report.deductions.records)
    return {key.lower() for key in found}


def _above(report: Report, address: str) -> list[str]:
    if not (s := report.statements.get(address)):
        return []
    return [*report.premises(address), *s.assumes, *(a for route in s.routes for a in route.assumes)]


def _reversed(edges: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for holder, targets in edges.items():
        for target in targets:
            found.setdefault(target, []).append(holder)
    return found
