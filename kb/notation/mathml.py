"""TeX to MathML."""

from functools import cache

from math_core import LatexError, LatexToMathML

__all__ = ["LatexError", "mathml"]


@cache
def _converter() -> LatexToMathML:
    logos = {name: rf"\text{{{name}}}" for name in ("TeX", "LaTeX")}
    return LatexToMathML(macros=logos, allow_unreliable_rendering=True, fancy_error=False)


def mathml(tex: str, *, display: bool = False) -> str:
    """Raises `LatexError` for TeX that cannot be typeset."""
    return _converter().convert_with_local_state(tex, displaystyle=display)
