"""A record's text as LaTeX. Whatever is not Markdown, mathematics or a reference stays text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from kb.exporters.latex import mathematics
from kb.exporters.latex.characters import code, escaped
from kb.exporters.latex.images import picture
from kb.model.address import record_of
from kb.model.digests import digest
from kb.model.roles import TARGETS
from kb.notation import markdown
from kb.notation.spans import Span
from kb.notation.tokens import LatexError
from kb.reasoning.report import Report
from kb.site.cross_references import Target
from kb.site.passages import Passage
from kb.terms.errors import FormulaError

_MAX_LISTS = 4
"""LaTeX nests no more."""
_MAX_STYLES = 8
_LINE = 80
"""The characters that fit across the page."""
_STYLES = {"em": r"\emph", "strong": r"\textbf"}
_LISTS = {"bullet_list": "itemize", "ordered_list": "enumerate", "blockquote": "quote"}


class Prose:
    """Keeps what the texts of one document share."""

    def __init__(self, report: Report, site: Path) -> None:
        self.report, self.site = report, site
        self.images: dict[str, bytes] = {}
        self.as_source = Counter[str]()
        self.labels: set[str] = set()
        """Of the equations written so far."""
        self.tags: dict[str, str] = {}
        """What to print for each equation that is referred to, should it get no label."""

    def block(self, text: str, record_id: str) -> str:
        return _Latex(self, text.strip(), record_id).block(_Place())

    def noted(self, text: str, record_id: str) -> str:
        r"""For the argument of a `\kbnote`. An import passes over that, so it holds no label."""
        return _Latex(self, text.strip(), record_id).block(_Place(in_argument=True))

    def line(self, text: str, record_id: str, *, links: bool = True) -> str:
        return _Latex(self, text.strip(), record_id).line(links)

    def linked(self, message: str) -> str:
        """Plain text, in which only addresses mean anything."""
        return _Latex(self, message, "").text(message, links=True)

    def labelled(self, address: str) -> str:
        """The address itself if the document has a label for it, or else its record's ID."""
        return address if self.report.groups.get(address) in TARGETS["citable"] else record_of(address)

    def formula(self, tex: Callable[[], str], source: str, record_id: str) -> str:
        try:
            found = mathematics.inline(tex()) or "{}"
        except (FormulaError, LatexError):
            self.as_source[record_id] += 1
            return code(source)
        if len(found) > 2 * _LINE:
            # No line breaks between \left and \right.
            found = re.sub(r"\\(?:(l)eft|(r)ight|middle)(?![A-Za-z])", r"\\big\1\2", found)
        return f"${found}$"

    def finished(self, latex: str) -> str:
        """An equation that is printed as source, or not at all, cannot be referred to."""

        def replaced(match: re.Match[str]) -> str:
            if match[2] in self.labels or match[2] not in self.tags:
                return match[0]
            return f"({self.tags[match[2]]})" if match[1] else self.tags[match[2]]

        return re.sub(r"\\(eq)?ref\{([^{}]*)\}", replaced, latex)


class _Place(NamedTuple):
    lists: int = 0
    in_argument: bool = False
    """Of a command, where LaTeX allows no verbatim text and no table that runs over pages."""
    in_line: bool = False
    """In a title, a link or a cell, which has no room for a display."""
    links: bool = True


class _Latex(Passage):
    def __init__(self, prose: Prose, source: str, record_id: str) -> None:
        super().__init__(prose.report, source, record_id)
        self.prose, self.place = prose, _Place()
        self.footnotes: dict[str, SyntaxTreeNode] = {}

    def line(self, links: bool) -> str:
        tree = _tree(markdown.parser().parseInline(self.marked()))
        return self._within(tree, in_line=True, links=links)

    def block(self, place: _Place) -> str:
        self.place, text = place, self.marked()
        if markdown.is_plain(text):
            return self.text(text, links=True)
        tree = _tree(markdown.parser().parse(markdown.with_bars_kept(text)))
        for node in tree.children:
            if node.type == "footnote_reference" and not place.in_argument:
                self.footnotes.setdefault(node.meta["label"], node)
        notes = list(self.footnotes.values())
        body = self._blocks(node for node in tree.children if node not in notes)
        unused, self.footnotes = list(self.footnotes.values()), {}
        return "\n\n".join(filter(None, [body, self._blocks(unused)]))

    def escaped(self, text: str) -> str:
        return escaped(text)

    def mention(self, address: str, words: str) -> str:
        return rf"\kbmention{{{self.prose.labelled(address)}}}{{{escaped(words)}}}"

    def reference(self, match: re.Match[str], target: Target, links: bool) -> str:
        if not match["label"]:
            words, label = escaped(target.words), self.prose.labelled(target.address or target.record_id)
            if links and target.words == target.address:
                return self.mention(target.address, target.words)
            return rf"\hyperref[{label}]{{{words}}}" if links else words
        label, tex = _equation_label(target.record_id, target.words), rf"\text{{{target.words}}}"
        self.prose.tags[label] = self.prose.formula(lambda: tex, target.words, self.record_id)
        return rf"\eqref{{{label}}}" if match["style"] else rf"\ref{{{label}}}"

    def mathematics(self, match: re.Match[str], span: Span, source: str) -> str:
        tail = match["tail"]
        try:
            tex, labels = self.written_out(span, match.string)
            if not tex.strip():
                return tail
            if not span.display or self.place.in_line:
                return f"${mathematics.inline(tex) or '{}'}${tail}"
            fresh = (
                {}
                if self.place.in_argument
                else {t: _equation_label(self.record_id, t) for t in labels.values()}
            )
            fresh = {tag: label for tag, label in fresh.items() if label not in self.prose.labels}
            unplaced = dict(fresh)
            shown = mathematics.displayed(
                tex, lambda t: rf"\label{{{unplaced.pop(t)}}}" if t in unplaced else ""
            )
        except LatexError:
            self.prose.as_source[self.record_id] += 1
            return code(" ".join(source.split())) + tail
        self.prose.labels.update(label for tag, label in fresh.items() if tag not in unplaced)
        return shown + tail

    def _blocks(self, nodes: Iterable[SyntaxTreeNode]) -> str:
        return "\n\n".join(filter(None, map(self._node, nodes)))

    def _within(self, parent: SyntaxTreeNode, **changes: int) -> str:
        """Its children, in a place that differs so."""
        outer, self.place = self.place, self.place._replace(**changes)  # type: ignore[arg-type]
        if any(child.block and child.type != "inline" for child in parent.children):
            found = self._blocks(parent.children)
        else:
            found = "".join(map(self._node, parent.children))
        self.place = outer
        return found

    def _node(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "text":
                return self.text(node.content, links=self.place.links)
            case "softbreak" | "hardbreak":
                return " " if self.place.in_line or node.type == "softbreak" else "\\leavevmode\\newline\n"
            case "code_inline":
                return code(self.restored(node.content))
            case "em" | "strong":
                return f"{_STYLES[node.type]}{{{self._within(node, in_argument=True)}}}"
            case "link":
                return self._link(str(node.attrs["href"]), self._within(node, in_line=True, links=False))
            case "image":
                return self._image(str(node.attrs["src"]), self.restored(node.content))
            case "footnote_ref" if not self.place.in_line and node.meta["label"] in self.footnotes:
                note = self.footnotes.pop(node.meta["label"])
                # A footnote within a footnote would be lost.
                others, self.footnotes = self.footnotes, {}
                text, self.footnotes = self._within(note, in_argument=True), others
                return rf"\footnote{{{text}}}"
            case "footnote_ref" | "footnote_reference":
                return (
                    rf"\textsuperscript{{{escaped(self.restored(node.meta['label']))}}}{self._within(node)}"
                )
            case "heading":
                return rf"\noindent\textbf{{{self._within(node, in_line=True)}}}\nopagebreak"
            case "fence" | "code_block":
                return self._code(self.restored(node.content).rstrip().expandtabs(4))
            case "hr":
                return r"\noindent\rule{\linewidth}{0.4pt}"
            case "table":
                return self._table(node)
            case "bullet_list" | "ordered_list" | "blockquote":
                return self._list(node)
        return self._within(node)

    def _link(self, url: str, words: str) -> str:
        if not (self.place.links and re.match("https?:|mailto:", url, re.IGNORECASE)):
            return words
        return r"\href{" + re.sub("[%#]", r"\\\g<0>", quote(url, safe="%#:/?=&+,;@")) + f"}}{{{words}}}"

    def _image(self, url: str, words: str) -> str:
        if found := picture(self.prose.site, url):
            self.prose.images[found.name] = found.content
            return rf"\includegraphics[width={found.width:.4f}\linewidth]{{{found.name}}}"
        return self._link(url, f"{escaped(words)} (image: {code(url)})")

    def _code(self, text: str) -> str:
        lines = text.split("\n")
        fits = all(len(line) <= _LINE and line.isprintable() for line in lines)
        if fits and not self.place.in_argument and not re.search(r"\\end|ref\{", text):
            return f"\\begin{{verbatim}}\n{text}\n\\end{{verbatim}}"
        return "\\noindent" + "\\newline\n".join(code(line or " ") for line in lines)

    def _list(self, node: SyntaxTreeNode) -> str:
        depth, name = self.place.lists + 1, _LISTS[node.type]
        if name == "quote":
            body = self._within(node, lists=depth)
            return body if depth > _MAX_LISTS else f"\\begin{{quote}}\n{body}\n\\end{{quote}}"
        start = int(node.attrs.get("start", 1))
        items = [
            (f"{number}." if name == "enumerate" else "•", self._within(item, lists=depth))
            for number, item in enumerate(node.children, start)
        ]
        if depth > _MAX_LISTS:
            return "\n\n".join(f"{mark} {text}" for mark, text in items)
        # Inner lists count in letters, of which there are 26.
        is_counted = start == 1 and (name == "itemize" or len(items) <= 26)
        rows = (rf"\item{'' if is_counted else f'[{mark}]'} {_guarded(text)}" for mark, text in items)
        return "\n".join([rf"\begin{{{name}}}", *rows, rf"\end{{{name}}}"])

    def _table(self, node: SyntaxTreeNode) -> str:
        rows = [row.children for part in node.children for row in part.children]
        widths = [
            min(max(len(self.restored(cell.children[0].content)) for cell in column) + 4, _LINE)
            for column in zip(*rows, strict=True)
        ]
        if sum(widths) <= _LINE:
            layout = "".join(
                str(cell.attrs.get("style", "l")).removeprefix("text-align:")[0] for cell in rows[0]
            )
        else:
            roots = [width**0.5 for width in widths]
            layout = "".join(rf"L{{{root / sum(roots):.3f}}}" for root in roots)
        head, *body = (
            _guarded(" & ".join(self._within(c, in_line=True) for c in row)) + r" \\" for row in rows
        )
        name = "tabular" if self.place.in_argument else "longtable"
        lines = [rf"\begin{{{name}}}{{{layout}}}", r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
        return "\n".join([r"\leavevmode", *lines, rf"\end{{{name}}}"])


def _tree(tokens: list[Token]) -> SyntaxTreeNode:
    """Without emphasis that is nested more deeply than TeX, or Python, could follow."""
    for token in tokens:
        if token.children:
            shallow = [each for each in token.children if each.level < _MAX_STYLES or each.tag not in _STYLES]
            # An image's words are read from its content.
            token.children = [each.copy(children=None) if each.children else each for each in shallow]
    return SyntaxTreeNode(tokens)


def _guarded(latex: str) -> str:
    """Its start is not taken for an option of the command before it."""
    return "{}" * latex.lstrip().startswith(("[", "*", "(")) + latex


def _equation_label(record_id: str, tag: str) -> str:
    """No address has a colon."""
    return f"{record_id}:{tag if re.fullmatch('[A-Za-z0-9.]+', tag) else digest(tag)[:8]}"
