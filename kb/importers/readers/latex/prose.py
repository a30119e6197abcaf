"""LaTeX's text to Markdown, with marks for all that is more than words."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec  # type: ignore[import-untyped]

from kb.importers.drafts import bad_file
from kb.importers.readers.latex import blocks
from kb.importers.readers.latex import vocabulary as known
from kb.importers.readers.latex.marks import (
    MARK,
    Block,
    Cite,
    Code,
    Footnote,
    Heading,
    Key,
    Label,
    Link,
    Mark,
    Maths,
    Picture,
    Place,
    Ref,
    listed,
)
from kb.importers.readers.latex.source import Source
from kb.importers.readers.latex.theorems import LEVELS
from kb.notation.bibtex_text import decode

Node = Any
"""One of pylatexenc's, which has no types."""

_TYPOGRAPHY = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "~": " ", "!`": "¡", "?`": "¿"}
_TYPED = re.compile("|".join(map(re.escape, _TYPOGRAPHY)))
_KEY = re.compile(r"(?:^|,)\s*(name|note|label|restate)\s*=")
_LONGEST_QUOTED = 120
"""The arguments of an unknown command are converted if they are longer."""


class Prose:
    """Raises `KbError` for what the parser cannot take."""

    def __init__(self, source: Source) -> None:
        self._source, self._marks = source, source.marks
        self._restatable: dict[str, str] = {}
        """The label of the theorem that each command repeats."""
        self._floats: dict[str, int] = {}

    def of(self, text: str) -> str:
        context = macrospec.LatexContextDb()
        environments = dict.fromkeys(self._source.theorems.environments(), "[") | known.ENVIRONMENTS
        environments |= {f"rep{name}": "{" for name in self._source.theorems.environments()}
        context.add_context_category(
            "kb",
            macros=[macrospec.MacroSpec(name, _parser(name, each)) for name, each in known.MACROS.items()],
            environments=[macrospec.EnvironmentSpec(*item) for item in environments.items()],
            specials=[macrospec.SpecialsSpec("&")],
        )
        context.set_unknown_macro_spec(macrospec.MacroSpec(""))
        context.set_unknown_environment_spec(macrospec.EnvironmentSpec(""))
        try:
            # The paragraph at the end lets a last command look for its arguments.
            nodes = latexwalker.LatexWalker(
                text + "\n\n{}", context, tolerant_parsing=False
            ).get_latex_nodes()[0]
        except latexwalker.LatexWalkerError as error:
            place = self._source.place(getattr(error, "pos", None) or 0)
            raise bad_file(*place, "syntax", f"this cannot be read: {getattr(error, 'msg', error)}") from None
        except RecursionError:
            place = self._source.place(text.find("["))
            raise bad_file(
                *place, "limit", "from here on, optional arguments are nested too deeply"
            ) from None
        return self._nodes(nodes)

    def _place(self, node: Node) -> Place:
        return self._source.place(node.pos)

    def _mark(self, kind: Callable[..., Mark], node: Node, *fields: object) -> str:
        return self._marks.add(kind(self._place(node), self._marks.restored(node.latex_verbatim()), *fields))

    def _raw(self, node: Node | None) -> str:
        if node is None:
            return ""
        text = node.latex_verbatim()
        return self._marks.restored(
            text[1:-1] if isinstance(node, latexwalker.LatexGroupNode) else text
        ).strip()

    def _text(self, node: Node | None) -> str:
        return self._nodes([node]) if node else ""

    def _arguments(self, node: Node) -> list[Node]:
        given: list[Node] = node.nodeargd.argnlist if node.nodeargd else []
        # With no braces, the parser takes one character of a mark for the argument.
        if any(each and each.latex_verbatim() == "\ue010" for each in given):
            raise bad_file(*self._place(node), "syntax", "this argument needs braces around it")
        return given

    def _nodes(self, nodes: Sequence[Node]) -> str:
        pieces, waiting = [], list(reversed(nodes))
        styles: list[tuple[int, str]] = []
        while waiting:
            node = waiting.pop()
            if isinstance(node, latexwalker.LatexCharsNode):
                pieces.append(self._characters(node.chars, waiting))
            elif isinstance(node, latexwalker.LatexGroupNode):
                pieces.append(self._nodes(node.nodelist))
            elif isinstance(node, latexwalker.LatexEnvironmentNode):
                pieces.append(self._environment(node))
            elif not isinstance(node, latexwalker.LatexMacroNode):
                pieces.append(blocks.escaped(node.latex_verbatim()))
            elif node.macroname in known.SWITCHES:
                styles.append((len(pieces), known.SWITCHES[node.macroname]))
            elif node.macroname == "item" and node.nodeargd:
                pieces.append("\n\n" + self._text(node.nodeargd.argnlist[0]) + " ")
            else:
                pieces.append(self._command(node, waiting))
        for start, style in reversed(styles):
            pieces[start:] = [self._styled(style, "".join(pieces[start:]), nodes[0])]
        return "".join(pieces)

    def _characters(self, text: str, waiting: list[Node]) -> str:
        last = next(MARK.finditer(text, max(text.rfind("\ue010"), 0)), None)
        if last and not text[last.end() :].strip() and isinstance(link := self._marks.at(last), Link):
            if link.source.startswith(r"\href") and waiting:
                link.words = self._text(waiting.pop())
                text = text[: last.end()]
        text = re.sub(r"\s+", lambda gap: "\n\n" if gap[0].count("\n") > 1 else " ", text)
        return blocks.escaped(_TYPED.sub(lambda typed: _TYPOGRAPHY[typed[0]], text))

    def _styled(self, style: str, text: str, node: Node) -> str:
        if style != known.CODE:
            return blocks.emphasised(text, style)
        if MARK.search(text) or "\n" in text or not text.strip():
            return text
        return self._mark(Code, node, blocks.unescaped(text))

    def _command(self, node: Node, waiting: list[Node]) -> str:
        name, given = node.macroname, self._arguments(node)
        # As another's argument with no braces, it has none of its own.
        if len(given) < len(known.MACROS.get(name, "")):
            return self._marks.kept(self._place(node), f"\\{name}", f"\\{name} lacks its argument")
        if name in known.WORDS:
            return blocks.escaped(known.WORDS[name])
        if name in known.LAYOUT:
            return ""
        if name.endswith("script") and given and re.fullmatch(r"[-+\d]+", self._raw(given[0])):
            return decode(node.latex_verbatim())
        if name in known.LAST_ARGUMENT:
            return self._text(given[-1])
        if name in known.STYLES:
            return self._styled(known.STYLES[name], self._text(given[0]), node)
        if name in known.HEADINGS:
            level = LEVELS.index(name) if name in LEVELS else len(LEVELS)
            return self._mark(Heading, node, level, self._text(given[-1]), given[0] is None)
        if name in known.REFERENCES:
            return self._mark(
                Ref,
                node,
                name,
                [
                    label
                    for each in given[1 + (name in known.BY_KIND) :]
                    for label in self._labels(name, each)
                ],
            )
        if name in known.CITATIONS:
            before, after = given[1:3] if given[2] else (None, given[1])
            return self._mark(
                Cite, node, name, listed(self._raw(given[3])), self._text(before), self._text(after)
            )
        if name == "kbset":
            return self._key(
                node, self._raw(given[0]), given[1], is_text=self._raw(given[0]) not in known.REFERENCE_KEYS
            )
        if name == "setcounter":
            return self._mark(Key, node, name, self._raw(given[0]), self._raw(given[1]))
        if name in known.KEYS or name in known.REMARKS:
            is_text = name in ("title", "author", "date", "abstract", *known.REMARKS) or "icml" in name
            value = given[0 if name == "icmlauthor" else -1] if given else None
            return self._key(node, name.removeprefix("icml"), value, is_text=is_text)
        return self._other(node, given, waiting)

    def _labels(self, command: str, node: Node) -> list[str]:
        """Only cleveref takes a list."""
        return (
            listed(self._raw(node))
            if "cref" in command.lower() or command in known.BY_KIND
            else [" ".join(self._raw(node).split())]
        )

    def _key(self, node: Node, key: str, value: Node | None, *, is_text: bool) -> str:
        return self._mark(Key, node, key, self._raw(value), self._text(value) if is_text else "")

    def _other(self, node: Node, given: list[Node], waiting: list[Node]) -> str:
        match node.macroname:
            case "\\" | "linebreak":
                return known.LINE_BREAK
            case "hspace":
                return " "
            case "label":
                return self._mark(Label, node, " ".join(self._raw(given[-1]).split()))
            case "footnote" | "footnotetext":
                return self._mark(Footnote, node, self._text(given[-1]))
            case "includegraphics":
                return self._mark(Picture, node, self._raw(given[-1]))
            case "kbformula":
                return self._mark(Maths, node, rf"\formula{{{self._raw(given[0])}}}", False)
            case "caption":
                return f"\n\n{blocks.CAPTION}{self._text(given[-1])}\n\n"
            case "hyperref":
                words = self._text(given[1])
                if not given[0] or any(self._marks.within(words, Ref)):
                    return words
                return f"{words} ({self._mark(Ref, node, 'cref', [self._raw(given[0])])})"
            case "href" | "url":
                words = self._text(given[1]) if given[1:] else ""
                return self._mark(Link, node, blocks.unescaped(self._raw(given[0])), words)
            case "enquote":
                return f"“{self._text(given[-1])}”"
            case "texorpdfstring":
                return self._text(given[0])
            case "multicolumn":
                return self._text(given[-1]) + blocks.CELL * (
                    int(n) - 1 if re.fullmatch(r"\d\d?", n := self._raw(given[0])) else 0
                )
            case name if name in self._restatable:
                if waiting and getattr(waiting[-1], "chars", "").startswith("*"):
                    waiting[-1].chars = waiting[-1].chars[1:]
                return self._mark(
                    Block, node, "restated", self._mark(Ref, node, "cref", [self._restatable[name]]), ""
                )
        if letter := _letter(node, self._raw(given[0]) if given else ""):
            return blocks.escaped(letter)
        return self._unknown(node, waiting)

    def _unknown(self, node: Node, waiting: list[Node]) -> str:
        source = node.latex_verbatim().rstrip()
        gap = node.latex_verbatim()[len(source) :]
        shown = ""
        while waiting and isinstance(waiting[-1], latexwalker.LatexGroupNode):
            group, gap = waiting.pop(), ""
            text = group.latex_verbatim()
            has_more = len(text) > _LONGEST_QUOTED or re.search(
                r"\\(?:begin|label|\w*ref|uses|cite)|\ue010", text
            )
            if shown or (has_more and node.macroname not in known.ASIDES):
                shown += f"{{{self._nodes(group.nodelist)}}}"
            else:
                source += text * (text != "{}")
        cause = f"\\{node.macroname} is not known"
        return (
            self._marks.kept(self._place(node), self._marks.restored(source), cause) + shown + " " * bool(gap)
        )

    def _environment(self, node: Node) -> str:
        name, given = node.environmentname, self._arguments(node)
        if name in known.LISTS:
            return self._list(node, self._raw(given[0]))
        if name in known.TABLES:
            return blocks.table(
                [[self._nodes(c) for c in _split(r, "&")] for r in _split(node.nodelist, "\\")]
            )
        if name == "thebibliography":
            return "".join(
                self._mark(
                    Block, item[0], "bibitem", self._raw(item[0].nodeargd.argnlist[1]), self._nodes(item[1:])
                )
                for item in _split(node.nodelist, "bibitem", keeping=True)[1:]
            )
        if name.startswith("rep") and self._source.theorems.get(name[3:]) and given:
            title = self._mark(Ref, node, "ref", [self._raw(given[0])])
            return self._mark(Block, node, name[3:], title, self._nodes(node.nodelist))
        if not (name in known.ENVIRONMENTS or name in known.SUMMARIES or self._source.theorems.get(name)):
            return self._unknown_environment(node)
        body = self._nodes(node.nodelist)
        if name.startswith("restatable"):
            kind = kind if self._source.theorems.get(kind := self._raw(given[1])) else "theorem"
            return self._theorem(node, kind, self._text(given[0]), body, self._raw(given[2]))
        if name in known.PROOFS:
            return self._mark(
                Block, node, "proof", self._text(given[0]) or "Sketch" * ("sketch" in name), body
            )
        if name in known.SUMMARIES:
            return self._mark(Block, node, name, "", body)
        if self._source.theorems.get(name):
            return self._theorem(node, name, self._text(given[0]) if given else "", body)
        if name in known.QUOTATIONS:
            return blocks.quotation(body)
        if name in known.FLOATS:
            return self._float(name.removeprefix("wrap").rstrip("*").title(), body)
        if name == "subequations":
            return self._with_one_label(body)
        start = self._mark(Key, node, "appendix", "", "") if name.startswith("appendi") else ""
        return f"\n\n{start}{body}\n\n"

    def _with_one_label(self, body: str) -> str:
        """kb numbers each equation alone, so the label of a group goes to its first."""
        first = next(
            (each for each in self._marks.within(body, Maths) if each.tex.startswith(r"\begin")), None
        )

        def moved(match: re.Match[str]) -> str:
            if not (first and isinstance(label := self._marks.at(match), Label)):
                return match[0]
            first.tex = first.tex.replace("}", rf"}}\label{{{label.name}}}", 1)
            return ""

        return MARK.sub(moved, body)

    def _unknown_environment(self, node: Node) -> str:
        name, nodes = node.environmentname, list(node.nodelist)
        source = rf"\begin{{{name}}}"
        while nodes and isinstance(nodes[0], latexwalker.LatexGroupNode) and nodes[0].len < _LONGEST_QUOTED:
            source += self._marks.restored(nodes.pop(0).latex_verbatim())
        start = self._marks.kept(self._place(node), source, f"the environment {name} is not known")
        end = self._mark(Code, node, rf"\end{{{name}}}")
        return f"\n\n{start} {self._nodes(nodes)} {end}\n\n"

    def _theorem(self, node: Node, kind: str, title: str, body: str, command: str = "") -> str:
        """`command` repeats it. thmtools gives that, the label and the title as keys."""
        if _KEY.match(title):
            _, *parts = _KEY.split(title)
            keys = {key: value.strip() for key, value in zip(parts[::2], parts[1::2], strict=True)}
            title, command = keys.get("name", keys.get("note", "")), keys.get("restate", command)
            body = (
                self._mark(Label, node, blocks.unescaped(keys["label"])) if "label" in keys else ""
            ) + body
        if command:
            label = next(self._marks.within(body, Label), None)
            self._restatable[command] = label.name if label else command
            body += "" if label else self._mark(Label, node, command)
        return self._mark(Block, node, kind, title, body)

    def _float(self, kind: str, body: str) -> str:
        number = self._floats[kind] = self._floats.get(kind, 0) + (blocks.CAPTION in body)
        for label in self._marks.within(body, Label):
            label.kind, label.shown = label.kind or kind, label.shown or str(number)
        return (
            "\n\n"
            + body.replace(blocks.CAPTION, blocks.emphasised(f"{kind} {number}.", known.BOLD) + " ")
            + "\n\n"
        )

    def _list(self, node: Node, options: str) -> str:
        before, *items = _split(node.nodelist, "item", keeping=True)
        is_numbered = "enum" in node.environmentname
        counted = blocks.item_labels(options) if is_numbered else None
        start = re.search(r"start\s*=\s*(\d{1,4})", options)
        lines, number = [], int(start[1]) - 1 if start else 0
        for head, *rest in items:
            own, body = self._text(head.nodeargd.argnlist[0]), self._nodes(rest)
            number += not own
            shown = own or (counted(number) if counted else str(number))
            for label in self._marks.within(body, Label):
                label.kind, label.shown = label.kind or "item", label.shown or shown.rstrip(".")
            lead = blocks.emphasised(shown, known.BOLD) + " " if own or counted else ""
            lines.append(
                blocks.item(f"{number}. " if is_numbered and not lead else "- ", lead + body.lstrip())
            )
        return f"{self._nodes(before)}\n\n" + "\n".join(lines) + "\n\n"


def _parser(name: str, kinds: str) -> Any:
    """After a space, a bracket on a new line of a table is its text."""
    return macrospec.MacroStandardArgsParser(kinds, optional_arg_no_space=name == "\\")


def _split(nodes: Sequence[Node], at: str, *, keeping: bool = False) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for node in nodes:
        if at in (getattr(node, "macroname", None), getattr(node, "specials_chars", None)):
            parts.append([node] * keeping)
        else:
            parts[-1].append(node)
    return parts


@cache
def _letters() -> Any:
    return latex2text.LatexNodes2Text()


def _letter(node: Node, argument: str) -> str:
    """An accented letter, or a sign that pylatexenc has a character for."""
    spec = _letters().latex_context.get_macro_spec(node.macroname)
    if node.macroname in known.ACCENTS:
        is_letter = re.fullmatch(r"\w{0,2}|\\(?:[ijoOlL]|ae|AE)", argument)
        return unicodedata.normalize("NFC", _letters().node_to_text(node)) if is_letter else ""
    sign = getattr(spec, "simplify_repl", None)
    return sign if isinstance(sign, str) and "%" not in sign else ""
