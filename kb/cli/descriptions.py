"""Records, statements and checks in a terminal."""

from collections.abc import Iterable, Mapping
from textwrap import indent, shorten

from kb.cli.terminal import Styled, badge, say, styled
from kb.model.address import join, name_of, natural, record_of
from kb.model.digests import unwrapped
from kb.model.roles import SUBJECTS
from kb.model.status import GREEN
from kb.notation.layout import Piece
from kb.notation.placement import in_prose, source_piece
from kb.old_wordings import OldWordings, Passage
from kb.project import Project
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.implications import Implying
from kb.reasoning.records import RecordReport
from kb.reasoning.report import Report
from kb.reasoning.routes import ResolvedRoute
from kb.reasoning.statements import StatementReport

_MOST_SAMPLES = 10


def wording(report: Report, text: str, within: str) -> str:
    """Prose on one line, with each `\\formula` written out."""

    def written(name: str) -> Piece | None:
        source = report.formula_source(report.resolve(name, within) or "")
        return source_piece(source) if source else None

    return unwrapped(in_prose(text, written))


def headline(report: Report, address: str, width: int = 70) -> str:
    """A few words for any address."""
    if address not in report.groups:
        return "(not found)"
    entry = report.entry(address)
    words = getattr(entry, "title", "") or getattr(entry, "text", "") or getattr(entry, "condition", "")
    return shorten(wording(report, words, record_of(address)), width, placeholder=" …")


def heading(words: str) -> None:
    say()
    say(styled(words, bold=True))


def print_addresses(report: Report, title: str, addresses: Iterable[str]) -> None:
    if listed := sorted(addresses, key=natural):
        heading(title)
        for address in listed:
            say(f"  {address}  ", styled(headline(report, address), dim=True))


def verdict(report: Report, statement: StatementReport, width: int = 0) -> Styled:
    """Its verification, which is green only while nothing casts doubt on it."""
    is_dimmed = statement.verification in GREEN and bool(report.marks(statement.address))
    return badge(statement.verification, width, inked=not is_dimmed)


def marks(report: Report, statement: StatementReport) -> list[str]:
    """The badges that follow its two statuses."""
    found = report.marks(statement.address)
    badges = [*[badge("certified", inked=not found)] * statement.certified, *map(badge, found)]
    return [piece for each in badges for piece in ("  ", each)]


def passage_words(passage: Passage) -> str:
    text = wording(passage.report, passage.text, record_of(passage.address))
    formal = unwrapped(passage.condition) or passage.facts
    return f"{text} ({formal})".strip() if formal else text


def print_suspects(project: Project, statement: StatementReport) -> None:
    if not statement.suspect:
        return
    old = OldWordings(project, [statement])
    heading("Premises that have changed since its route was accepted")
    for premise in statement.suspect:
        say(f"  {premise}")
        for rewording in old.of(statement.address, premise):
            for verb, passage in zip(("said", "says"), rewording, strict=True):
                if passage:
                    say(f"    {name_of(passage.address)} {verb}: ", passage_words(passage))
    say("  if its argument still holds: ", styled(f"kb confirm {statement.address}", "cyan"))


def print_statement_row(report: Report, statement: StatementReport, width: int) -> None:
    statuses = (badge(statement.standing, 10), " ", verdict(report, statement, 9))
    say(
        f"  {statement.name:<{width}}  ",
        *statuses,
        f"  {headline(report, statement.address)}",
        *marks(report, statement),
    )
    for part in report.parts_to_mention(statement.address):
        say(styled(f"  {'':<{width}}  its part {part.address} is {part.verification}", dim=True))


def route_line(route: ResolvedRoute) -> str:
    pieces = [", ".join(filter(None, (f"by {route.by}", *route.cites, route.at)))]
    pieces += [f"assuming {', '.join(sorted(route.assumes))}"] if route.assumes else []
    pieces += [f"discharging {', '.join(sorted(route.discharges))}"] if route.discharges else []
    pieces += ["its premises were inferred from its references"] if route.inferred else []
    return "; ".join(pieces)


def print_evidence(check: CheckReport, margin: str) -> None:
    """Its message, and both sides of a failed comparison that the message does not already give."""
    for text in filter(None, (check.bare_message, *(f"note: {note}" for note in check.notes))):
        say(indent(text, margin))
    for result in check.results.values() if check.outcome == "failed" else ():
        for item in result["evidence"][-1:]:
            if not item["holds"] and not (item["left"] in check.message and item["right"] in check.message):
                say(f"{margin}left:  {item['left']}\n{margin}right: {item['right']}")


def print_samples(check: CheckReport, margin: str) -> None:
    """A sample that passed may show less than the statement says."""
    results = check.results.values() if check.outcome == "passed" else ()
    found = [item for result in results for item in result["evidence"] if item["method"] == "statistical"]
    for item in found[:_MOST_SAMPLES]:
        sides = f"{item['left']} {item['relation']} {item['right']}"
        say(margin + ": ".join(filter(None, (item.get("label"), sides, item.get("detail")))))
    if found[_MOST_SAMPLES:]:
        say(f"{margin}and {len(found) - _MOST_SAMPLES:,} more")


def print_declaration(check: CheckReport, margin: str) -> None:
    if check.lean_statement:
        say(indent(check.lean_statement, margin))


def print_steps(check: CheckReport, margin: str) -> None:
    """Each line with its mark, and the message of one that is at fault unless the check's own has it."""
    steps = check.steps
    for number, step in enumerate(steps, 1):
        label = f"line {number:<{len(str(len(steps)))}}"
        mark = badge("certified" if step.certified else step.outcome, 9)
        say(margin, mark, f" {label}  {unwrapped(step.relation)}")
        if step.outcome != "passed" and step.message not in check.message:
            say(indent(step.message, margin + "    "))


def _derivation_lines(check: CheckReport) -> list[str]:
    def values(named: Mapping[str, str]) -> str:
        return ", ".join(f"{name} = {unwrapped(value)}" for name, value in named.items())

    written = check.check
    lines = [f"where {values(written.where)}"] if written.where else []
    for given in written.given:
        lines.append(f"given {given.statement}" + (f", with {values(given.with_)}" if given.with_ else ""))
    return lines + [f"by induction on {written.induction}"] * bool(written.induction)


def print_statement(report: Report, statement: StatementReport) -> None:
    source, address = statement.statement, statement.address
    facts = ", ".join(filter(None, (source.strength, statement.kind, source.at)))
    say(
        styled(address, bold=True),
        f"  {source.title}  " if source.title else "  ",
        styled(f"({facts})", dim=True),
    )
    say(wording(report, source.text, statement.record))
    say()
    say(badge(statement.standing), "  ", verdict(report, statement), *marks(report, statement))
    say(report.trust(address))
    for label, reason in (("Withdrawn", source.withdrawn), ("Untestable", source.untestable)):
        if reason:
            say(f"{label}: {unwrapped(reason)}")
    if source.states:
        heading(
            "States"
            if statement.standing == "supported"
            else "States, to no effect while it is not supported"
        )
        for item in report.deductions.stated[address]:
            say(f"  {item}")
    title = (
        "Assumptions that every recorded route uses" if statement.standing == "supported" else "Assumptions"
    )
    print_addresses(report, title, statement.needs)
    print_addresses(report, "Assumptions that only some routes use", report.sometimes_needs(address))
    if statement.routes:
        heading("Routes (each one suffices)")
    for number, route in enumerate(statement.routes, 1):
        say(f"  {number}. {route_line(route)}", f"; uses {', '.join(route.uses)}" if route.uses else "")
    if statement.checks:
        heading("Checks")
    for check in statement.checks:
        roles = [
            check.method or "",
            "certified" * check.certified,
            f"without {check.without}" if check.without else "",
        ]
        roles += ["refutes" * check.check.refutes, "declared complete" * check.check.complete]
        notes = ", ".join(filter(None, roles))
        say(
            "  ",
            badge(check.outcome, 7),
            f" {check.check.subject}  ",
            styled(notes, dim=True),
        )
        if check.check.scope:
            say(f"    scope: {wording(report, check.check.scope, statement.record)}")
        for line in _derivation_lines(check):
            say(f"    {line}")
        print_declaration(check, "    ")
        print_evidence(check, "    ")
        print_samples(check, "    ")
        print_steps(check, "    ")
    print_addresses(report, "Used by", report.users(address))


def print_implications(implying: Implying, *, faults_only: bool = False) -> None:
    for weaker, check in implying.pairs:
        if not faults_only or check.outcome in ("failed", "broken"):
            word = "certified" if check.certified else check.outcome
            say(badge(word), f"  {implying.address} implies {weaker}: {check.message}")


def print_record(report: Report, record: RecordReport) -> None:
    say(styled(record.id, bold=True), f"  {record.record.title}  ", styled(record.status, dim=True))
    if record.record.summary:
        say(wording(report, record.record.summary, record.id))
    width = max((len(statement.name) for statement in record.statements), default=0)
    for group in ("claims", "results", "definitions"):
        if statements := [statement for statement in record.statements if statement.group == group]:
            heading(group.capitalize())
            for statement in statements:
                print_statement_row(report, statement, width)
    for group in ("assumptions", *SUBJECTS):
        print_addresses(
            report, group.capitalize(), (join(record.id, n) for n in getattr(record.record, group))
        )
    if record.links or record.links_in or record.bearings or record.bearings_in:
        heading("Links and bearings")
    for link in (*record.links, *record.links_in):
        verb = "draws on" if link.relation == "source" else link.relation
        say(f"  {link.origin} {verb} {link.target}")
    for bearing in (*record.bearings, *record.bearings_in):
        state = f" ({bearing.correction})" if bearing.correction else ""
        say(f"  {bearing.address} {bearing.bearing.relation} {bearing.target}{state}")
    if record.conditions:
        heading(f"Promotion: {record.met} of {len(record.conditions)} conditions met")
    for condition in record.conditions:
        say("  ", badge("met" if condition.met else "unmet", 5), f" {condition.address}: {condition.reason}")
