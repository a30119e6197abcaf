"""The normal form of a vector or a matrix: a combination of *words*, with numbers' normal forms as weights.

A word is a product of atoms, such as `A`, `A.T` or an inverse, in their order. The empty word is the
identity, and a vector's words have one atom each. A stretch of a word that is one by one joins its weight.
"""

from functools import reduce
from itertools import product
from typing import TYPE_CHECKING

from kb.kernel.inference import require
from kb.terms.prefix import order
from kb.terms.term import ONE, ZERO, Term, joined, make, size, with_args, zero
from kb.terms.types import matrix, shape_of

if TYPE_CHECKING:
    from kb.kernel.algebra import Algebra, Quotient

Word = tuple[Term, ...]
Combination = dict[Word, "Quotient"]
MAX_LETTERS = 60
MAX_WORDS = 100_000
"""That one step may look at."""
MEASURES = ("inner", "trace", "index", "norm", "opnorm", "det", "mineig")
"""The numbers that are taken of vectors and matrices."""


def sizes(word: Word) -> list[str]:
    """Before, between and after its atoms. A vector has none."""
    shapes = [shape_of(atom.sort) for atom in word]
    return [*(shape[0] for shape in shapes), shapes[-1][1]] if shapes and shapes[0] else []


def spelled(word: Word, sort: str) -> Term:
    return joined("*", word) if word else make("identity", value=sort)


def rank(word: Word) -> tuple[int, int, list[str]]:
    """Of two spellings, the one with fewer transposes comes first."""
    letters = [order(atom) for atom in word]
    return len(word), sum(map(len, letters)), letters


class Words:
    def __init__(self, algebra: "Algebra") -> None:
        self.algebra, self.one = algebra, algebra.form(ONE)
        self.rules: dict[Word, Term] = {}
        """What replaces a word, wherever it stands in another."""
        self.forms: dict[Term, Combination] = {}
        self._looked_at = 0

    def use(self, left: Term, right: Term) -> None:
        found = list(self.form(left).items())
        require(len(found) == 1 and found[0][0] and found[0][1] == self.one, "the left side is not one word")
        self.rules[found[0][0]] = right

    def form(self, term: Term) -> Combination:
        if term not in self.forms:
            self.forms[term] = self._form(term)
        return self.forms[term]

    def term(self, form: Combination, sort: str) -> Term:
        parts = [
            spelled(word, sort) if weight == self.one else self.algebra.term(weight) * spelled(word, sort)
            for word, weight in sorted(form.items(), key=lambda item: rank(item[0]))
        ]
        return joined("+", parts) if parts else zero(sort)

    def _form(self, term: Term) -> Combination:
        number = self.algebra.form
        match term.head, term.args:
            case "zero", _:
                return {}
            case "identity", _:
                return {(): self.one}
            case "ones", _:
                rows, columns = (make("ones", value=matrix(n, "1")) for n in shape_of(term.sort))
                return self._word(
                    tuple(a for a in (rows, make("transpose", columns)) if set(sizes((a,))) != {"1"})
                )
            case "table", [entry]:
                return self._sum([(number(entry), {(): self.one})])
            case "table", entries:
                places = range(len(entries))
                units = (with_args(term, *(ONE if i == j else ZERO for j in places)) for i in places)
                return self._sum([(number(e), self._word((u,))) for e, u in zip(entries, units, strict=True)])
            case "+", args:
                return self._sum([(self.one, self.form(arg)) for arg in args])
            case "-" | "neg", [*first, last]:
                return self._sum(
                    [*((self.one, self.form(a)) for a in first), (number(-ONE), self.form(last))]
                )
            case "*", args:
                scale = number(joined("*", [arg for arg in args if arg.sort in ("integer", "real")]))
                factors = [self.form(arg) for arg in args if arg.sort not in ("integer", "real")]
                return self._sum([(scale, reduce(self._times, factors))])
            case "/", [top, bottom]:
                return self._sum([(number(ONE / bottom), self.form(top))])
            case "transpose", [inner]:
                return self._sum(
                    [(weight, self._mirrored(word)) for word, weight in self.form(inner).items()]
                )
            case "**", [base, exponent]:
                return self._power(base, self.algebra.normal(exponent))
        return self._word(
            (term if term.head == "if" else with_args(term, *map(self.algebra.plain, term.args)),)
        )

    def _sum(self, parts: list[tuple["Quotient", Combination]]) -> Combination:
        total: Combination = {}
        for scale, form in parts:
            for word, weight in form.items():
                part = weight if scale is self.one else self.algebra.multiply(scale, weight)
                total[word] = self.algebra.add(total[word], part) if word in total else part
        return {word: weight for word, weight in total.items() if not weight.top.is_zero()}

    def _times(self, left: Combination, right: Combination) -> Combination:
        pairs = product(left.items(), right.items())
        return self._sum([(self.algebra.multiply(a, b), self._word(u + v)) for (u, a), (v, b) in pairs])

    def _multiple_of_identity(self, term: Term) -> Term | None:
        form = self.form(term)
        return None if set(form) - {()} else self.algebra.term(form[()]) if form else ZERO

    def _power(self, base: Term, exponent: Term) -> Combination:
        if (scale := self._multiple_of_identity(base)) is not None:
            return self._sum([(self.algebra.form(scale**exponent), {(): self.one})])
        if exponent.head != "number":
            return self._word((self.algebra.normal(base) ** exponent,))
        require(abs(exponent.value) <= MAX_LETTERS, "a power of a matrix is too high")
        factor = self._word((self.algebra.normal(base) ** -1,)) if exponent.value < 0 else self.form(base)
        return reduce(self._times, [factor] * abs(int(exponent.value)), {(): self.one})

    def _mirrored(self, word: Word) -> Combination:
        return reduce(self._times, map(self._flipped, reversed(word)), {(): self.one})

    def _flipped(self, atom: Term) -> Combination:
        if atom.head == "**":
            return self.form(make("transpose", atom.args[0]) ** atom.args[1])
        return self._word(atom.args if atom.head == "transpose" else (make("transpose", atom),))

    def _word(self, word: Word) -> Combination:
        self._looked_at += 1
        require(
            len(word) <= MAX_LETTERS and self._looked_at <= MAX_WORDS, "a product of matrices is too large"
        )
        if (rewritten := self._rewritten(word)) is not None:
            return rewritten
        match [at for at, n in enumerate(sizes(word)) if n == "1"]:
            case [start, end, *_]:
                return self._sum([(self._trace(word[start:end], "1"), self._word(word[:start] + word[end:]))])
        return {word: self.one}

    def _rewritten(self, word: Word) -> Combination | None:
        for left, right in self.rules.items():
            for at in range(len(word) - len(left) + 1):
                if word[at] == left[0] and word[at : at + len(left)] == left:
                    parts = self.form(right).items()
                    return self._sum(
                        [(c, self._word(word[:at] + w + word[at + len(left) :])) for w, c in parts]
                    )
        return None

    def measure(self, term: Term) -> "Quotient":
        """The normal form of one of the `MEASURES`."""
        algebra, first = self.algebra, term.args[0]
        shape = shape_of(first.sort)
        match term.head, term.args:
            case "trace", _:
                return self._traced(self.form(first), shape[0])
            case "inner", [a, b] if shape:
                return self._traced(self.form(make("transpose", a) * b), shape[1])
            case "inner", [a, b]:
                pairs = product(self.form(a).items(), self.form(b).items())
                return self._total([
                    (algebra.multiply(p, q), algebra.atom(make("inner", *sorted(u + v, key=order))))
                    for (u, p), (v, q) in pairs
                ])  # fmt: skip
            case "index", [_, *at]:
                i, j = (ONE if n == "1" else algebra.normal(k) for k, n in zip(at, shape, strict=True))
                return self._total([(c, self._entry(word, i, j)) for word, c in self.form(first).items()])
        if (scale := self._multiple_of_identity(first)) is not None:
            if term.head == "det":
                return algebra.form(scale ** size(shape[0]))
            if term.head != "norm" or scale == ZERO or shape == ("1", "1"):
                return algebra.form(scale if term.head == "mineig" else make("Abs", scale))
        if term.head in ("det", "mineig"):
            return algebra.atom(make(term.head, algebra.normal(first)))
        inside = min(
            algebra.normal(first), algebra.normal(-first), key=lambda each: (len(order(each)), order(each))
        )
        return algebra.atom(
            make(term.head, inside), make("inner", inside, inside) if term.head == "norm" else None
        )

    def _total(self, parts: list[tuple["Quotient", "Quotient"]]) -> "Quotient":
        return reduce(
            self.algebra.add, (self.algebra.multiply(*pair) for pair in parts), self.algebra.form(ZERO)
        )

    def _traced(self, form: Combination, rows: str) -> "Quotient":
        return self._total([(weight, self._trace(word, rows)) for word, weight in form.items()])

    def _trace(self, word: Word, rows: str) -> "Quotient":
        """A trace is the same for each rotation of a word, and for its transpose."""
        if not word:
            return self.algebra.form(size(rows))
        own = _rotations(word)
        for turned in own:
            if (rewritten := self._rewritten(turned)) is not None:
                return self._traced(rewritten, sizes(turned)[0])
        least = min(own, key=rank)
        if len(least) == 2 and least[1].head == "ones" and least[0] == make("transpose", least[1]):
            return self.algebra.form(size(sizes(least)[1]))
        if mirror := self._mirror_word(word):
            scale, other = mirror[0], min(_rotations(mirror[1]), key=rank)
            if other == least and scale == self.algebra.form(-ONE):
                return self.algebra.form(ZERO)
            if rank(other) < rank(least):
                return self.algebra.multiply(scale, self._trace(other, rows))
        return self.algebra.atom(make("trace", joined("*", least)))

    def _mirror_word(self, word: Word) -> tuple["Quotient", Word] | None:
        """Its transpose, if that is a multiple of one word as long."""
        if sizes(word) == ["1", "1"]:
            return None
        flipped = [list(self._flipped(atom).items()) for atom in reversed(word)]
        if any(len(parts) != 1 or len(parts[0][0]) != 1 for parts in flipped):
            return None
        return reduce(self.algebra.multiply, (p[0][1] for p in flipped)), tuple(p[0][0][0] for p in flipped)

    def _entry(self, word: Word, i: Term, j: Term) -> "Quotient":
        if not word:
            return self.algebra.form(ONE if i == j else make("KroneckerDelta", *sorted((i, j), key=order)))
        if "1" in (inner := sizes(word)[1:-1]):
            cut = inner.index("1") + 1
            return self.algebra.multiply(self._entry(word[:cut], i, ONE), self._entry(word[cut:], ONE, j))
        if len(word) == 1 and (word[0].args[0] if word[0].head == "transpose" else word[0]).head == "ones":
            return self.one
        options = [(self.one, make("index", joined("*", word), i, j))]
        if mirror := self._mirror_word(word):
            if (mirror[1], i) == (word, j) and mirror[0] == self.algebra.form(-ONE):
                return self.algebra.form(ZERO)
            options.append((mirror[0], make("index", joined("*", mirror[1]), j, i)))
        scale, atom = min(options, key=lambda option: (len(order(option[1])), order(option[1])))
        return self.algebra.multiply(scale, self.algebra.atom(atom))


def _rotations(word: Word) -> list[Word]:
    """Of a word that passes through a size of 1, only the one that starts there."""
    starts = sizes(word)[:-1]
    return [word[at:] + word[:at] for at, n in enumerate(starts) if n == "1" or "1" not in starts]
