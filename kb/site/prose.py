"""A record's text as safe HTML: Markdown, typeset mathematics, and a link for each address."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from markdown_it.token import Token
from markupsafe import Markup, escape

from kb.model.digests import digest
from kb.notation import markdown
from kb.notation.html import as_source, plain, typeset
from kb.notation.layout import Piece
from kb.notation.placement import neighbours, placed
from kb.notation.scanning import running_text
from kb.notation.spans import CODE_OR_MATH, EQREF, FORMULA, MENTION, WIKI, Span, longest_known, span_of
from kb.notation.tex import tex
from kb.notation.tokens import LatexError
from kb.reasoning.report import Report
from kb.site.cross_references import Target, equation_anchor, equation_target, wiki_target
from kb.site.declarations import formula_piece
from kb.site.urls import ROOT, href, rooted, url_of
from kb.terms.errors import FormulaError

# Mathematics is set aside before Markdown can read its `*`, `_` and `|`. A numbered mark keeps its place.
_MARK = re.compile("\ue000(\\d+)\ue001")
_SET_ASIDE = re.compile(
    rf"(?:{CODE_OR_MATH.pattern}|{FORMULA.pattern}|{EQREF.pattern}|{WIKI.pattern})(?P<tail>[.,;:]?)|\ue000",
    re.DOTALL,
)
_MARK_OR_MENTION = re.compile(f"{_MARK.pattern}|{MENTION.pattern}")


class Prose:
    """Without a `page_url`, links start with `urls.ROOT`, for `urls.rooted` to finish."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self._done: dict[tuple[str, str, bool, bool], Markup] = {}

    def block(self, text: str, record_id: str = "", page_url: str | None = None) -> Markup:
        return self._html(text, record_id, page_url, block=True)

    def inline(self, text: str, record_id: str = "", page_url: str | None = None) -> Markup:
        return self._html(text, record_id, page_url)

    def label(self, text: str, record_id: str = "") -> Markup:
        """With no links, to stand inside one."""
        return self._html(text, record_id, None, links=False)

    def words(self, text: str, record_id: str = "") -> str:
        """As plain text, which still needs escaping."""
        return plain(self.label(text, record_id))

    def linked(self, message: str) -> Markup:
        """Plain text, in which only addresses mean anything."""
        return Markup(_Passage(self, message, "", links=True).text(message, links=True))

    def link(self, address: str, label: str = "") -> Markup:
        """An address that did not load is shown, and leads nowhere."""
        if address not in self.report.groups:
            return escape(label or address)
        target, label = href(url_of(self.report, address)), label or address
        # A line should not break at the hyphen of a short address.
        whole = ' class="kb-nowrap"' if len(label) <= 30 and " " not in label else ""
        return Markup(f'<a href="{target}" data-ref="{escape(address)}"{whole}>{escape(label)}</a>')

    def formula(self, source: str, record_id: str, *, display: bool = False) -> Markup:
        """A formula, a condition or an inline check, from its Python syntax."""
        try:
            return typeset(tex(source, self.report.scope(record_id)), display=display, source=source)
        except FormulaError:
            return as_source(source)

    def piece(self, name: str, record_id: str) -> Piece | None:
        """What `\\formula{name}` stands for. A faulty one makes the TeX around it show as source."""
        report = self.report
        address = report.resolve(name, record_id if record_id in report.records else "") or ""
        try:
            return formula_piece(report, address) if report.formula_source(address) else None
        except FormulaError:
            return None

    def _html(
        self, text: str, record_id: str, page_url: str | None, *, block: bool = False, links: bool = True
    ) -> Markup:
        key = (text, record_id, block, links)
        if key not in self._done:
            self._done[key] = Markup(_Passage(self, text.strip(), record_id, links).render(block=block))
        return (
            self._done[key]
            if page_url is None
            else Markup(rooted(str(self._done[key]), page_url.lstrip("/")))
        )


@dataclass
class _Passage:
    """The rendering of one text."""

    prose: Prose
    source: str
    record_id: str
    links: bool
    aside: list[re.Match[str]] = field(default_factory=list)

    def render(self, *, block: bool) -> str:
        text = self._marked()
        if markdown.is_plain(text):
            html = self.text(text, links=self.links)
            return f"<p>{html}</p>" if block and html else html
        parser = markdown.parser()
        tokens = parser.parse(markdown.with_bars_kept(text)) if block else parser.parseInline(text)
        for token in tokens:
            if token.children:
                self._inline(token.children)
            elif token.type in ("heading_open", "heading_close"):
                token.tag = f"h{min(max(int(token.tag[1]), 2) + 1, 6)}"
            elif token.type.startswith("footnote_reference"):
                token.type, token.content, token.hidden = "html_block", self._footnote(token), False
                continue
            token.content, token.info = self._restored(token.content), ""
        html = str(parser.renderer.render(tokens, parser.options, {}))
        return html.replace(
            "<table>", '<div class="kb-scroll" tabindex="0"><table class="kb-table">'
        ).replace("</table>", "</table></div>")

    @cached_property
    def _formulas(self) -> set[str]:
        """A macro could spell out another, which no fingerprint would cover."""
        return set(FORMULA.findall(self.source))

    def _marked(self) -> str:
        pieces, end = [], 0
        for match in _SET_ASIDE.finditer(running_text(self.source)):
            if span_of(match) or match["name"] or self._target(match) or "\ue000" in match[0]:
                pieces += [self.source[end : match.start()], f"\ue000{len(self.aside)}\ue001"]
                self.aside.append(match)
                end = match.end()
        return "".join(pieces) + self.source[end:]

    def _target(self, match: re.Match[str]) -> Target | None:
        if match["target"]:
            return wiki_target(self.prose.report, match, self.record_id)
        return equation_target(self.prose.report, match["label"], self.record_id) if match["label"] else None

    def _restored(self, text: str) -> str:
        return _MARK.sub(lambda mark: self._aside(mark)[0], text)

    def _footnote(self, token: Token) -> str:
        if token.nesting < 0:
            return "</div>"
        label = self._restored(token.meta["label"])
        anchor = f"-note-{digest(self.source, label)[:8]}"
        if token.nesting > 0:
            return Markup('<div class="kb-footnote" id="{}"><sup>{}</sup> ').format(anchor, label)
        return Markup('<sup><a href="#{}">{}</a></sup>').format(anchor, label)

    def _aside(self, mark: re.Match[str]) -> re.Match[str]:
        """A mark that was spelt with character references stands for itself."""
        number = int(mark[1][:9])
        return self.aside[number] if number < len(self.aside) else mark

    def _inline(self, tokens: list[Token]) -> None:
        linked = False
        for token in tokens:
            if token.type == "text":
                token.type = "html_inline"
                token.content = self.text(token.content, links=self.links and not linked)
            elif token.type == "image":
                token.type, token.content = "html_inline", self._image(token, links=self.links and not linked)
            elif token.type == "footnote_ref":
                token.type, token.content = "html_inline", self._footnote(token)
            elif token.type in ("link_open", "link_close"):
                linked, token.hidden = token.type == "link_open", not self.links
                token.attrs = {"href": _site_url(str(token.attrs["href"]))} if linked else {}
            else:
                token.content = self._restored(token.content)

    def _image(self, token: Token, *, links: bool) -> str:
        """One on another host becomes a link: the site makes no outside request."""
        target, words = _site_url(str(token.attrs["src"])), self._restored(token.content)
        if target.startswith(ROOT):
            return Markup('<img src="{}" alt="{}">').format(target, words)
        return Markup('<a href="{}">{}</a>').format(target, words or target) if links else escape(words)

    def text(self, text: str, *, links: bool) -> str:
        def replaced(match: re.Match[str]) -> str:
            if match[1]:
                return self._set_aside(self._aside(match), links)
            known = links and longest_known(match[0], self.prose.report.resolve)
            return f"{self.prose.link(known[1], known[0])}{match[0][len(known[0]) :]}" if known else match[0]

        return _MARK_OR_MENTION.sub(replaced, str(escape(text)))

    def _set_aside(self, match: re.Match[str], links: bool) -> str:
        if match.groupdict().get("tail") is None:
            return escape(match[0])
        span = span_of(match)
        # A reference is often put between dollar signs.
        alone = span and _SET_ASIDE.fullmatch(span.tex.strip())
        reference = alone if alone and alone["label"] and not alone["tail"] else match
        if target := self._target(reference):
            return self._reference(reference, target, links) + match["tail"]
        if not span and match["name"]:
            span = Span(match.start(), match.start("tail"), f"\\formula{{{match['name']}}}", False)
        return self._mathematics(match, span) if span else escape(match[0])

    def _reference(self, match: re.Match[str], target: Target, links: bool) -> Markup:
        words = escape(target.words)
        if match["label"]:
            words = escape(plain(typeset(rf"\text{{{target.words}}}", source=target.words)))
            words = Markup("({})").format(words) if match["style"] else words
        if links and target.address:
            return self.prose.link(target.address, target.words)
        return Markup('<a href="{}">{}</a>').format(href(target.url), words) if links else words

    def _mathematics(self, match: re.Match[str], span: Span) -> str:
        def number(reference: re.Match[str]) -> str:
            target = equation_target(self.prose.report, reference["label"], self.record_id)
            tag = target.words if target else "??"
            return rf"\text{{({tag})}}" if reference["style"] else rf"\text{{{tag}}}"

        source = match.string[span.start : span.end] if not match["name"] else f"${span.tex}$"
        try:
            tex, labels, _ = self.prose.report.conventions(self.record_id).prepared(self.source, span)
        except LatexError:
            return as_source(source) + match["tail"]
        written = placed(
            EQREF.sub(number, tex),
            lambda name: self.prose.piece(name, self.record_id) if name in self._formulas else None,
            neighbours(match.string, span.start, span.end),
        )
        if not written.strip():
            return match["tail"]
        anchors = (equation_anchor(self.record_id, label) for label in labels if self.links)
        html = typeset(written, display=span.display, source=source, tail=match["tail"])
        return Markup().join(Markup('<span id="{}"></span>').format(each) for each in anchors) + html


def _site_url(url: str) -> str:
    """A relative link starts from the site's root, and may name a hand-written page by its file."""
    if url.startswith("#") or re.match(r"\w+:", url):
        return url
    return ROOT + re.sub(r"(?:(?:^|(?<=/))index\.md|(\.md))(?=#|$)", lambda end: "/" if end[1] else "", url)
