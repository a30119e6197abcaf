"""Where an old name still stands after a rename, in what no edit changes: check code, and one's own words."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator

from kb.model.address import record_of, split
from kb.model.shapes import texts
from kb.notation.letters import GREEK, name_tex
from kb.notation.spans import CODE_OR_MATH, FORMULA, span_of
from kb.project import Project
from kb.reasoning.report import Report
from kb.store.checkcode import read_check_files
from kb.store.records import RecordFile
from kb.store.yaml.source_map import SourceMap, Value

_TEX = re.compile(
    r"\\(?:math(?:rm|it)|text[a-z]*|operatorname)\s*\{(?P<word>[^{}]*)\}"
    r"|\\(?:formula|label|tag|begin|end|[a-zC]*ref|math(?:bb|cal|scr|frak))\s*(?:\{[^{}]*\}|\w)"
    r"|\\(?P<operator>max|min)\b|\\[A-Za-z]+|[^\s{}]"
)
"""Its tokens, short of braces. A word in an upright font is one."""


def mentions_in_checks(project: Project, old: str) -> list[str]:
    """The lines of check code that name an address, as `file:line: text`."""
    report, (home, name) = project.report, split(old)
    quoted = rf"""|["']{re.escape(name)}["']""" if name else ""
    pattern = re.compile(_whole(old) + quoted)
    is_symbol = report.groups.get(old) == "symbols"
    homes = _sharing(report, old) if is_symbol else [home]
    found = []
    for path, content in read_check_files(project.root).items():
        if path.endswith(".py") and (name or home).encode() in content:
            text = content.decode(errors="replace")
            is_near = any(each in text for each in homes)
            numbers = _line_numbers(text, (match.start() for match in pattern.finditer(text) if is_near))
            numbers |= set(_symbol_uses(report, content, name, homes, is_near) if is_symbol else ())
            found += _listed(path, text, numbers)
    return found


def mentions_in_prose(before: Project, after: Project, old: str, word: str) -> list[str]:
    """The lines of records that still write a symbol or a formula as it was, once it is called `word`."""
    report, (home, name) = before.report, split(old)
    if (group := report.groups.get(old)) not in ("symbols", "formulas"):
        return []
    homes = _sharing(report, old) if group == "symbols" else [home]
    # With its own TeX, or with a name that is typeset alike, a symbol looks as it did.
    is_alike = name in report.scope(home).tex or name_tex(name) == name_tex(word)
    spellings = [] if is_alike else [[token for token, _ in _tokens(tex)] for tex in (name_tex(name), name)]
    found = []
    for record_id, file in after.by_id.items():
        is_near = record_id in homes
        if file.whole and (is_near or old.encode() in file.content):
            text, places = file.content.decode("utf-8-sig"), []
            for start, prose in _prose(file, text):
                places += [start + match.start() for match in re.finditer(_whole(old), prose)]
                places += [start + at for at in _places(prose, name, spellings)] if is_near else []
            found += _listed(file.path, text, _line_numbers(text, places))
    return found


def _whole(address: str) -> str:
    return rf"(?<![\w-]){re.escape(address)}(?![\w-]|\.\w)"


def _line_numbers(text: str, places: Iterable[int]) -> set[int]:
    return {text.count("\n", 0, at) + 1 for at in places}


def _listed(path: str, text: str, numbers: set[int]) -> list[str]:
    lines = enumerate(text.split("\n"), 1)
    return [f"{path}:{number}: {line.strip()}" for number, line in lines if number in numbers]


def _sharing(report: Report, symbol: str) -> list[str]:
    """Its record, and those to which a `from` brings it."""
    home, name = split(symbol)
    imports = report.references.get("from", ())
    theirs = (
        a for a in imports if home in map(record_of, report.formulas_behind(a)) and _reaches(report, a, name)
    )
    return [home, *map(record_of, theirs)]


def _reaches(report: Report, formula: str, symbol: str) -> bool:
    home, name = split(formula)
    is_named = report.groups[formula] == "formulas" and name.isidentifier()
    return symbol in report.scope(home).reach(name if is_named else report.formula_source(formula)).symbols


def _symbol_uses(report: Report, code: bytes, name: str, homes: list[str], is_near: bool) -> Iterator[int]:
    """The lines that give it a value, as `kb.formula(..., delta=1)` does, or that make it with sympy."""
    try:
        with warnings.catch_warnings(action="ignore"):
            calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    # With `kb.formula(address, **values)`, the keywords stand in some other call.
    is_passed_on = is_near and any(
        _called(c) == "formula" and None in (k.arg for k in c.keywords) for c in calls
    )
    for call in calls:
        words = [a for a in call.args if isinstance(a, ast.Constant) and isinstance(a.value, str)]
        named = [a for each in words if "/" in (a := report.resolve(str(each.value)) or "")]
        if named:
            is_ours = any(record_of(each) in homes and _reaches(report, each, name) for each in named)
        else:
            is_ours = is_passed_on or _called(call) == "formula"
        yield from (keyword.lineno for keyword in call.keywords if is_ours and keyword.arg == name)
        if is_near and _called(call) == "symbols":
            yield from (each.lineno for each in words if name in re.split(r"[\s,]+", str(each.value)))


def _called(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", "") or getattr(call.func, "id", ""))


def _prose(file: RecordFile, text: str) -> Iterator[tuple[int, str]]:
    """Where each text starts in the file, and its source there."""
    assert file.record
    wanted = {
        each.strip()
        for path, role, each in texts(file.record)
        if role.kind == "prose" and path[0] != "history"
    }
    root = SourceMap(text + "\n").root
    waiting: list[Value] = [root] if root else []
    for value in waiting:
        waiting += [entry.value for entry in value.entries]
        if isinstance(value.data, str) and value.data.strip() in wanted:
            source = text[value.start : value.end]
            yield value.start, source.replace("\\\\", "{\\") if value.style == '"' else source


def _places(prose: str, name: str, spellings: list[list[str]]) -> Iterator[int]:
    """In mathematics and in code; and among the words, if the name is no ordinary word."""
    word = rf"(?<![\w\\/]){re.escape(name)}(?!\w)"
    for match in CODE_OR_MATH.finditer(prose):
        if match[0].startswith("`"):
            yield from (match.start() + each.start() for each in re.finditer(word, match[0]))
        elif span_of(match):
            tokens = list(_tokens(match[0]))
            for at, (_, start) in enumerate(tokens):
                if any([token for token, _ in tokens[at : at + len(each)]] == each for each in spellings):
                    yield match.start() + start
    letter = GREEK.get(name_tex(name).removeprefix("\\"), "")
    if letter or not name.isalpha():
        words = FORMULA.sub(lambda shown: " " * len(shown[0]), prose)
        pattern = word + (rf"|(?<!\w){letter}(?!\w)" if letter and spellings else "")
        yield from (each.start() for each in re.finditer(pattern, words))


def _tokens(tex: str) -> Iterator[tuple[str, int]]:
    for match in _TEX.finditer(tex):
        yield (match["word"] or match["operator"] or match[0]).strip(), match.start()
