"""A certified check's proof, and the lemma table, as a person would read them."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup, escape

from kb.formulas.display import as_written, source_of, variable_of
from kb.model.results import Proof
from kb.notation.html import typeset
from kb.notation.tex import term_tex
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.report import Report
from kb.terms.binding import body_at
from kb.terms.prefix import from_prefix, prefix
from kb.terms.scope import Scope
from kb.terms.term import TRUE, Term, conjuncts, symbol, walk
from kb.terms.types import shape_of
from kb.terms.vocabulary import CONSTANTS

LEMMAS = "legend/lemmas/"
MOST_PARTS = 400
"""A longer formula is left out of its line."""

# fmt: off
REASONS = {
    "condition": "a condition", "assume": "", "show": "from", "typed": "by its type",
    "either": "as its sides have values", "cases": "by cases", "specialise": "as a special case",
    "congruence": "as equal arguments give equal values", "branch": "by the definition by cases",
    "principal": "as the real value is the principal one", "polynomial": "as it is a polynomial",
    "induction": "by induction", "arithmetic": "by arithmetic", "z3": "by z3", "lemma": "by the lemma",
    "ball": "by rigorous ball arithmetic", "derivative": "by the rules of differentiation",
    "quotient": "as a limit of difference quotients", "monotone": "by the sign of the derivative",
    "alike": "as the terms are equal", "compare": "by comparing terms", "linear": "by linearity",
    "split": "by cutting the range", "empty": "as the range is empty", "exists": "as its terms have values",
    "single": "as there is one term", "telescope": "by telescoping", "shift": "by moving the index",
    "swap": "by exchanging the sums", "series": "as a limit of partial sums",
    "antiderivative": "by an antiderivative", "improper": "by the limits of an antiderivative",
    "reverse": "by reversing the range", "substitution": "by substitution", "continuous": "by continuity",
    "compose": "by composing limits", "squeeze": "by squeezing", "unbounded": "by comparing growth",
    "hopital": "by L’Hôpital’s rule", "sides": "from each side", "given": "a given statement",
    "supposed": "supposed",
    "ratio": "by the limit of the ratio", "bounded": "by a bound", "chain": "as growth is transitive",
    "spread": "by linearity, multiplied out", "extremal": "as the bound holds in every direction",
    "entrywise": "entry by entry", "dominated": "by a bound with a finite expectation",
    "images": "as they are functions of independent variables", "copies": "as a function of copies",
    "restated": "as the variables are equal", "determined": "as the parameters are equal",
    "density": "by the density",
}
# fmt: on


class Row(NamedTuple):
    number: int
    depth: int
    says: Markup
    reason: str
    lemma: str
    uses: list[int]


def proof_rows(report: Report, check: CheckReport, record_id: str) -> list[Row]:
    proof: Proof = json.loads(check.results[check.key]["proof"])
    symbols = {name: symbol(name, kind) for name, kind in proof["symbols"].items()}
    lines, rows = proof["lines"], list[Row]()
    lets: dict[int, str] = {}
    for number, line in enumerate(lines, 1):
        lets = {depth: name for depth, name in lets.items() if depth <= line["depth"]}
        if line["let"]:
            # A prime would read as a derivative, so it stays only where the letter is taken.
            name, sort = line["let"]
            is_taken = name.rstrip("'") in (*proof["symbols"], *lets.values(), *CONSTANTS)
            lets[line["depth"]] = name if is_taken else name.rstrip("'")
            symbols[name] = symbol(lets[line["depth"]], sort)
        fact = from_prefix(line["fact"], symbols)
        writer = _Writer(Scope({name.rstrip("'"): "" for name in symbols}, {}, report.scope(record_id).tex))
        rule, _, word = line["rule"].partition(" ")
        # The last line repeats the one before, unless it gathers several.
        if number < len(lines) or not rows or line["fact"] != lines[-2]["fact"]:
            says = (
                writer.assumption(symbols[line["let"][0]] if line["let"] else None, fact)
                if rule == "assume"
                else writer.fact(fact)
            )
            # A line that supposes nothing matters only to the line that closes it.
            uses = [
                n + 1
                for n in line["uses"]
                if lines[n]["fact"] != prefix(TRUE) or lines[n]["depth"] > line["depth"]
            ]
            rows.append(Row(number, line["depth"], says, REASONS[rule], word * (rule == "lemma"), uses))
    return rows


class _Writer(NamedTuple):
    scope: Scope

    def term(self, term: Term) -> Markup:
        if sum(1 for _ in walk(term)) > MOST_PARTS:
            return Markup("<em>a long formula</em>")
        return typeset(term_tex(as_written(term), self.scope), source=source_of(term))

    def fact(self, fact: Term) -> Markup:
        match fact.head, fact.args:
            case "and", []:
                return escape("nothing more")
            case "or", []:
                return escape("a contradiction")
            case "and", _ if len(parts := [part for part in conjuncts(fact) if part != TRUE]) != 1:
                return Markup(", and ").join(map(self.fact, parts)) if parts else self.fact(TRUE)
            case "and", _:
                return self.fact(next(part for part in conjuncts(fact) if part != TRUE))
            case "defined", [inner]:
                if inner.head == "Expectation":
                    return self.term(inner) + " is finite"
                return self.term(inner) + (
                    " has a value" if inner.sort != "relation" else " has a truth value"
                )
            case "implies", [condition, claim]:
                return (
                    "if " + self.fact(condition) + ", then " + self.fact(claim)
                    if conjuncts(condition)
                    else self.fact(claim)
                )
            case "forall", _ if fact.value[0] == "outcome":
                return "almost surely, " + self.fact(body_at(fact, variable_of(fact)))
            case "not", [inner]:
                return "it is false that " + self.fact(inner)
            case "or", parts if len(possible := [part for part in parts if not _is_absurd(part)]) == 1:
                return self.fact(possible[0])
            case "forall", _:
                variable = variable_of(fact)
                return (
                    f"for every {_sort_words(variable)} "
                    + self.term(variable)
                    + ": "
                    + self.fact(body_at(fact, variable))
                )
        return self.term(fact)

    def assumption(self, variable: Term | None, fact: Term) -> Markup:
        if variable is None:
            return "Suppose " + self.fact(fact) if conjuncts(fact) else escape("Towards the next claim:")
        if variable.sort == "outcome":
            return escape("At any one outcome:")
        kind = {"integer": "an integer", "real": "real", "complex": "complex"}.get(variable.sort)
        kind = kind or f"a {_sort_words(variable)}"
        opening = "Let " + self.term(variable) + f" be {kind}"
        return opening + (", with " + self.fact(fact) if conjuncts(fact) else "")


def _sort_words(variable: Term) -> str:
    shape = shape_of(variable.sort)
    return f"{' × '.join(shape)} matrix" if shape else variable.sort


def _is_absurd(case: Term) -> bool:
    """As the backward half of a range is, such as 1 < t and t < 0."""
    match case.args:
        case [Term("<" | "<=", [low, t]), Term("<" | "<=", [s, high])] if case.head == "and" and s == t:
            return low.head == high.head == "number" and bool(low.value > high.value)
    return False


class LemmaRow(NamedTuple):
    name: str
    says: Markup
    types: str


def lemma_topics() -> Iterator[tuple[str, str, list[LemmaRow]]]:
    """Each topic's title, source and lemmas."""
    from kb.kernel.table import lemma_named, table

    scope = Scope(table()["variables"], {})

    def written(source: str) -> Markup:
        return typeset(term_tex(scope.expand(source), scope), source=source)

    for topic in table()["topics"]:
        rows = []
        for name, entry in topic["lemmas"].items():
            kinds: dict[str, list[str]] = {}
            for each in lemma_named(name).variables:
                kinds.setdefault(each.value[1], []).append(each.name)
            says = written(entry["holds"]) + (", if " + written(entry["if"]) if "if" in entry else "")
            rows.append(
                LemmaRow(name, says, "; ".join(f"{', '.join(names)} {kind}" for kind, names in kinds.items()))
            )
        yield topic["title"], topic["source"], rows
