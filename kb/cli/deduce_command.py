"""`kb deduce`."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

import typer

from kb.cli.descriptions import heading, headline, marks, print_addresses, verdict
from kb.cli.terminal import AsJson, badge, finish, print_json, say, styled
from kb.model.address import record_of, relative
from kb.model.problems import KbError
from kb.model.traits import Trait
from kb.notation.plurals import counted
from kb.project import load
from kb.reasoning.deduction.attention import TOO_HARD
from kb.reasoning.deduction.deductions import Answer, Grounds
from kb.reasoning.deduction.theory import Argument
from kb.reasoning.report import Report

app = typer.Typer()

_OF_A_SEARCH = {"follows": "impossible", "counterexample": "example", "open": "open"}


@app.command()
def deduce(
    objects: Annotated[
        list[str] | None, typer.Argument(help="By address, name or title. All of them if none is named.")
    ] = None,
    premises: Annotated[
        list[str] | None,
        typer.Option("--if", metavar="PROPERTY", help="A hypothesis, as P or 'not P'. May be repeated."),
    ] = None,
    conclusions: Annotated[
        list[str] | None,
        typer.Option(
            "--then", metavar="PROPERTY", help="Ask whether this follows. Without it, seek examples."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """What the supported statements imply of each object, or whether an implication follows from them."""
    project = load()
    report, deductions = project.report, project.report.deductions
    if objects and (premises or conclusions):
        raise KbError("name objects, or ask with --if and --then, but not both")
    # A name may be missing because its record did not load.
    try:
        chosen = list(dict.fromkeys(map(deductions.find_object, objects or ()))) or deductions.objects
        question = _traits(report, premises or ()), _traits(report, conclusions or ())
    except KbError as error:
        raise KbError(str(error), status=1 if report.unloaded else 2, problems=project.errors) from None
    answer = deductions.ask(*question) if any(question) else None
    if as_json:
        found = _answer_json(report, answer, *question) if answer else _objects_json(report, chosen)
        clashes = [{"object": o or None, "statements": sorted(s)} for o, s in deductions.contradictions]
        print_json(found | {"contradictions": clashes, "complete": not deductions.gave_up})
    elif answer:
        _print_answer(report, answer, *question)
    else:
        _print_objects(report, chosen)
    if deductions.gave_up:
        say(styled("kb: ", "yellow", bold=True), TOO_HARD, err=True)
    finish(project.errors)


def _traits(report: Report, options: Iterable[str]) -> list[Trait]:
    return list(dict.fromkeys(each for option in options for each in report.deductions.find_traits(option)))


def _objects_json(report: Report, objects: Iterable[str]) -> dict[str, Any]:
    deductions = report.deductions
    return {
        "objects": {
            subject: {
                name: {"value": value} | deductions.grounds(deductions.why(subject, name).because).as_json()
                for name, value in deductions.traits(subject).items()
            }
            for subject in objects
        }
    }


def _answer_json(
    report: Report, answer: Answer, premises: Sequence[Trait], conclusions: Sequence[Trait]
) -> dict[str, Any]:
    deductions = report.deductions
    found: dict[str, Any] = {"answer": answer.answer if conclusions else _OF_A_SEARCH[answer.answer]}
    if answer.argument:
        vacuous = {"vacuous": bool(deductions.ask(premises).argument)} if conclusions else {}
        return found | deductions.grounds(answer.argument.because).as_json() | vacuous
    each = {subject: deductions.witnessed(subject, premises, conclusions) for subject in answer.objects}
    needs = sorted({assumption for grounds in each.values() for assumption in grounds.needs})
    reasons = {subject: grounds.as_json() for subject, grounds in each.items()}
    return found | ({"objects": list(each), "reasons": reasons, "needs": needs} if each else {})


def _print_objects(report: Report, objects: Sequence[str]) -> None:
    if not objects and not report.unloaded:
        say("No record has `objects`. Declare some, and say what they have under a statement's `states`.")
    for number, subject in enumerate(objects):
        say("\n" * bool(number), styled(subject, bold=True), f"  {headline(report, subject)}")
        print_traits(report, subject)


def print_traits(report: Report, subject: str) -> None:
    deductions = report.deductions
    traits = deductions.traits(subject)
    home = record_of(subject)
    words = {name: str(Trait(relative(name, home), value)) for name, value in traits.items()}
    width = max(map(len, words.values()), default=0)
    for name in traits:
        grounds = deductions.grounds(deductions.why(subject, name).because)
        say(f"  {words[name]:<{width}}  ", *_in_brief(report, grounds, home))
    if not deductions.is_sound(subject):
        say("  Nothing is deduced, as the statements contradict one another.")
    elif unknown := len(deductions.properties) - len(traits):
        say(styled(f"  {counted(unknown, 'other property', 'other properties')} open", dim=True))


def _in_brief(report: Report, grounds: Grounds, within: str = "") -> tuple[str, str]:
    deductions = report.deductions
    lists = {"by": grounds.because, "assuming": report.strongest(grounds.needs)}
    words = "; ".join(
        f"{word} {', '.join(relative(a, within) for a in each)}" for word, each in lists.items() if each
    )
    weakest = grounds.weakest or ""
    doubt = f"  ! {weakest}: {deductions.weaknesses(weakest)[0]}" if weakest in deductions.doubted else ""
    return styled(words, dim=True), styled(doubt, "yellow")


def _print_answer(
    report: Report, answer: Answer, premises: Sequence[Trait], conclusions: Sequence[Trait]
) -> None:
    deductions = report.deductions
    if answer.argument:
        if not conclusions:
            say(styled("Impossible.", bold=True), " Nothing can have all of these.")
        elif deductions.ask(premises).argument:
            say(styled("It follows,", bold=True), " but only because nothing can meet the hypotheses.")
        else:
            say(styled("It follows.", bold=True))
        _print_argument(report, answer.argument)
    elif answer.objects:
        count = counted(len(answer.objects), "counterexample" if conclusions else "example")
        say(styled("It is false: " * bool(conclusions) + f"{count}.", bold=True))
        for subject in answer.objects:
            say(f"  {subject}  ", *_in_brief(report, deductions.witnessed(subject, premises, conclusions)))
    elif not deductions.is_sound(""):
        say(styled("Open.", bold=True), " Nothing is deduced, as the statements contradict one another.")
    elif deductions.gave_up:
        say(styled("Open.", bold=True), " Chaining does not settle it, and z3 gave up.")
    elif conclusions:
        say(styled("Open.", bold=True), " It does not follow, and no object is known to be a counterexample.")
    else:
        say(styled("Open.", bold=True), " No object is known to have all of these, and nothing rules it out.")


def _print_argument(report: Report, argument: Argument) -> None:
    if argument.method == "cases":
        say("  By cases, from:")
    for statement, premises, conclusion in argument.steps:
        given = ", ".join(map(str, premises))
        words = f"{given} ⇒ {conclusion or 'a contradiction'}" if given else str(conclusion)
        say(f"  {words}  ", styled(f"by {statement}" if statement else "supposed", dim=True))
    _, needs, weakest = report.deductions.grounds(argument.because)
    print_addresses(report, "It needs", report.strongest(needs))
    if weakest:
        heading("Weakest link")
        s, faults = report.statements[weakest], ", ".join(report.deductions.weaknesses(weakest))
        say(
            f"  {weakest}  ",
            badge(s.standing),
            " ",
            verdict(report, s),
            *marks(report, s),
            f"  {faults}".rstrip(),
        )
