"""A record's text as safe HTML: Markdown, typeset mathematics, and a link for each address."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

from markdown_it.token import Token
from markupsafe import Markup, escape

from kb.model.digests import digest
from kb.notation import markdown
from kb.notation.html import as_source, plain, typeset
from kb.notation.spans import Span
from kb.notation.tex import tex
from kb.notation.tokens import LatexError
from kb.reasoning.report import Report
from kb.site.cross_references import Target, equation_anchor
from kb.site.passages import Passage
from kb.site.urls import ROOT, href, rooted, url_of
from kb.terms.errors import FormulaError


class Prose:
    """Without a `page_url`, links start with `urls.ROOT`, for `urls.rooted` to finish."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self._done: dict[tuple[str, str, bool, bool], Markup] = {}
        self._caches: list[Any] = []

    def remembered(self, macro: Callable[..., str]) -> Callable[..., str]:
        """For the few macros that pages call over and over with the same words."""
        self._caches.append(lru_cache(maxsize=4096)(macro))
        return cast(Callable[..., str], self._caches[-1])

    def forget(self) -> None:
        self._done.clear()
        for each in self._caches:
            each.cache_clear()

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
        return Markup(_Html(self, message, "", links=True).text(message, links=True))

    def advice(self, message: str) -> Markup:
        """The same, with what to type between backticks."""
        pieces = enumerate(message.split("`"))
        return Markup().join(
            Markup("<code>{}</code>").format(p) if n % 2 else self.linked(p) for n, p in pieces
        )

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

    def _html(
        self, text: str, record_id: str, page_url: str | None, *, block: bool = False, links: bool = True
    ) -> Markup:
        key = (text, record_id, block, links)
        if key not in self._done:
            self._done[key] = Markup(_Html(self, text.strip(), record_id, links).render(block=block))
        return (
            self._done[key]
            if page_url is None
            else Markup(rooted(str(self._done[key]), page_url.lstrip("/")))
        )


class _Html(Passage):
    def __init__(self, prose: Prose, source: str, record_id: str, links: bool) -> None:
        super().__init__(prose.report, source, record_id)
        self.prose, self.links, self._notes = prose, links, dict[str, int]()

    def render(self, *, block: bool) -> str:
        text = self.marked()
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
            token.content, token.info = self.restored(token.content), ""
        html = str(parser.renderer.render(tokens, parser.options, {}))
        return html.replace(
            "<table>", '<div class="kb-scroll" tabindex="0"><table class="kb-table">'
        ).replace("</table>", "</table></div>")

    def _footnote(self, token: Token) -> str:
        if token.nesting < 0:
            return "</div>"
        label = self.restored(token.meta["label"])
        anchor = f"-note-{digest(self.source, label)[:8]}"
        label = str(self._notes.setdefault(label, len(self._notes) + 1))
        if token.nesting > 0:
            return Markup('<div class="kb-footnote" id="{}"><sup>{}</sup> ').format(anchor, label)
        return Markup('<sup><a href="#{}">{}</a></sup>').format(anchor, label)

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
                token.content = self.restored(token.content)

    def _image(self, token: Token, *, links: bool) -> str:
        """One on another host becomes a link: the site makes no outside request."""
        target, words = _site_url(str(token.attrs["src"])), self.restored(token.content)
        if target.startswith(ROOT):
            return Markup('<img src="{}" alt="{}">').format(target, words)
        return Markup('<a href="{}">{}</a>').format(target, words or target) if links else escape(words)

    def escaped(self, text: str) -> str:
        return escape(text)

    def mention(self, address: str, words: str) -> str:
        return self.prose.link(address, words)

    def reference(self, match: re.Match[str], target: Target, links: bool) -> str:
        words = escape(target.words)
        if match["label"]:
            words = escape(plain(typeset(rf"\text{{{target.words}}}", source=target.words)))
            words = Markup("({})").format(words) if match["style"] else words
        if links and target.address:
            return self.prose.link(target.address, target.words)
        return Markup('<a href="{}">{}</a>').format(href(target.url), words) if links else words

    def mathematics(self, match: re.Match[str], span: Span, source: str) -> str:
        try:
            written, labels = self.written_out(span, match.string)
        except LatexError:
            return as_source(source) + match["tail"]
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
