"""The editor's form, as data. The browser draws it; keys that it leaves out are kept as they are.

The record format says which keys there are and what each holds. This adds their order and their wording.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from kb.model.roles import RECORD, TARGETS
from kb.model.shapes import Shape, record_shape

Widget = Literal["line", "prose", "code", "choice", "flag", "pick", "picks", "lines", "named", "list"]


@dataclass(frozen=True)
class Field:
    key: str
    label: str
    widget: Widget
    hint: str = ""
    example: str = ""
    """Shown while the field is empty."""
    choices: tuple[str, ...] = ()
    """A choice's values, or the groups that a picker completes from (`tags` and `tests` among them)."""
    more: bool = False
    """Folded away until it is wanted."""
    fields: tuple["Field", ...] = ()
    """Those of each entry, for `named` and `list`."""
    noun: str = ""
    """What one entry is called."""
    names: str = ""
    """New entries are named this and a number."""


VALUE = "value"
"""The key of the one field of an entry that is not a mapping, such as a section."""

_KEPT_BY_KB = ("history", "formerly", "placeholder", "imported", "extra")


class _Label(NamedTuple):
    key: str
    label: str
    hint: str = ""
    example: str = ""
    offers: tuple[str, ...] = ()
    """What its picker completes from, where that is not all that the key may point to."""
    more: bool = False
    inside: tuple["_Label", ...] = ()
    noun: str = ""
    names: str = ""


_AT = _Label("at", "Place in the source", example="Lemma 2, p. 3", more=True)
_UNTESTABLE = _Label("untestable", "Untestable because", "Why no computation can touch it.", more=True)

# fmt: off
_ROUTE = (
    _Label("by", "Kind of argument"),
    _Label("uses", "Rests on", "The statements that this argument needs."),
    _Label("text", "Argument"),
    _Label("inferred", "Premises inferred", "An import guessed them. Clear it once they are right.",
           more=True),
    _Label("cites", "Found in", "The records that give the argument.", offers=(RECORD,), more=True),
    _AT,
    _Label("assumes", "Also assumes", "For this argument only.", more=True),
    _Label("discharges", "Discharges", "Assumptions of its premises that the argument establishes.",
           more=True),
)
_VALUE = (_Label(VALUE, "Value", example="1/(2*L)"),)
_GIVEN = (
    _Label("statement", "Statement", "It must have exactly one complete relation."),
    _Label("with", "Values for its symbols", "The others map by name.", inside=_VALUE, noun="value",
           names="x"),
)
_CHECK = (
    _Label("holds", "Relation to check", "kb proves it or looks for a counterexample, under the "
          "conditions of the statement's assumptions. Write * for products and ** for powers.",
          "log(1 + x) <= x"),
    _Label("complete", "This check covers the whole statement",
          "Your word. With it, a symbolic, exact or Lean pass counts as a proof."),
    _Label("steps", "Derivation", "One relation to a line. Each is decided with those above it known.",
          "(x - 1)**2 >= 0", more=True),
    _Label("induction", "Induction on", "An integer symbol.", "n", more=True),
    _Label("where", "Where", "Values for symbols. Each is named for its symbol.", inside=_VALUE,
          noun="value", names="x", more=True),
    _Label("given", "Given", "Statements from which the relation follows.", inside=_GIVEN, noun="given",
          more=True),
    _Label("run", "Python test", "In place of a relation.", "checks/test_log.py::test_bound",
          ("tests",), more=True),
    _Label("lean", "Lean declaration", "Its full name, in place of a relation.", "Nat.add_comm", more=True),
    _Label("scope", "What it covers", example="Matrices up to size 4", more=True),
    _Label("without", "Counterexample without",
          "It passes by showing the statement fail once this assumption is dropped.", more=True),
    _Label("refutes", "This check shows the statement false as it stands", more=True),
)
_FACT = (
    _Label("if", "If it has", "For an implication. Write “not” before a property that it lacks."),
    _Label("then", "Then it has"),
    _Label("object", "Or: this object", "In place of an implication."),
    _Label("has", "Has"),
)
_SUBJECT = (
    _Label("text", "What it is"),
    _Label("title", "Called", "In tables and searches, when its name is not enough.", more=True),
    _AT,
)
_STATEMENT = (
    _Label("text", "Statement", example=r"$\log(1+x) \le x$"),
    _Label("assumes", "Assumes", "Its checks may rely on these, and on nothing else."),
    _Label("support", "Arguments", "Routes to it: a proof, a citation, an inference. Each suffices.",
          inside=_ROUTE, noun="argument"),
    _Label("checks", "Checks", "What kb can run to test it.", inside=_CHECK, noun="check"),
    _Label("states", "States", "What it says of properties and objects. kb deduces the rest.",
          inside=_FACT, noun="fact", more=True),
    _Label("title", "Short title", more=True),
    _Label("strength", "Strength", "Your opinion of it.", more=True),
    _AT,
    _Label("parts", "Parts", "If it says several things.", more=True),
    _Label("sharpens", "Sharpens", "Looser statements of it.", more=True),
    _Label("withdrawn", "Withdrawn because", "A reason here withdraws it.", more=True),
    _UNTESTABLE,
)
_ASSUMPTION = (
    _Label("text", "What is assumed", example="$x > -1$"),
    _Label("condition", "As a condition", "The same as a relation, so that checks can rely on it. "
          "True, if it says nothing of the symbols.",
          "x > -1"),
    _Label("implies", "Implies", "Assumptions that follow.", more=True),
    _AT,
    _UNTESTABLE,
)
_SYMBOL = (
    _Label("type", "Ranges over", offers=("types",)),
    _Label("law", "Law", "For a random symbol.", "Normal(0, 1)", more=True),
    _Label("tex", "Typeset as", example=r"\Delta l", more=True),
)
_FORMULA = (
    _Label("text", "Expression", example="x/(1 + x)"),
    _Label("parameters", "Parameters", "Press Enter after each.", more=True),
    _Label("from", "Taken from", "Another record's formula, in place of an expression.",
           offers=("imports",), more=True),
    _Label("loose", "Not tight because", "Why some altered versions also hold.", more=True),
)
_BEARING = (
    _Label("target", "Target", "A record, or something in one."),
    _Label("relation", "What it does to the target"),
    _Label("text", "The point"),
    _Label("quote", "Wrong words", "For a correction: as they stand in the target."),
    _Label("suggest", "Right words", "For a correction: what to put in their place."),
    _AT,
)
_CONDITION = (
    _Label("text", "Condition", example="The main claim holds up."),
    _Label("requires", "Requires", "Met once these are supported and tested. With none, it is met "
          "when another record confirms it."),
)
_LITERATURE = (
    _Label("authors", "Authors", "Press Enter after each."),
    _Label("year", "Year"),
    _Label("venue", "Venue"),
    _Label("doi", "DOI"),
    _Label("arxiv", "arXiv identifier"),
    _Label("url", "URL"),
)
_BODY = (
    _Label("tags", "Tags", offers=("tags",)),
    _Label("summary", "Summary", "Markdown, with TeX between dollar signs. An ID becomes a link."),
    _Label("assumptions", "Assumptions", "The hypotheses that claims rest on.",
          inside=_ASSUMPTION, noun="assumption", names="A"),
    _Label("claims", "Claims", "What you assert.", inside=_STATEMENT, noun="claim", names="C"),
    _Label("symbols", "Symbols", "The variables in conditions, checks and formulas.",
          inside=_SYMBOL, noun="symbol", names="x"),
    _Label("formulas", "Formulas", r"Checks use one by name, and \formula{name} shows it.",
          inside=_FORMULA, noun="formula", names="f"),
    _Label("definitions", "Definitions", "The terms that it uses.",
          inside=_STATEMENT, noun="definition", names="D"),
    _Label("results", "Results", "What sources state.", inside=_STATEMENT, noun="result", names="R"),
    _Label("sections", "Sections", "Further prose, under headings.",
          inside=(_Label(VALUE, "Text"),), noun="section", names="Section "),
    _Label("bearings", "Bearings", "What it confirms, corrects or contradicts in other records.",
          inside=_BEARING, noun="bearing", names="B"),
    _Label("promote_when", "Promotion conditions", "What must happen before a theory is active.",
          inside=_CONDITION, noun="condition", names="P"),
    _Label("properties", "Properties", "What an object may have or lack.",
          inside=_SUBJECT, noun="property", names="property", more=True),
    _Label("objects", "Objects", "The examples of the field.",
          inside=_SUBJECT, noun="object", names="object", more=True),
    _Label("source", "Sources", "Where its facts come from.", offers=(RECORD,), more=True),
    _Label("assumes", "Assumed throughout", "By all its results and claims.",
          more=True),
    _Label("macros", "TeX macros", "One definition on each line.", r"\newcommand{\E}{\mathbb{E}}", more=True),
    _Label("date", "Filed on", example="YYYY-MM-DD", more=True),
    _Label("links", "Links", "Each is named for its relation, such as answers or extends.",
          inside=(_Label(VALUE, "To"),), noun="link", names="related", more=True),
)
# fmt: on


def record_fields(kind: str, statuses: Mapping[str, tuple[str, ...]]) -> tuple[Field, ...]:
    labels = (_Label("title", "Title"), _Label("status", "Status"), *_LITERATURE, *_BODY)
    hidden = () if kind == "LIT" else [label.key for label in _LITERATURE]
    title, status, *rest = (field for field in _fields(record_shape(), labels) if field.key not in hidden)
    if allowed := statuses.get(kind):
        status = replace(status, widget="choice", example=allowed[0], choices=allowed)
    return (title, status, *rest)


def _fields(entry: Shape, labels: tuple[_Label, ...]) -> tuple[Field, ...]:
    """A key with no label comes last, in the format's own words."""
    if entry.kind != "entry":
        return tuple(_field(entry, label) for label in labels or [_Label(VALUE, "Value")])
    known = {*_KEPT_BY_KB, *(label.key for label in labels)}
    labels += tuple(
        _Label(key, key.replace("_", " ").capitalize(), shape.description, more=True)
        for key, shape in entry.fields.items()
        if key not in known
    )
    return tuple(_field(entry.fields[label.key], label) for label in labels)


def _field(shape: Shape, label: _Label) -> Field:
    targets = TARGETS[shape.role.to] if shape.role and shape.role.to else ()
    choices = label.offers or targets or shape.choices
    widget = _widget(shape, picked=bool(choices))
    inside = _fields(shape.at(0), label.inside) if widget in ("named", "list") else ()
    example = label.example or shape.default
    return Field(
        label.key,
        label.label,
        widget,
        label.hint,
        example,
        choices,
        label.more,
        inside,
        label.noun,
        label.names,
    )


def _widget(shape: Shape, *, picked: bool) -> Widget:
    match shape.kind, shape.role.kind if shape.role and not shape.role.one_line else None:
        case "named", _:
            return "named"
        case "list", "relation" | "macros":
            return "lines"
        case "list", _:
            return "list" if shape.at(0).kind == "entry" else "picks"
        case "word", _:
            return "choice"
        case "flag", _:
            return "flag"
        case _, "prose":
            return "prose"
        case _, "tex" | "formula" | "relation" | "law" | "symbol":
            return "code"
    return "pick" if picked else "line"
