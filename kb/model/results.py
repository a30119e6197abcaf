"""What running a check leaves behind. Plain JSON, so that it can travel on pytest's reports."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict, get_args

from kb.model.lean import Declaration, LeanSetup

Method = Literal["lean", "symbolic", "exact", "numeric", "statistical", "asserted"]
"""Strongest first."""
PROVING: tuple[Method, ...] = ("lean", "symbolic", "exact")
"""The methods by which a complete check proves its statement."""
RunOutcome = Literal["passed", "failed", "broken"]
ONLY_WITHOUT = "only a `without` check may give a symbol a value outside its type"


def weakest(methods: Iterable[Method | None]) -> Method | None:
    return max(filter(None, methods), key=get_args(Method).index, default=None)


class Evidence(TypedDict):
    """One comparison. Every string is plain text, except those named `_tex`."""

    method: Method
    holds: bool
    """False for the comparison that failed a check."""
    left: str
    relation: str
    right: str
    left_tex: NotRequired[str]
    right_tex: NotRequired[str]
    label: NotRequired[str]
    """The author's words for what is compared."""
    detail: NotRequired[str]
    """The tolerance, the seed and interval, or the point of a counterexample."""


class Figure(TypedDict):
    caption: str
    """Markdown with TeX."""
    svg: str
    """Dark ink on a transparent ground."""


class Table(TypedDict):
    caption: str
    header: list[str]
    rows: list[list[str]]


class ProofLine(TypedDict):
    depth: int
    rule: str
    fact: str
    """In the notation of certificates."""
    uses: list[int]
    let: list[str]
    """The name and sort of the variable that it brings in, if it does."""


class Proof(TypedDict):
    certificate: dict[str, Any]
    symbols: dict[str, str]
    lines: list[ProofLine]
    """What the kernel concluded from each step."""


class StepResult(TypedDict):
    """One line of a derivation."""

    outcome: RunOutcome
    certified: bool
    message: str


class Result(TypedDict):
    """The run of one test case, or of one inline check."""

    outcome: RunOutcome
    message: str
    method: Method | None
    evidence: list[Evidence]
    figures: list[Figure]
    tables: list[Table]
    source: str
    """The test function's code."""
    seconds: float
    versions: dict[str, str]
    cases: int
    """How many cases its test function has. 0 when this stands in for a test that pytest never reached."""
    code: str
    """The digest of its test file and of every file under `checks/` that is not a test file."""
    files: NotRequired[dict[str, str]]
    """The state of each file or folder that it could have seen, by how and path: `read data/x.csv`."""
    libraries: NotRequired[dict[str, str]]
    """Those that it used, at the versions that kb's own process had. A remote worker's are in `versions`."""
    outside: NotRequired[list[str]]
    """In words, the values that it gave to symbols whose types exclude them."""
    breaks: NotRequired[dict[str, str]]
    """By assumption, values that break its condition. Present if it gave a formula any values."""
    read: dict[str, str]
    """The digest of each formula that it read, by address."""
    shown: dict[str, str]
    """The same for the formulas that its statements showed."""
    engine: NotRequired[str]
    """The digest of the code that decided its relations."""
    certificate: NotRequired[Any]
    """What a worker says proves it. It is checked, and never stored as it came."""
    partial: NotRequired[Any]
    """The same for its first steps, when it is not certified as a whole."""
    steps: NotRequired[list[StepResult]]
    """Only kb's own process marks one certified."""
    proof: NotRequired[str]
    """A `Proof` as JSON, which is quicker to load. Only kb's own process sets it. It means certified."""
    declaration: NotRequired[Declaration]
    """For a Lean check, what Lean found under the name."""
    toolchain: NotRequired[str]
    """For a Lean check, the version that `LeanSetup` had."""


def blank(outcome: RunOutcome, message: str, code: str = "") -> Result:
    """A result with no evidence."""
    return Result(
        outcome=outcome, message=message, method=None, evidence=[], figures=[], tables=[], source="",
        seconds=0.0, versions={}, cases=1, code=code, files={}, read={}, shown={},
    )  # fmt: skip


class Mutation(TypedDict):
    """What `kb mutate` found for one formula."""

    mutants: int
    survivors: list[str]
    loose: bool
    basis: str
    """The digest of the formula and of the checks that read it, to tell when this is out of date."""


class Results(TypedDict):
    checks: dict[str, Result]
    """By pytest node ID, or by `holds:` or `lean:` and a digest."""
    mutations: dict[str, Mutation]
    """By the formula's address."""


class CodeFile(NamedTuple):
    """A Python file under `checks/`, as it is now."""

    digest: str
    tests: dict[str, int] | None
    """The line of each test by node ID. None for a helper, and for a file that does not parse."""
    addresses: frozenset[str]
    """The addresses that it names in strings."""


class Surroundings(NamedTuple):
    """What the stored results name in `files` and `libraries`, as it is now."""

    files: Mapping[str, str] = {}
    libraries: Mapping[str, str] = {}
    lean: LeanSetup = LeanSetup()


def file_of(node_id: str) -> str:
    return node_id.partition("::")[0]


def function_of(node_id: str) -> str:
    """A test's node ID without its case."""
    file, colons, rest = node_id.partition("::")
    return file + colons + rest.partition("[")[0]


def covers(run: str, node_id: str) -> bool:
    """Whether a `run` names this test, its function, its class or its file."""
    return node_id == run or node_id.startswith((f"{run}::", f"{run}["))
