"""What some facts about properties and objects entail, and from which statements."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from math import inf
from typing import Literal, NamedTuple

from kb.model.traits import Trait
from kb.reasoning.deduction.clauses import Chain, Clause, Proof, Rules, minimal
from kb.reasoning.deduction.solver import TooHard
from kb.reasoning.deduction.stated import Stated

MOST_IMPLICATIONS = 20
"""A trait's proof is not shortened when its statements hold more than this, as there may be 50,000."""
_SHORTENING = 100_000
"""A small table affords more: this many implications, shared among its cells."""
_DOUBT = 1000
"""What a statement in doubt costs, so that a proof goes round it if it can."""


class Step(NamedTuple):
    statement: str
    """Empty for what is supposed."""
    premises: tuple[Trait, ...]
    conclusion: Trait | None
    """None where the statement rules its premises out."""


class Argument(NamedTuple):
    proof: Proof
    properties: Sequence[str]

    @property
    def because(self) -> list[str]:
        return list(dict.fromkeys([clause.statement for clause in self.proof.clauses if clause.statement]))

    @property
    def is_stated(self) -> bool:
        """Whether a statement says so in as many words."""
        return len(self.proof.gives) == 2 and self.method == "chain"

    @property
    def method(self) -> Literal["chain", "contradiction", "cases"]:
        """A proof by cases has its steps in no order."""
        if not self.proof.gives:
            return "cases"
        return "contradiction" if self.proof.clauses[-1].statement else "chain"

    @property
    def steps(self) -> list[Step]:
        clauses, gives = self.proof

        def step(clause: Clause, given: int) -> Step:
            premises = tuple(_trait(self.properties, -each) for each in clause.literals if each != given)
            return Step(clause.statement, premises, _trait(self.properties, given) if given else None)

        if not gives:
            return [step(clause, clause.literals[-1]) for clause in clauses if clause.statement]
        steps = list(map(step, clauses, gives))
        return steps if steps[-1].statement else steps[:-1]


class Contradiction(NamedTuple):
    object: str
    """Empty when the implications leave room for no object at all."""
    statements: list[str]


class Theory:
    """Nothing is deduced of an object that is in a contradiction, since everything would follow."""

    def __init__(
        self, properties: Iterable[str], facts: Mapping[str, Sequence[Stated]], doubtful: Collection[str] = ()
    ) -> None:
        named = (t.property for each in facts.values() for s in each for t in (*s.premises, *s.conclusions))
        self._properties = ["", *dict.fromkeys([*properties, *named])]
        self._numbers = {address: number for number, address in enumerate(self._properties)}
        self._said: dict[str, dict[str, list[Clause]]] = {"": {}}
        """By object, and then by statement. Implications are of no object."""
        for statement, items in facts.items():
            for item in items:
                denied = [-literal for literal in self._literals(item.premises)]
                for conclusion in self._literals(item.conclusions):
                    clauses = _clause(
                        statement, [*denied, conclusion], _DOUBT if statement in doubtful else 1
                    )
                    self._said.setdefault(item.object, {}).setdefault(statement, []).extend(clauses)
        self._rules = Rules(clause for clauses in self._said[""].values() for clause in clauses)
        self._chains: dict[str, Chain] = {}
        self._by_cases: dict[str, list[int]] = {}
        self._proofs: dict[str, dict[int, Proof]] = {}
        self.gave_up = False
        """z3 has met a question that is too hard. From then on, only chains are followed."""

    @cached_property
    def contradictions(self) -> list[Contradiction]:
        """At most one for each object."""
        if proof := self._refuted(self._chain("")):
            return [Contradiction("", self._argument("", proof).because)]
        proofs = {each: self._refuted(self._chain(each)) for each in filter(None, self._said)}
        return [Contradiction(each, self._argument(each, p).because) for each, p in proofs.items() if p]

    def least(self, contradiction: Contradiction) -> Contradiction:
        """Statements that speak of several objects may clash over another with fewer of them."""
        for other, said in self._said.items():
            if other not in ("", contradiction.object) and any(map(said.get, contradiction.statements)):
                with self._trying():
                    proof = Rules(self._clauses(other, contradiction.statements)).alone().refutation()
                    fewer = self._argument(other, proof).because if proof else contradiction.statements
                    if len(fewer) < len(contradiction.statements):
                        return self.least(Contradiction(other, fewer))
        return contradiction

    def is_sound(self, subject: str = "") -> bool:
        return self._unsound.isdisjoint(("", subject))

    def traits(self, subject: str) -> dict[str, bool]:
        """All that follows of an object, in the order of the properties."""
        if not self.is_sound(subject):
            return {}
        literals = sorted([*self._chain(subject).reasons, *self._cases(subject), *self._cases("")], key=abs)
        return {self._properties[abs(literal)]: literal > 0 for literal in literals}

    def why(self, subject: str, trait: Trait) -> Argument:
        """For one of its `traits`."""
        [literal] = self._literals([trait])
        goal, chain = Clause("", (-literal,), inf), self._chain(subject)
        proof = chain.against(goal) if literal in chain.reasons else self._proof_by_cases(subject, literal)
        said = sum([len(self._said[""].get(each, ())) for each in {c.statement for c in proof.clauses}])
        if said > max(MOST_IMPLICATIONS, _SHORTENING // (len(self._said) * len(self._properties))):
            return Argument(proof, self._properties)
        return self._argument(subject, proof, goal)

    def implies(
        self, premises: Sequence[Trait], conclusions: Sequence[Trait], subject: str = ""
    ) -> Argument | None:
        """Of anything, or of one object. With no conclusion: that it cannot have all the premises."""
        if not self.is_sound(subject):
            return None
        supposed, wanted = self._supposed(premises), self._literals(conclusions)
        chain = self._chain(subject).given(supposed)
        if not (proof := self._refuted(chain)):
            proofs = [self._refuted(chain.supposing(-literal)) for literal in wanted]
            if not proofs or not all(proofs):
                return None
            proof = Proof([clause for each in proofs if each for clause in each.clauses], [])
        # Once more from those statements alone, which gives one chain where there is one.
        supposed += _clause("", [-literal for literal in wanted], inf)
        with self._trying():
            clauses = self._clauses(subject, [clause.statement for clause in proof.clauses])
            proof = Rules([*supposed, *clauses]).alone().refutation() or proof
        return self._argument(subject, proof, *supposed)

    def _argument(self, subject: str, proof: Proof, *supposed: Clause) -> Argument:
        with self._trying():
            clauses = self._clauses(subject, [clause.statement for clause in proof.clauses])
            proof = minimal(proof, [*supposed, *clauses])
        return Argument(proof, self._properties)

    def _clauses(self, subject: str, statements: Iterable[str]) -> list[Clause]:
        """All that these say, of this object and of everything."""
        sources = [self._said.get(each, {}) for each in dict.fromkeys((subject, ""))]
        return [clause for s in dict.fromkeys(statements) for said in sources for clause in said.get(s, ())]

    def _chain(self, subject: str) -> Chain:
        if subject not in self._chains:
            facts = (clause for clauses in self._said.get(subject, {}).values() for clause in clauses)
            self._chains[subject] = self._rules.chain(facts) if subject else self._rules.alone()
        return self._chains[subject]

    def _cases(self, subject: str) -> list[int]:
        """What no chain reaches, of an object's own accord or of everything."""
        if subject not in self._by_cases:
            self._by_cases[subject] = []
            with self._trying():
                self._by_cases[subject] = [] if self.gave_up else sorted(self._chain(subject).by_cases())
        return self._by_cases[subject]

    def _proof_by_cases(self, subject: str, literal: int) -> Proof:
        """An object's are found together, so that they do not depend on which is asked for first."""
        home = subject if literal in self._cases(subject) else ""
        if home not in self._proofs:
            self._proofs[home] = {}
            with self._trying():
                self._proofs[home] = self._chain(home).proofs(self._cases(home))
        # When z3 finds that it follows and gives up on why, all that is known of it is why.
        return self._proofs[home].get(literal) or Proof(
            self._clauses(home, [*self._said.get(home, ()), *self._said[""]]), []
        )

    def _refuted(self, chain: Chain) -> Proof | None:
        with self._trying():
            if chain.failed or not self.gave_up:
                return chain.refutation()
        return None

    @contextmanager
    def _trying(self) -> Iterator[None]:
        try:
            yield
        except TooHard:
            self.gave_up = True

    @cached_property
    def _unsound(self) -> set[str]:
        return {contradiction.object for contradiction in self.contradictions}

    def _supposed(self, traits: Iterable[Trait]) -> list[Clause]:
        return [Clause("", (literal,)) for literal in self._literals(traits)]

    def _literals(self, traits: Iterable[Trait]) -> list[int]:
        return list(dict.fromkeys([self._numbers[name] * (1 if value else -1) for name, value in traits]))


def _clause(statement: str, literals: Sequence[int], cost: float) -> list[Clause]:
    """None at all if it is empty or always holds."""
    says_nothing = not literals or any(-literal in literals for literal in literals)
    return [] if says_nothing else [Clause(statement, tuple(dict.fromkeys(literals)), cost)]


def _trait(properties: Sequence[str], literal: int) -> Trait:
    return Trait(properties[abs(literal)], literal > 0)
