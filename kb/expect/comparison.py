"""One comparison under way: its two sides, what no comparison may pass on, and the record of its verdict."""

from collections.abc import Iterator
from dataclasses import dataclass

from kb.expect import display
from kb.expect.evidence import Undecided, sheet
from kb.expect.sides import Scalar, Side, is_finite, is_float, is_infinity
from kb.model.results import Evidence, Method

__tracebackhide__ = True


@dataclass
class Comparison:
    method: Method
    left: Side
    relation: str
    right: Side
    label: str

    def __post_init__(self) -> None:
        if not isinstance(self.label, str):
            raise TypeError(f"label must be text, not {type(self.label).__name__}")

    def pairs(self) -> Iterator[tuple[Scalar, Scalar]]:
        return map(self.pair, range(max(len(self.left.items), len(self.right.items))))

    def pair(self, at: int) -> tuple[Scalar, Scalar]:
        return self.left.items[at if self.left.shape else 0], self.right.items[at if self.right.shape else 0]

    def has_float(self) -> bool:
        return any(map(is_float, self.left.items + self.right.items))

    def require_numbers(self, *, against_scalar: bool = False, infinity: bool = False) -> None:
        """Fails unless the sides are not empty, have one shape and are finite."""
        shapes = self.left.shape, self.right.shape
        if not self.left.items or not self.right.items:
            self.settle(False, "a side is empty, so nothing was compared")
        if shapes[0] != shapes[1] and not (against_scalar and () in shapes):
            self.settle(False, f"the shapes differ, {shapes[0]} against {shapes[1]}; nothing is broadcast")
        for at, (a, b) in enumerate(self.pairs()):
            for item in (a, b):
                if not is_finite(item) and not (infinity and is_infinity(item)):
                    self.settle(False, f"{display.scalar_text(item)} is not a finite number{self.where(at)}")

    def where(self, at: int) -> str:
        """Words that point at one element, or nothing when the sides are scalars."""
        side = self.left if self.left.shape else self.right
        a, b = map(display.scalar_text, self.pair(at))
        return f"; at {side.place(at)}, {a} against {b}" if side.shape else ""

    def settle(self, holds: bool, detail: str = "") -> None:
        """Records the verdict, and raises `AssertionError` if it is against."""
        left, right = display.text(self.left), display.text(self.right)
        evidence = Evidence(method=self.method, holds=holds, left=left, relation=self.relation, right=right)
        if written := display.tex(self.left):
            evidence["left_tex"] = written
        if written := display.tex(self.right):
            evidence["right_tex"] = written
        if self.label:
            evidence["label"] = self.label
        if detail:
            evidence["detail"] = detail
        sheet().evidence.append(evidence)
        if not holds:
            raise AssertionError(self._message(f"expected left {self.relation} right", detail))

    def undecided(self, detail: str) -> Undecided:
        return Undecided(self._message(f"could not decide whether left {self.relation} right", detail))

    def _message(self, verdict: str, detail: str) -> str:
        headline = ": ".join(filter(None, [self.label, verdict, detail]))
        return f"{headline}\n  left:  {display.text(self.left)}\n  right: {display.text(self.right)}"
