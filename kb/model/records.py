"""The record format. It validates files, yields the JSON Schema and gives each key its role."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from kb.model.roles import (
    FormulaText,
    LawText,
    Line,
    Place,
    Prose,
    Quotation,
    RelationText,
    SymbolName,
    Tex,
    ToAnything,
    ToAssumable,
    ToAssumption,
    ToCitable,
    ToFormula,
    ToObject,
    ToStatement,
    ToTrait,
)
from kb.model.spellings import (
    Date,
    Definitions,
    Entry,
    Many,
    Name,
    Reason,
    TypeText,
    Word,
    read_signature,
    read_type,
)
from kb.terms.scope import Scope
from kb.terms.types import LAW

FORMAT = 1
SILENT = "True"
"""The condition of an assumption that says nothing of the symbols."""

Kind = Literal["definition", "result", "claim"]
Strength = Literal["strong", "moderate", "weak"]
By = Literal["proof", "sketch", "citation", "inference", "experiment", "plan"]
Relation = Literal["confirms", "corrects", "contradicts", "informs"]

STATEMENT_GROUPS: dict[str, Kind] = {"definitions": "definition", "results": "result", "claims": "claim"}


def _optional(description: str, default: Any = "") -> Any:
    return Field(default, description=description)


def _mapping(description: str) -> Any:
    return Field(default_factory=dict, description=description)


class Symbol(Entry):
    """A variable that formulas may use."""

    bare = "type"
    type: TypeText = _optional("What it ranges over, such as positive, vector or matrix(n, n).", "real")
    law: LawText = _optional("For a random symbol: its distribution, such as Normal(0, 1).")
    tex: Tex = _optional("How to typeset it, when its name is not enough.")

    @property
    def kind(self) -> str:
        """Its type with its law, as a scope holds it."""
        return read_type(self.type + LAW + self.law) if self.law else self.type

    @model_validator(mode="after")
    def _may_have_a_law(self) -> Self:
        if self.law and self.kind.count("~") > 1:
            raise ValueError("its type already gives a law; keep one")
        return self


class Formula(Entry):
    r"""An expression that pages show with \formula{name} and that checks read."""

    text: FormulaText = _optional("Python syntax over the record's symbols and other formulas.")
    parameters: Many[str] = _optional("The names of its arguments. The key k(x, y) is short for these.", ())
    from_: ToFormula = Field("", alias="from", description="Another record's formula, in place of a text.")
    loose: Reason = _optional("Why this bound is not tight, so that some altered versions also hold.")

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if bool(self.text) == bool(self.from_):
            raise ValueError("a formula needs exactly one of 'text' and 'from'")
        if self.from_ and (self.parameters or self.loose):
            raise ValueError("a formula with 'from' takes its parameters and 'loose' from there; drop them")
        for name in self.parameters:
            if not name.isidentifier():
                raise ValueError(f"'{name}' cannot be a parameter: write names, as in k(x, y)")
            if self.parameters.count(name) > 1:
                raise ValueError(f"the parameter '{name}' is given twice")
        return self


def with_parameters(formulas: Any) -> Any:
    """`k(x, y): text` is `k: {text: text, parameters: [x, y]}`."""
    if not isinstance(formulas, dict):
        return formulas
    named = {}
    for key, entry in formulas.items():
        name, parameters = read_signature(key)
        long = {"text": entry} if isinstance(entry, str) else entry
        # A second formula of one name stays as typed, and so is reported.
        is_new = name not in formulas and name not in named
        if parameters and is_new and isinstance(long, dict) and "parameters" not in long:
            named[name] = long | {"parameters": parameters}
        else:
            named[key] = entry
    return named


def _silence(condition: str) -> str:
    return SILENT if condition.strip().lower() == "true" else condition


class Assumption(Entry):
    """A hypothesis that statements rest on."""

    text: Prose = _optional("What is assumed. Markdown with TeX.")
    condition: Annotated[RelationText, AfterValidator(_silence)] = _optional(
        "The same as a relation over the symbols, for inline checks. True if it says nothing of them."
    )
    implies: Many[ToAssumption] = _optional("Assumptions that follow from this one.", ())
    at: Place = _optional("Where the source states it.")
    untestable: Reason = _optional("Why no computation can show what breaks without it.")
    formerly: Many[str] = _optional("Its earlier names.", ())


class Route(Entry):
    """One argument for a statement. Each route suffices alone."""

    by: Word[By] = _optional(
        "The kind of argument. A plan only names its premises, and supports nothing.", "inference"
    )
    uses: Many[ToStatement] = _optional("The statements that it rests on. All are needed.", ())
    inferred: bool = _optional("An import guessed 'uses' from what the argument refers to.", False)
    assumes: Many[ToAssumable] = _optional("Assumptions of this route only.", ())
    discharges: Many[ToAssumable] = _optional(
        "Assumptions of its premises that the argument establishes.", ()
    )
    cites: Many[ToCitable] = _optional("The records in which the argument is found.", ())
    at: Place = _optional("Where in them.")
    text: Prose = _optional("The argument. Markdown with TeX.")


class Given(Entry):
    """A statement whose relation a check may use."""

    bare = "statement"
    statement: ToStatement = Field(description="It must have exactly one complete 'holds'.")
    with_: dict[Name, FormulaText] = Field(
        default_factory=dict, alias="with", description="Values for its symbols. The others map by name."
    )


class Check(Entry):
    """Something executable that bears on a statement."""

    bare = "run"
    run: str = _optional("A pytest node ID, such as checks/test_log.py::test_bound.")
    holds: RelationText = _optional("A relation over the symbols, such as log(1 + x) <= x.")
    lean: str = _optional("The full name of a declaration in the Lean project, such as Nat.add_comm.")
    scope: Line = _optional("What it covers, in words.")
    complete: bool = _optional("Your word that it covers the whole statement.", False)
    without: ToAssumption = _optional(
        "It passes by showing the statement fail once this assumption is dropped."
    )
    refutes: bool = _optional("It passes by showing the statement false as it stands.", False)
    where: dict[Name, FormulaText] = _mapping("Values for symbols, such as a step size.")
    given: Many[Given] = _optional("Statements from which the relation follows.", ())
    induction: SymbolName = _optional("The integer symbol on which to argue by induction.")
    steps: Many[RelationText] = _optional(
        "A derivation. Each line is decided with those before it known.", ()
    )

    @property
    def subject(self) -> str:
        """The test, the relation or the declaration."""
        return self.run or self.holds or self.lean

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if sum(map(bool, (self.run, self.holds, self.lean))) != 1:
            raise ValueError("a check needs exactly one of 'run', 'holds' and 'lean'")
        keys = [key for key in ("where", "given", "induction", "steps") if getattr(self, key)]
        if keys and not self.holds:
            raise ValueError(f"'{keys[0]}' goes with 'holds', and not with '{'run' if self.run else 'lean'}'")
        if self.complete + bool(self.without) + self.refutes > 1:
            raise ValueError("'complete', 'without' and 'refutes' exclude one another; keep one")
        return self


class Subject(Entry):
    """A property, or an object that may have it."""

    text: Prose = _optional("What it is. Markdown with TeX.")
    title: Line = _optional("What to call it in tables and searches, when its name is not enough.")
    at: Place = _optional("Where the source defines it.")
    formerly: Many[str] = _optional("Its earlier names.", ())


class Fact(Entry):
    """An implication between properties, or the properties of an object."""

    bare = None
    if_: Many[ToTrait] = Field((), alias="if", description="Properties, each perhaps after 'not'.")
    then: Many[ToTrait] = _optional("What holds of whatever has all of those.", ())
    object: ToObject = _optional("In place of 'if' and 'then': the object that it is about.")
    has: Many[ToTrait] = _optional("That object's properties, each perhaps after 'not'.", ())

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        is_implication = self.then and not (self.object or self.has)
        if not (is_implication or (self.object and self.has and not (self.if_ or self.then))):
            raise ValueError("each item of 'states' has either 'if' and 'then', or 'object' and 'has'")
        return self


class Statement(Entry):
    """A definition, a result or a claim."""

    text: Prose = Field(description="What is stated. Markdown with TeX.")
    title: Line = _optional("A short name for readers, such as 'Riesz representation'.")
    at: Place = _optional("Where the source states it.")
    strength: Word[Strength] | None = _optional("The author's opinion of it.", None)
    assumes: Many[ToAssumable] = _optional(
        "Its assumptions. A statement here stands for its assumptions.", ()
    )
    states: Many[Fact] = _optional("What it says of properties and objects, for `kb deduce`.", ())
    support: Many[Route] = _optional("Alternative routes to it.", ())
    checks: Many[Check] = _optional("What can be run to test it.", ())
    parts: Many[ToStatement] = _optional(
        "The statements that are its halves, when it says several things.", ()
    )
    sharpens: Many[ToStatement] = _optional("Looser statements of which this is the precise version.", ())
    withdrawn: Reason = _optional("Why it is no longer asserted.")
    untestable: Reason = _optional("Why no computation can touch it.")
    formerly: Many[str] = _optional("Its earlier names, and its addresses in other records.", ())


class Bearing(Entry):
    """What this record does to another."""

    bare = "target"
    target: ToAnything = Field(description="A record's ID, or an address in it.")
    relation: Word[Relation] = _optional("How it bears on the target.", "informs")
    text: Prose = _optional("The point. Markdown with TeX.")
    at: Place = _optional("Where the source makes it.")
    quote: Quotation = _optional("For a correction: the words that are wrong.")
    suggest: Quotation = _optional("For a correction: the words to put in their place.")


class Condition(Entry):
    """What must happen before a theory is promoted."""

    text: Prose = _optional("The condition, in words.")
    requires: Many[ToStatement] = _optional("Statements that must be supported, and tested or proved.", ())


class Revision(Entry):
    """One entry of a record's history."""

    bare = "note"
    version: str = _optional("The version that it made.")
    date: Date | None = _optional("When, as YYYY-MM-DD.", None)
    note: Prose = _optional("What changed and why.")


def _one_condition(value: Any) -> Any:
    return {"condition": value} if isinstance(value, str) else value


class Record(Entry):
    """One YAML file. Its name is the record's ID."""

    bare = None
    title: Line = Field(description="One line that says what the record is about.")
    status: str = _optional("Where the record is in its life; the values depend on its kind.")
    date: Date | None = _optional("When it was filed, as YYYY-MM-DD.", None)
    source: Many[ToAnything] = _optional("The records that its facts come from.", ())
    tags: Many[str] = _optional("Free labels.", ())
    summary: Prose = _optional("Markdown with TeX. An ID or address becomes a link.")
    authors: Many[str] = _optional("For literature: who wrote it.", ())
    year: str = _optional("For literature: when it appeared.")
    venue: str = _optional("For literature: where it appeared.")
    doi: str = _optional("For literature: its DOI.")
    arxiv: str = _optional("For literature: its arXiv identifier.")
    url: str = _optional("For literature: where to read it.")
    links: dict[str, Many[ToAnything]] = _mapping("Relations to other records. The reverse is computed.")
    sections: dict[str, Prose] = _mapping("Prose, by heading.")
    macros: Definitions = _optional(r"For its TeX, such as \newcommand{\E}{\mathbb{E}}.", ())
    symbols: dict[Name, Symbol] = _mapping("The variables of its formulas.")
    formulas: Annotated[dict[Name, Formula], BeforeValidator(with_parameters)] = _mapping(
        "Expressions that are both shown and checked."
    )
    assumes: Many[ToAssumable] = _optional("Assumptions of all its results and claims.", ())
    assumptions: dict[Name, Assumption] = _mapping("Hypotheses that statements can name.")
    properties: dict[Name, Subject] = _mapping("What an object may have or lack.")
    objects: dict[Name, Subject] = _mapping("The examples of its field.")
    definitions: dict[Name, Statement] = _mapping("The terms that it uses.")
    results: dict[Name, Statement] = _mapping("What a source states.")
    claims: dict[Name, Statement] = _mapping("What this record asserts.")
    bearings: dict[Name, Bearing] = _mapping("What this record does to others.")
    promote_when: Annotated[dict[Name, Condition], BeforeValidator(_one_condition)] = _mapping(
        "The conditions for making a theory active."
    )
    history: Many[Revision] = _optional("Its revisions.", ())
    formerly: Many[str] = _optional("Its earlier IDs.", ())
    placeholder: bool = _optional("It only stands in for a record that an import referred to.", False)
    imported: dict[str, str] = _mapping("Kept by `kb import`: a hash of each field that it brought in.")
    extra: dict[str, Any] = _mapping("Anything else. kb keeps it and does not read it.")

    def scope(self) -> Scope:
        """What the names in its formulas mean, short of what `from` brings. `Index.scope` adds that."""
        return Scope(
            {name: symbol.kind for name, symbol in self.symbols.items()},
            {name: formula.text for name, formula in self.formulas.items() if formula.text},
            {name: symbol.tex for name, symbol in self.symbols.items() if symbol.tex},
            {name: formula.parameters for name, formula in self.formulas.items() if formula.parameters},
        )

    def statements(self) -> Iterator[tuple[str, str, Statement]]:
        """Each statement with its group (`claims`, say) and its name."""
        for group in STATEMENT_GROUPS:
            for name, statement in getattr(self, group).items():
                yield group, name, statement
