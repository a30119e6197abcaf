"""The ways in which mathematics trips YAML, each with a message that says how to quote."""

import re
from typing import Any, NamedTuple

import yaml

MAX_DEPTH = 32
TOO_DEEP = f"nested more than {MAX_DEPTH} deep, which is the limit"
HOW_TO_QUOTE = "put the text in single quotes, or on its own lines after '>-'"

# \n, \t and \r also have honest uses, so only TeX's own commands count after those.
_EATEN = re.compile(
    r"(?<!\\)(?:\\\\)*(\\(?:[abefvLNP][A-Za-z]*|_"
    r"|(?:nu|nabla|neq?|neg|ni|not|notin|norm|nmid|ngeq|nleq|newcommand|nolimits|nonumber|nexists"
    r"|tau|theta|times|to|top|text[a-z]*|tanh?|tilde|tfrac|tbinom|tag|tr|triangle[a-z]*|therefore"
    r"|rho|right[a-z]*|rangle|rceil|rfloor|rvert|rVert|rbrace|rm|ref)(?![A-Za-z])))"
)
_TIGHT_COMMENT = re.compile(r"[ \t]+#[^\s#]")
_HARD_SPACE = re.compile(r" *(?:- )?(?:[\w -]+:|-)?\xa0")
_OPEN_MATH = re.compile(r"[ \t]+#.*\$")
_SUSPECT = re.compile(r"[ \t]#(?:[^\s#]|.*\$)")
_ONE_WORD_KEYS = {
    "status",
    "strength",
    "by",
    "relation",
    "complete",
    "refutes",
    "run",
    "date",
    "version",
    "year",
}


class Fault(NamedTuple):
    line: int
    column: int
    code: str
    message: str


def fault_at(mark: Any, code: str, message: str) -> Fault:
    return Fault(mark.line + 1, mark.column + 1, code, message)


def syntax_fault(error: yaml.YAMLError, text: str) -> Fault:
    if isinstance(error, yaml.reader.ReaderError):
        line = text.encode()[: error.position].count(b"\n") + 1
        return Fault(line, 1, "syntax", f"the file holds a character that YAML forbids: {error.reason}")
    assert isinstance(error, yaml.MarkedYAMLError)
    problem, context, mark = error.problem or "", error.context or "", error.problem_mark
    assert mark is not None
    lines = text.splitlines()
    for number in range(min(mark.line, len(lines) - 1), max(mark.line - 3, -1), -1):
        if hard := _HARD_SPACE.match(lines[number]):
            return Fault(number + 1, hard.end(), "syntax", "this is a no-break space; type a plain one")
    if "nesting depth" in problem:
        return fault_at(mark, "limit", TOO_DEEP)
    if "mapping values are not allowed" in problem:
        cause = f"an unquoted ': ' starts a new key; if it belongs to the text, {HOW_TO_QUOTE}"
        return fault_at(mark, "quoting", cause + "; if it is a key, check its indentation")
    if "escape" in problem or "hexdecimal" in problem:
        return fault_at(mark, "quoting", f"double quotes read a backslash as an escape; {HOW_TO_QUOTE}")
    if "tab" in problem or text[mark.index : mark.index + 1] == "\t":
        return fault_at(mark, "syntax", "YAML does not allow a tab here; indent with spaces")
    if error.context_mark and ("quoted scalar" in context or "flow" in context or "simple key" in context):
        mark = error.context_mark
    cause = f"not valid YAML: {problem} {context}".strip()
    return fault_at(mark, "syntax", f"{cause}; check the indentation and brackets, or {HOW_TO_QUOTE}")


def quoting_faults(text: str) -> list[Fault]:
    """Valid YAML that does not hold what its author typed."""
    if not ("#" in text and _SUSPECT.search(text)) and not ('"' in text and _EATEN.search(text)):
        return []
    faults = []
    previous = ""
    for event in yaml.parse(text, yaml.CBaseLoader):
        if not isinstance(event, yaml.ScalarEvent) or not event.start_mark or not event.end_mark:
            continue
        start, end = event.start_mark.index, event.end_mark.index
        if event.style == '"' and (eaten := _EATEN.search(text[start:end])):
            cause = f"double quotes turn the TeX command {eaten[1]} into a control character"
            faults.append(fault_at(event.start_mark, "quoting", f"{cause}; {HOW_TO_QUOTE}"))
        elif not event.style and previous.lower() not in _ONE_WORD_KEYS and _is_cut(event.value, text, end):
            cause = f"' #' starts a comment and cuts this text short; {HOW_TO_QUOTE}"
            faults.append(fault_at(event.end_mark, "quoting", f"{cause} (for a comment, write '# ')"))
        previous = event.value
    return faults


def _is_cut(value: str, text: str, end: int) -> bool:
    return bool(_TIGHT_COMMENT.match(text, end) or (value.count("$") % 2 and _OPEN_MATH.match(text, end)))
