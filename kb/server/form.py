"""The editor's form, as data. The browser draws it; keys that it leaves out are kept as they are."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args

from kb.model.records import STATEMENT_GROUPS, By, Relation, Strength, SymbolType
from kb.reasoning.bearings import ANYTHING
from kb.reasoning.graph import ASSUMABLE
from kb.reasoning.index import RECORD


@dataclass(frozen=True)
class Field:
    key: str
    label: str
    widget: Literal["line", "prose", "code", "choice", "flag", "pick", "picks", "named", "list"]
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

_STATEMENTS = tuple(STATEMENT_GROUPS)
_AT = Field("at", "Place in the source", "line", example="Lemma 2, p. 3", more=True)
_UNTESTABLE = Field("untestable", "Untestable because", "line", "Why no computation can touch it.", more=True)

# fmt: off
_ROUTE = (
    Field("by", "Kind of argument", "choice", example="inference", choices=get_args(By)),
    Field("uses", "Rests on", "picks", "The statements that this argument needs.", choices=_STATEMENTS),
    Field("text", "Argument", "prose"),
    Field("cites", "Found in", "picks", "The records that give the argument.", choices=(RECORD,), more=True),
    _AT,
    Field("assumes", "Also assumes", "picks", "For this argument only.", choices=ASSUMABLE, more=True),
    Field("discharges", "Discharges", "picks", "Assumptions of its premises that the argument establishes.",
          choices=ASSUMABLE, more=True),
)
_CHECK = (
    Field("holds", "Relation to check", "code", "kb proves it or looks for a counterexample, under the "
          "conditions of the statement's assumptions. Write * for products and ** for powers.",
          "log(1 + x) <= x"),
    Field("complete", "This check covers the whole statement", "flag",
          "Your word. With it, a symbolic or exact pass counts as a proof."),
    Field("run", "Python test", "pick", "In place of a relation.", "checks/test_log.py::test_bound",
          ("tests",), more=True),
    Field("scope", "What it covers", "line", example="Matrices up to size 4", more=True),
    Field("without", "Counterexample without", "pick",
          "It passes by showing the statement fail once this assumption is dropped.",
          choices=("assumptions",), more=True),
    Field("refutes", "This check shows the statement false as it stands", "flag", more=True),
)
_STATEMENT = (
    Field("text", "Statement", "prose", example=r"$\log(1+x) \le x$"),
    Field("assumes", "Assumes", "picks", "Its checks may rely on these, and on nothing else.",
          choices=ASSUMABLE),
    Field("support", "Arguments", "list", "Routes to it: a proof, a citation, an inference. Each suffices.",
          fields=_ROUTE, noun="argument"),
    Field("checks", "Checks", "list", "What kb can run to test it.", fields=_CHECK, noun="check"),
    Field("title", "Short title", "line", more=True),
    Field("strength", "Strength", "choice", "Your opinion of it.", choices=get_args(Strength), more=True),
    _AT,
    Field("parts", "Parts", "picks", "If it says several things.", choices=_STATEMENTS, more=True),
    Field("sharpens", "Sharpens", "picks", "Looser statements of it.", choices=_STATEMENTS, more=True),
    Field("withdrawn", "Withdrawn because", "line", "A reason here withdraws it.", more=True),
    _UNTESTABLE,
)
_ASSUMPTION = (
    Field("text", "What is assumed", "prose", example="$x > -1$"),
    Field("condition", "As a condition", "code", "The same as a relation, so that checks can rely on it.",
          "x > -1"),
    Field("implies", "Implies", "picks", "Assumptions that follow.", choices=("assumptions",), more=True),
    _AT,
    _UNTESTABLE,
)
_SYMBOL = (
    Field("type", "Ranges over", "choice", example="real", choices=get_args(SymbolType)),
    Field("tex", "Typeset as", "code", example=r"\Delta l", more=True),
)
_FORMULA = (
    Field("text", "Expression", "code", example="x/(1 + x)"),
    Field("loose", "Not tight because", "line", "Why some altered versions also hold.", more=True),
)
_BEARING = (
    Field("target", "Target", "pick", "A record, or something in one.", choices=ANYTHING),
    Field("relation", "What it does to the target", "choice", example="informs", choices=get_args(Relation)),
    Field("text", "The point", "prose"),
    Field("quote", "Wrong words", "line", "For a correction: as they stand in the target."),
    Field("suggest", "Right words", "line", "For a correction: what to put in their place."),
    _AT,
)
_CONDITION = (
    Field("text", "Condition", "prose", example="The main claim holds up."),
    Field("requires", "Requires", "picks", "Met once these are supported and tested. With none, it is met "
          "when another record confirms it.", choices=_STATEMENTS),
)
_LITERATURE = (
    Field("authors", "Authors", "picks", "Press Enter after each."),
    Field("year", "Year", "line"),
    Field("venue", "Venue", "line"),
    Field("doi", "DOI", "line"),
    Field("arxiv", "arXiv identifier", "line"),
    Field("url", "URL", "line"),
)
_BODY = (
    Field("tags", "Tags", "picks", choices=("tags",)),
    Field("summary", "Summary", "prose", "Markdown, with TeX between dollar signs. An ID becomes a link."),
    Field("assumptions", "Assumptions", "named", "The hypotheses that claims rest on.",
          fields=_ASSUMPTION, noun="assumption", names="A"),
    Field("claims", "Claims", "named", "What you assert.", fields=_STATEMENT, noun="claim", names="C"),
    Field("symbols", "Symbols", "named", "The variables in conditions, checks and formulas.",
          fields=_SYMBOL, noun="symbol", names="x"),
    Field("formulas", "Formulas", "named", r"Checks use one by name, and \formula{name} shows it.",
          fields=_FORMULA, noun="formula", names="f"),
    Field("definitions", "Definitions", "named", "The terms that it uses.",
          fields=_STATEMENT, noun="definition", names="D"),
    Field("results", "Results", "named", "What sources state.", fields=_STATEMENT, noun="result", names="R"),
    Field("sections", "Sections", "named", "Further prose, under headings.",
          fields=(Field(VALUE, "Text", "prose"),), noun="section", names="Section "),
    Field("bearings", "Bearings", "named", "What it confirms, corrects or contradicts in other records.",
          fields=_BEARING, noun="bearing", names="B"),
    Field("promote_when", "Promotion conditions", "named", "What must happen before a theory is active.",
          fields=_CONDITION, noun="condition", names="P"),
    Field("source", "Sources", "picks", "Where its facts come from.", choices=(RECORD,), more=True),
    Field("assumes", "Assumed throughout", "picks", "By all its results and claims.", choices=ASSUMABLE,
          more=True),
    Field("date", "Filed on", "line", example="YYYY-MM-DD", more=True),
    Field("links", "Links", "named", "Each is named for its relation, such as answers or extends.",
          fields=(Field(VALUE, "To", "picks", choices=ANYTHING),), noun="link", names="related", more=True),
)
# fmt: on


def record_fields(kind: str, statuses: Mapping[str, tuple[str, ...]]) -> tuple[Field, ...]:
    status = Field("status", "Status", "line")
    if allowed := statuses.get(kind):
        status = replace(status, widget="choice", example=allowed[0], choices=allowed)
    return (Field("title", "Title", "line"), status, *(_LITERATURE if kind == "LIT" else ()), *_BODY)
