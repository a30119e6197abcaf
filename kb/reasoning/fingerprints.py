"""What a statement says, as digests, and how that differs from a line of `kb.lock`.

`kb.lock` stores these recipes, so a change to one needs a new version there.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from kb.model.address import join, name_of, record_of
from kb.model.digests import digest, digest_bytes, text_digest, unwrapped
from kb.model.lean import lean_key
from kb.model.lock import LockLine, Purpose
from kb.model.records import SILENT, Check
from kb.model.roles import SUBJECTS
from kb.model.traits import Trait
from kb.notation.spans import shown_formulas
from kb.reasoning.deduction.stated import stated
from kb.reasoning.flow import reachable
from kb.reasoning.graph import Graph
from kb.reasoning.index import Index
from kb.terms.scope import Scope

_SINCE_2 = ("reads:", "symbol:")
_MACRO = "macro"
"""The name follows with no colon, since it is no address."""
_NOUNS = {"reads": "formula", "symbol": "type of"}
_DUMMY = Scope({}, {}).digest("0 == 0")
"""Of the condition that says what `True` does. To swap the two changes no meaning."""


def definitions_used(graph: Graph, address: str) -> list[str]:
    """Those in its routes, and those that they use in turn."""

    def definitions(user: str) -> list[str]:
        used = (premise for route in graph.nodes[user].routes for premise in route.uses)
        return [premise for premise in used if graph.index.groups.get(premise) == "definitions"]

    has_any = "definitions" in map(graph.index.groups.get, graph.premises.get(address, ()))
    return reachable([address], definitions)[1:] if has_any else []


def _assumptions(graph: Graph, address: str) -> list[str]:
    return sorted(filter(graph.implies.__contains__, graph.nodes[address].assumes))


def _subjects(index: Index, address: str) -> list[str]:
    """The properties and objects under its `states`."""
    named = (each for fact in stated(index, address) for each in fact.subjects)
    return sorted({each for each in named if index.groups.get(each) in SUBJECTS})


def _own_passages(graph: Graph, address: str) -> list[str]:
    found = [address, *_assumptions(graph, address), *definitions_used(graph, address)]
    return (
        found + _subjects(graph.index, address) if "stating" in graph.index.marks.get(address, "") else found
    )


def _states(index: Index, address: str) -> str:
    """With the words of each property and object. Empty if it states nothing."""

    def meaning(subject: str) -> str:
        is_known = index.groups.get(subject) in SUBJECTS
        return digest(subject, index.entry(subject).title, wording(index, subject)) if is_known else subject

    def meanings(traits: Sequence[Trait]) -> list[tuple[str, bool]]:
        return sorted({(meaning(name), value) for name, value in traits})

    facts = [
        (meaning(s.object), meanings(s.premises), meanings(s.conclusions)) for s in stated(index, address)
    ]
    return digest(sorted(facts)) if facts else ""


def passages(graph: Graph, address: str) -> list[str]:
    """The entries whose words make up a premise: it and its parts, with their assumptions and definitions."""
    return list(
        dict.fromkeys(each for piece in graph.with_parts(address) for each in _own_passages(graph, piece))
    )


def _shown_in(index: Index, holder: str) -> list[str]:
    found = (index.resolve(name, record_of(holder)) for name in shown_formulas(index.entry(holder).text))
    return [formula for formula in found if formula and index.formula_source(formula)]


def formulas_shown(graph: Graph, address: str) -> list[str]:
    holders = _own_passages(graph, address)
    return list(dict.fromkeys(formula for each in holders for formula in _shown_in(graph.index, each)))


def shown_digests(graph: Graph, address: str) -> dict[str, str]:
    """Of its formulas and conditions. When one changes, its checks must run again."""
    shown = (*formulas_shown(graph, address), *_assumptions(graph, address))
    return {formula: found for formula in shown if (found := graph.index.formula_digest(formula))}


def wording(index: Index, address: str) -> str:
    """Of one passage, with its formulas, condition, `states`, macros and the equations that it refers to."""
    if plain := index.wordings.get(address):
        return plain
    condition = index.formula_digest(address) if index.groups[address] == "assumptions" else None
    formulas = [*map(index.formula_digest, _shown_in(index, address)), condition != _DUMMY and condition]
    formulas += [name + value for name, value in sorted(index.notation_digests(address).items())]
    formulas.append(_states(index, address))
    text = index.entry(address).text
    if not any(formulas):
        # With no words, an assumption has only its name to say what it is.
        return text_digest(text or name_of(address))
    return digest(text_digest(text), list(filter(None, formulas)))


def said(graph: Graph, address: str) -> str | None:
    """What a premise says, whatever its parts are called. None while some of that did not load."""
    if address not in graph.nodes or not graph.implies.keys() >= graph.nodes[address].assumes:
        return None
    if not graph.nodes[address].parts:
        return _said_alone(graph, address)
    return _joined([_said_alone(graph, piece) for piece in graph.with_parts(address)])


def _said_alone(graph: Graph, address: str) -> str:
    return _joined([wording(graph.index, each) for each in _own_passages(graph, address)])


def _joined(digests: list[str]) -> str:
    """The order of all but the first does not count."""
    own, *others = digests
    return digest_bytes("".join([own, *sorted(others)]).encode()) if others else own


def fingerprint(graph: Graph, address: str) -> dict[str, str]:
    """The parts that its checks must match."""
    index, statement = graph.index, graph.index.entry(address)
    parts = {"text": digest(unwrapped(statement.text))}
    for assumption in graph.nodes[address].assumes:
        text = index.entry(assumption).text if assumption in graph.implies else ""
        parts[f"assumption:{unwrapped(assumption).replace(' ', '_')}"] = digest(
            unwrapped(text), index.formula_digest(assumption)
        )
    for definition in definitions_used(graph, address):
        parts[f"definition:{definition}"] = digest(unwrapped(index.entry(definition).text))
    for formula in formulas_shown(graph, address):
        parts[f"formula:{formula}"] = index.formula_digest(formula) or "0"
    parts |= _notation(graph, address)
    if facts := _states(index, address):
        parts["states"] = facts
    if complete := [check for check in statement.checks if check.complete]:
        parts["complete"] = digest(sorted(map(_vouched_for, complete)))
        parts |= _meanings(index, record_of(address), complete, parts)
    return parts


def _notation(graph: Graph, address: str) -> dict[str, str]:
    """Its passages may come from records that give one name different meanings."""
    meanings: dict[str, set[str]] = {}
    for passage in _own_passages(graph, address):
        for name, meaning in graph.index.notation_digests(passage).items():
            spelt = name if name[1:].isalnum() else f"\\{name[1:].encode(errors='replace').hex()}"
            meanings.setdefault(_MACRO + spelt if name[0] == "\\" else name, set()).add(meaning)
    return {part: digest(sorted(each)) for part, each in meanings.items()}


def _meanings(index: Index, record_id: str, checks: list[Check], parts: Mapping[str, str]) -> dict[str, str]:
    """Of the names in these checks' relations. A formula's digest covers all that it reaches."""
    scope = index.scope(record_id)
    texts = [text for c in checks if c.holds for text in (c.holds, *c.where, *c.where.values())]
    found = {}
    for name in Scope(scope.symbols, {}).reach(*texts).symbols:
        found[f"symbol:{join(record_id, name)}"] = scope.digest(name)
    # Taken for symbols, formulas are found where the texts name them and are not followed.
    for name in Scope(dict.fromkeys((*scope.formulas, *scope.imports), ""), {}).reach(*texts).symbols:
        if f"formula:{(formula := join(record_id, name))}" not in parts:
            found[f"reads:{formula}"] = index.formula_digest(formula) or "0"
    return found


def _vouched_for(check: Check) -> str:
    """What a check shows, and not how it argues."""
    if check.lean:
        return lean_key(check.lean)
    values = "".join(f";{name}:{value}" for name, value in sorted(check.where.items()))
    return check.run or "".join((check.holds + values).split())


def mark_of(check: Check) -> str:
    """Tells a statement's checks apart."""
    return digest(_vouched_for(check))[:8]


def purposes(checks: Sequence[Check]) -> dict[Purpose, list[str]]:
    found: dict[Purpose, list[str]] = {}
    for check in checks:
        purpose: Purpose = "without" if check.without else "refutes" if check.refutes else "supports"
        found.setdefault(purpose, []).append(mark_of(check))
    return {purpose: sorted(marks) for purpose, marks in found.items()}


def changes(index: Index, agreed: LockLine, now: LockLine) -> tuple[str, ...]:
    """Each difference in words, such as "the assumption THEORY-1/domain changed"."""
    if (agreed.parts, agreed.checks) == (now.parts, now.checks):
        return ()
    words = []
    for part in sorted(agreed.parts.keys() | now.parts.keys(), key=lambda part: (part != "text", part)):
        old, new, (kind, _, address) = agreed.parts.get(part), now.parts.get(part), part.partition(":")
        if old == new or (kind == "assumption" and new and old == _with_dummy(index, address)):
            continue
        if part == "complete":
            words.append("the checks marked complete changed")
        elif part == "states":
            words.append("what it states of properties and objects changed")
        elif part == "equations":
            words.append("the equations that it refers to changed")
        elif not part.startswith(_SINCE_2):
            verb = "changed" if old and new else "was added" if new else "was removed"
            noun = part.replace("\\", " \\", 1) if part.startswith(_MACRO) else part.replace(":", " ", 1)
            words.append(f"the {noun} {verb}")
        elif agreed.version > 1 and (old and new):
            words.append(f"the {_NOUNS[kind]} {address} changed")
    if not words and agreed.version > 1 and agreed.parts.keys() != now.parts.keys():
        words.append("the names in its complete check mean something else")
    return (*words, *turned(agreed, now))


def _with_dummy(index: Index, assumption: str) -> str:
    if index.groups.get(assumption) != "assumptions" or index.entry(assumption).condition != SILENT:
        return ""
    return digest(unwrapped(index.entry(assumption).text), _DUMMY)


def turned(agreed: LockLine, now: LockLine) -> Iterator[str]:
    """Words for the counterexamples that no longer count against it."""
    gained = Counter(now.checks.get("supports", ())) - Counter(agreed.checks.get("supports", ()))
    for purpose in ("refutes", "without"):
        old, new = Counter(agreed.checks.get(purpose, ())), Counter(now.checks.get(purpose, ()))
        # A check that is renamed as it loses its key looks like one that went and one that came.
        if (old - new) & gained or (new.total() < old.total() and (gained or purpose == "refutes")):
            yield f"a check lost its '{purpose}'"
