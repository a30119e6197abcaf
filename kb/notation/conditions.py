r"""TeX's `\if…\else…\fi`, and the commands that choose between their arguments."""

from collections.abc import Callable, Mapping
from operator import eq, gt, lt

from kb.notation.definitions import NO_VALUE, TRUE, Macro
from kb.notation.tokens import LatexError, Stream, Tokens, written

_UNDECIDED = {rf"\if{name}" for name in ("", "num", "dim", "odd", "case", "cat", "hmode", "vmode", "csname")}
_ORDERS: dict[str, Callable[[int, int], bool]] = {"=": eq, "<": lt, ">": gt}
_FIXED = {
    rf"\if{name}": name in ("true", "pdf") for name in ("true", "pdf", "false", "xetex", "luatex", "plastex")
}


def _is_blank(stream: Stream) -> bool:
    return not stream.word()


def _are_equal(stream: Stream) -> bool:
    return stream.word() == stream.word()


_TESTS: dict[str, Callable[[Stream], bool]] = {
    "Boolean": lambda stream: stream.argument() == [TRUE],
    "NoValue": lambda stream: stream.argument() == [NO_VALUE],
    "Value": lambda stream: stream.argument() != [NO_VALUE],
    "Blank": _is_blank,
}
_CHOICES = {
    **{rf"\If{name}{kinds}": (test, kinds) for name, test in _TESTS.items() for kinds in ("TF", "T", "F")},
    **dict.fromkeys((r"\ifblank", r"\ifstrempty", r"\@ifempty", r"\@ifmtarg"), (_is_blank, "TF")),
    r"\ifstrequal": (_are_equal, "TF"),
}
_TOGGLERS = {
    **dict.fromkeys((r"\newtoggle", r"\providetoggle", r"\newboolean", r"\togglefalse"), False),
    **{r"\toggletrue": True, r"\settoggle": None, r"\setboolean": None},
}
COMMANDS = frozenset({*_CHOICES, *_UNDECIDED, *_FIXED, r"\@ifstar", r"\@ifnextchar", r"\ifx", r"\ifmmode"})


class Conditions:
    def __init__(self, macros: Mapping[str, Macro], *, in_mathematics: bool) -> None:
        self._macros, self._in_mathematics = macros, in_mathematics
        self._flags = _FIXED | {r"\ifmmode": in_mathematics}
        self._setters: dict[str, tuple[str, bool]] = {}
        self._open: list[bool] = []
        """For each, whether kb could tell how it comes out."""

    def follow(self, token: str, stream: Stream) -> int | None:
        """How many tokens it passed over or put back, or None if the token is not one of theirs.

        Raises `LatexError` for a condition that it cannot decide. Both branches are then still to be read.
        """
        size = len(stream.rest)
        if token in _CHOICES or token in (r"\@ifstar", r"\@ifnextchar", r"\iftoggle", r"\ifthenelse"):
            stream.push(branch := self._chosen(token, stream))
            return size - len(stream.rest) + 2 * len(branch)
        if token in self._setters:
            flag, self._flags[flag] = self._setters[token]
        elif token in _TOGGLERS:
            name, value = stream.word(), _TOGGLERS[token]
            self._flags[rf"\if{name}"] = stream.word().lower() == "true" if value is None else value
        elif token == r"\newif":
            self._flags[flag := stream.word()] = False
            self._setters |= {f"\\{flag[3:]}{str(value).lower()}": (flag, value) for value in (True, False)}
        elif self._is_conditional(token):
            if self._holds(token, stream) or self._skip(stream, r"\else"):
                self._open.append(True)
        elif token in (r"\else", r"\fi") and self._open:
            self._end_branch(token, stream)
        else:
            return None
        stream.skip_spaces()
        return max(size - len(stream.rest), 0)

    def _end_branch(self, token: str, stream: Stream) -> None:
        is_decided = self._open[-1]
        if is_decided and token == r"\else":
            self._skip(stream, r"\fi")
        if is_decided or token == r"\fi":
            self._open.pop()
        if not is_decided:
            raise LatexError("kb cannot decide its condition")

    def _is_conditional(self, token: str) -> bool:
        return token in self._flags or token in _UNDECIDED or token in (r"\ifx", r"\ifdefined")

    def _holds(self, token: str, stream: Stream) -> bool:
        if token in self._flags:
            return self._flags[token]
        if token == r"\ifdefined":
            return stream.word() in self._macros
        if token == r"\ifx":
            return self._are_same(stream.word(), stream.word())
        # The usual tests for an empty argument, and for a command.
        if token == r"\if" and stream.skip(r"\relax") and stream.skip(r"\detokenize"):
            return _is_blank(stream) & stream.skip(r"\relax")
        if token == r"\ifcat" and stream.skip(r"\noexpand"):
            return written(stream.until(r"\relax")).startswith("\\")
        if token in (r"\if", r"\ifnum"):
            first = self._value(stream)
            sign = stream.word() if token == r"\ifnum" else "="
            if (second := self._value(stream)).isdecimal() and first.isdecimal() and sign in _ORDERS:
                return _ORDERS[sign](int(first), int(second))
            if token == r"\if" and "\\" not in first:
                return first == second
        self._open.append(False)
        raise LatexError(f"kb cannot decide this {token}")

    def _value(self, stream: Stream) -> str:
        macro = self._macros.get(token := stream.word())
        return written(macro.body)[:9] if macro else token

    def _chosen(self, command: str, stream: Stream) -> Tokens:
        if command in (r"\@ifstar", r"\@ifnextchar"):
            wanted = "*" if command == r"\@ifstar" else stream.word()
            then, otherwise = stream.argument(), stream.argument()
            return (
                then
                if (stream.skip("*") if command == r"\@ifstar" else stream.peek() == wanted)
                else otherwise
            )
        test, kinds = _CHOICES.get(command) or (self._flag if command == r"\iftoggle" else self._test, "TF")
        holds, branches = test(stream), {kind: stream.argument() for kind in kinds}
        return branches.get("T" if holds else "F", [])

    def _flag(self, stream: Stream) -> bool:
        if (flag := rf"\if{stream.word()}") not in self._flags:
            raise LatexError("kb cannot decide its condition")
        return self._flags[flag]

    def _test(self, stream: Stream) -> bool:
        test = Stream(stream.argument())
        if not (
            decide := {r"\equal": _are_equal, r"\isempty": _is_blank, r"\boolean": self._flag}.get(
                test.word()
            )
        ):
            raise LatexError("kb cannot decide its condition")
        return decide(test)

    def _are_same(self, first: str, second: str) -> bool:
        if "undefined" in second or (second == r"\relax" and not self._in_mathematics):
            return first[:1] == "\\" and first not in self._macros
        one, other = (
            written(m.body) if (m := self._macros.get(t)) else t * ("empty" not in t) for t in (first, second)
        )
        return one == other

    def _skip(self, stream: Stream, stop: str) -> bool:
        r"""To the matching `stop` or `\fi`. Whether it was not the `\fi`."""
        depth = 0
        while stream:
            token = stream.take()
            if depth == 0 and token in (stop, r"\fi"):
                return token != r"\fi"
            depth += self._is_conditional(token) - (token == r"\fi")
        raise LatexError(r"it has no \fi")
