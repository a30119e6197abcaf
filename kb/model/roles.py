"""What the text under a key is for. Lint, rename, the graph and the editor's form all learn it here."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator

from kb.model.traits import one_trait

RECORD = "records"
"""The group of an address that is a bare ID."""
STATEMENTS = ("definitions", "results", "claims")
SUBJECTS = ("properties", "objects")
"""What `states` speaks of."""
NAMED_GROUPS = ("symbols", "formulas", "assumptions", *STATEMENTS, "bearings", "promote_when", *SUBJECTS)
"""The keys whose entries have an address, and so share one set of names."""

TARGETS: dict[str, tuple[str, ...]] = {
    "statement": STATEMENTS,
    "assumption": ("assumptions",),
    "formula": ("formulas",),
    "property": ("properties",),
    "object": ("objects",),
    "assumable": ("assumptions", *STATEMENTS),
    "citable": (RECORD, "assumptions", *STATEMENTS),
    "anything": (RECORD, *NAMED_GROUPS),
}
"""The groups that each sort of reference may point into."""


@dataclass(frozen=True)
class Role:
    kind: Literal[
        "prose", "place", "quotation", "tex", "macros", "formula", "relation", "type", "law", "symbol",
        "reference",
    ]  # fmt: skip
    to: str = ""
    """For a reference, a key of `TARGETS`."""
    one_line: bool = False


Prose = Annotated[str, Role("prose")]
"""Markdown with TeX."""
Line = Annotated[str, Role("prose", one_line=True)]
Place = Annotated[str, Role("place")]
"""Where in a source. It may mention an address, and is not linted."""
Quotation = Annotated[str, Role("quotation")]
"""Words from the target of a correction."""
Tex = Annotated[str, Role("tex")]
FormulaText = Annotated[str, Role("formula")]
"""An expression or a relation."""
RelationText = Annotated[str, Role("relation")]
LawText = Annotated[str, Role("law")]
SymbolName = Annotated[str, Role("symbol")]

ToStatement = Annotated[str, Role("reference", "statement")]
ToAssumption = Annotated[str, Role("reference", "assumption")]
ToFormula = Annotated[str, Role("reference", "formula")]
ToObject = Annotated[str, Role("reference", "object")]
ToTrait = Annotated[str, Role("reference", "property"), AfterValidator(one_trait)]
"""It may start with `not`."""
ToAssumable = Annotated[str, Role("reference", "assumable")]
"""A statement stands for its assumptions."""
ToCitable = Annotated[str, Role("reference", "citable")]
ToAnything = Annotated[str, Role("reference", "anything")]
