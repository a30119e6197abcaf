"""TeX to MathML. The library recurses without a limit, and would end the process: only this file calls it."""

import re
import threading
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from itertools import accumulate, pairwise

from math_core import LatexError, LatexToMathML

from kb.notation.spans import DEFINES
from kb.notation.unclosed import most_unclosed

__all__ = ["MAX_LENGTH", "LatexError", "LimitError", "mathml"]

MAX_LENGTH = 20_000
MAX_DEPTH = 200
MAX_UNCLOSED = 12
MAX_GROWTH = 50_000
"""The characters that a formula's own macros may add to it."""
_MAX_EXPANSIONS = 1000
_STACK = 128 * 2**20
"""The library takes under 2 KB for each level, so this holds any TeX within the limits of length."""
_STACK_SIZE_IS_GLOBAL = threading.Lock()

_TOKEN = re.compile(r"\\(?:[A-Za-z]+|.)|%[^\n]*|[{}]")
_HEAD = re.compile(r"^\\g?def\s*\\[A-Za-z]+\s*(?:#\d)+")
_MAY_OPEN = re.compile(r"[(\[]|\\[{lubB]|[^\0-\x7f]")
_TAG = re.compile(r"<(/?)[^>]*?(/?)>")


class LimitError(LatexError):
    """TeX that is too long or too deep. The other limits are estimates, which harmless TeX can meet."""


def mathml(tex: str, *, display: bool = False) -> str:
    """Raises `LatexError` for TeX that cannot be typeset."""
    if len(tex) <= MAX_DEPTH and not DEFINES.search(tex):
        if len(_MAY_OPEN.findall(tex)) <= MAX_UNCLOSED or most_unclosed(tex, _arity) <= MAX_UNCLOSED:
            return _converter(_MAX_EXPANSIONS).convert_with_local_state(tex, displaystyle=display)
    _allow_depth((token == "{") - (token == "}") for token in _TOKEN.findall(tex, 0, MAX_LENGTH))
    if len(tex) > MAX_LENGTH:
        raise LimitError(f"this TeX has {len(tex):,} characters; the limit is {MAX_LENGTH:,}")
    # The library's time is in proportion to the length, and doubles with each open bracket.
    allowed = MAX_UNCLOSED + (MAX_LENGTH // max(len(tex), MAX_DEPTH)).bit_length() - 1
    if (unclosed := most_unclosed(tex, _arity)) > allowed:
        raise LatexError(f"it leaves {unclosed:,} of its brackets open; the limit for it is {allowed}")
    markup = _on_a_large_stack(tex, display, _expansions(tex, unclosed))
    # Only the result shows all that nests without braces, such as \sqrt\sqrt x.
    _allow_depth(-1 if closes else 0 if empty else 1 for closes, empty in _TAG.findall(markup))
    return markup


@cache
def _converter(expansions: int) -> LatexToMathML:
    logos = {name: rf"\text{{{name}}}" for name in ("TeX", "LaTeX")}
    return LatexToMathML(
        macros=logos, allow_unreliable_rendering=True, fancy_error=False, max_expansions=expansions
    )


@lru_cache(maxsize=1024)
def _arity(command: str, given: int = 0) -> int:
    """The library says so when an argument is missing."""
    try:
        _converter(_MAX_EXPANSIONS).convert_with_local_state(command + "{red}" * given, displaystyle=False)
    except LatexError as error:
        if "Expected argument" in str(error):
            return _arity(command, given + 1)
    return given


def _allow_depth(steps: Iterable[int]) -> None:
    if any(depth > MAX_DEPTH for depth in accumulate(steps)):
        raise LimitError(f"this TeX is nested more than {MAX_DEPTH} deep, which is the limit")


def _expansions(tex: str, unclosed: int) -> int:
    """How many stay within the limits, even if each repeats the whole formula as its argument."""
    if not DEFINES.search(tex):
        return _MAX_EXPANSIONS
    # The library allows no definition inside another, so each lies within one of these parts.
    starts = [token.start() for token in _TOKEN.finditer(tex) if DEFINES.match(token[0])]
    parts = [tex[start:end] for start, end in pairwise([0, *starts, len(tex)])]
    uses = (Counter(re.findall(r"#\d", _HEAD.sub("", part))) for part in parts)
    copies = max(max(each.values(), default=1) for each in uses)

    def steps(size: int, added: int, limit: int) -> int:
        count = 0
        while count < _MAX_EXPANSIONS and (size := size * copies + added) <= limit:
            count += 1
        return count

    by_length = steps(len(tex), max(map(len, parts)), len(tex) + MAX_GROWTH)
    return min(by_length, steps(unclosed, unclosed, MAX_UNCLOSED))


def _on_a_large_stack(tex: str, display: bool, expansions: int) -> str:
    with ThreadPoolExecutor(1) as thread, _STACK_SIZE_IS_GLOBAL:
        usual = threading.stack_size(_STACK)
        try:
            job = thread.submit(_converter(expansions).convert_with_local_state, tex, displaystyle=display)
        finally:
            threading.stack_size(usual)
    if "Too many expansions" in str(job.exception()):
        raise LatexError(f"it expands macros more than {expansions:,} times, which is the limit for it")
    return job.result()
