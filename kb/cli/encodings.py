"""Lets kb run where the locale or the output is not UTF-8."""

import codecs
import io
import os
import sys

_IN_ASCII = {
    "✓": "+", "✗": "x", "○": "o", "■": "#", "◆": "*", "│": "|", "…": "...", "“": '"', "”": '"', "«": "<<",
    "»": ">>", "←": "<-", "→": "->", "⟶": "-->", "⇒": "=>", "¬": "not ", "≤": "<=", "≥": ">=", "≠": "!=",
    "≲": "<~", "≳": ">~", "≈": "~=", "±": "+/-", "−": "-", "×": "*", "÷": "/",
}  # fmt: skip
"""kb's own marks."""


def leave_ascii_locale() -> None:
    """Start again in UTF-8 mode, as Python does by default. In ASCII it cannot even name a file `é.png`."""
    if sys.getfilesystemencoding() == "ascii" and os.environ.get("PYTHONUTF8") != "1":
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONUTF8": "1"})


def spell_out_unprintables() -> None:
    """A mark that the output's encoding lacks is printed in ASCII, and any other character as its escape."""
    codecs.register_error("kb", _spelt_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="kb")


def _spelt_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    # A message about the character itself must not become "'>=' cannot be used: write '>='".
    is_quoted = error.object[max(error.start - 1, 0) : error.start + 2] == f"'{character}'"
    escape = ascii(character)[1:-1]
    return escape if is_quoted else _IN_ASCII.get(character, escape), error.start + 1
