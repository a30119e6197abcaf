"""TeX to MathML. The library recurses without a limit, and would end the process: only this file calls it."""

import re
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, lru_cache
from itertools import accumulate

from math_core import LatexToMathML

from kb.notation import dialect, equations
from kb.notation.definitions import DEFINES
from kb.notation.macros import expand
from kb.notation.tokens import LatexError, LimitError, tokenize
from kb.notation.unclosed import most_unclosed

__all__ = ["MAX_LENGTH", "LatexError", "LimitError", "allow_size", "as_it_stands", "mathml"]

MAX_LENGTH = 20_000
MAX_DEPTH = 200
MAX_UNCLOSED = 12
_STACK = 128 * 2**20
"""The library takes under 2 KB for each level, so this holds any TeX within the limits of length."""
_STACK_SIZE_IS_GLOBAL = threading.Lock()

_TOKEN = re.compile(r"\\(?:[A-Za-z]+|.)|%[^\n]*|[{}]")
_MAY_OPEN = re.compile(r"[(\[]|\\[{lubB]|[^\0-\x7f]")
_TAG = re.compile(r"<(/?)[^>]*?(/?)>")
_MISREAD = re.compile(rf"\\(?:begin|\\|cfrac|mathop)|--|``|{DEFINES.pattern}")
"""The library takes these without complaint, and not always as LaTeX does."""
_STAND_IN = re.compile(rf"<mtext>{dialect.TAG}(\d{{1,5}})</mtext>")


def mathml(tex: str, *, display: bool = False) -> str:
    """Raises `LatexError` for TeX that cannot be typeset."""
    if markup := as_it_stands(tex, display):
        return markup
    allow_size(tex)
    if not _MISREAD.search(tex):
        with suppress(LatexError):
            return _converted(tex, display)
    if r"\tag" in tex and r"\begin{equation" not in tex and r"\notag" not in tex:
        tex = equations.numbered(tex, 0).tex
    respelling = dialect.Respelling(_accepts)
    tokens = expand(tokenize(tex), dialect.packages())
    allow_size("".join(tokens))
    tags = respelling.tags

    def tag(found: re.Match[str]) -> str:
        number = int(found[1])
        return re.sub("</?math>", "", mathml(tags[number])) if number < len(tags) else found[0]

    return _STAND_IN.sub(tag, _converted(respelling.of(tokens), display))


def as_it_stands(tex: str, display: bool) -> str:
    """Most formulas are short and need only the library. Empty for any other."""
    if len(tex) > MAX_DEPTH or _MISREAD.search(tex) or len(_MAY_OPEN.findall(tex)) > MAX_UNCLOSED:
        return ""
    try:
        return _converter().convert_with_local_state(tex, displaystyle=display)
    except LatexError:
        return ""


def allow_size(tex: str) -> None:
    """Raises `LimitError`."""
    if len(tex) > MAX_DEPTH:
        _allow_depth((token == "{") - (token == "}") for token in _TOKEN.findall(tex, 0, MAX_LENGTH))
    if len(tex) > MAX_LENGTH:
        raise LimitError(f"this TeX has {len(tex):,} characters; the limit is {MAX_LENGTH:,}")


def _converted(tex: str, display: bool) -> str:
    if found := DEFINES.search(tex):
        # The library would expand it with no limit on the length.
        raise LatexError(f"{found[0]} cannot be given another name")
    if len(tex) <= MAX_DEPTH and most_unclosed(tex, _arity) <= MAX_UNCLOSED:
        return _converter().convert_with_local_state(tex, displaystyle=display)
    allow_size(tex)
    # The library's time is in proportion to the length, and doubles with each open bracket.
    allowed = MAX_UNCLOSED + (MAX_LENGTH // max(len(tex), MAX_DEPTH)).bit_length() - 1
    if (unclosed := most_unclosed(tex, _arity)) > allowed:
        raise LatexError(f"it leaves {unclosed:,} of its brackets open; the limit for it is {allowed}")
    markup = _on_a_large_stack(tex, display)
    # Only the result shows all that nests without braces, such as \sqrt\sqrt x.
    _allow_depth(-1 if closes else 0 if empty else 1 for closes, empty in _TAG.findall(markup))
    return markup


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)


@lru_cache(maxsize=1024)
def _accepts(tex: str) -> bool:
    with suppress(LatexError):
        return bool(_converted(tex, False))
    return False


@lru_cache(maxsize=1024)
def _arity(command: str, given: int = 0) -> int:
    """The library says so when an argument is missing."""
    try:
        _converter().convert_with_local_state(command + "{red}" * given, displaystyle=False)
    except LatexError as error:
        if "Expected argument" in str(error):
            return _arity(command, given + 1)
    return given


def _allow_depth(steps: Iterable[int]) -> None:
    if any(depth > MAX_DEPTH for depth in accumulate(steps)):
        raise LimitError(f"this TeX is nested more than {MAX_DEPTH} deep, which is the limit")


def _on_a_large_stack(tex: str, display: bool) -> str:
    with ThreadPoolExecutor(1) as thread, _STACK_SIZE_IS_GLOBAL:
        usual = threading.stack_size(_STACK)
        try:
            job = thread.submit(_converter().convert_with_local_state, tex, displaystyle=display)
        finally:
            threading.stack_size(usual)
    return job.result()
