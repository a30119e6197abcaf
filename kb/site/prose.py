"""A record's text as safe HTML: Markdown, typeset mathematics, and a link for each address."""

import re
from dataclasses import dataclass, field

from markdown_it.token import Token
from markupsafe import Markup, escape

from kb.notation import markdown
from kb.notation.html import as_source, plain, typeset
from kb.notation.layout import Piece
from kb.notation.placement import neighbours, placed
from kb.notation.spans import CODE, FORMULA, MATH, MENTION, longest_known
from kb.notation.tex import tex
from kb.reasoning.report import Report
from kb.site.declarations import formula_piece
from kb.site.urls import ROOT, href, rooted, url_of
from kb.terms.errors import FormulaError

# Mathematics is set aside before Markdown can read its `*`, `_` and `|`. A numbered mark keeps its place.
_MARK = re.compile("\ue000(\\d+)\ue001")
_SET_ASIDE = re.compile(
    rf"(?P<skip>\\[$`\\]|{CODE.pattern})"
    rf"|(?:{MATH.pattern}|{FORMULA.pattern})(?P<tail>[.,;:]?)|\ue000",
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
        return Markup(_Passage(self, "", links=True).text(message, links=True))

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
            self._done[key] = Markup(_Passage(self, record_id, links).render(text.strip(), block=block))
        return (
            self._done[key]
            if page_url is None
            else Markup(rooted(str(self._done[key]), page_url.lstrip("/")))
        )


@dataclass
class _Passage:
    """The rendering of one text."""

    prose: Prose
    record_id: str
    links: bool
    aside: list[re.Match[str]] = field(default_factory=list)

    def render(self, text: str, *, block: bool) -> str:
        text = _SET_ASIDE.sub(self._set_aside, text)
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
            token.content, token.info = self._restored(token.content), ""
        html = str(parser.renderer.render(tokens, parser.options, {}))
        return html.replace(
            "<table>", '<div class="kb-scroll" tabindex="0"><table class="kb-table">'
        ).replace("</table>", "</table></div>")

    def _set_aside(self, match: re.Match[str]) -> str:
        if match["skip"] and "\ue000" not in match[0]:
            return match[0]
        self.aside.append(match)
        return f"\ue000{len(self.aside) - 1}\ue001"

    def _restored(self, text: str) -> str:
        return _MARK.sub(lambda mark: self._aside(mark)[0], text)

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
            elif token.type in ("link_open", "link_close"):
                linked, token.hidden = token.type == "link_open", not self.links
                token.attrs = {"href": _target(str(token.attrs["href"]))} if linked else {}
            else:
                token.content = self._restored(token.content)

    def _image(self, token: Token, *, links: bool) -> str:
        """One on another host becomes a link: the site makes no outside request."""
        target, words = _target(str(token.attrs["src"])), self._restored(token.content)
        if target.startswith(ROOT):
            return Markup('<img src="{}" alt="{}">').format(target, words)
        return Markup('<a href="{}">{}</a>').format(target, words or target) if links else escape(words)

    def text(self, text: str, *, links: bool) -> str:
        def replaced(match: re.Match[str]) -> str:
            if match[1]:
                return self._mathematics(self._aside(match))
            known = links and longest_known(match[0], self.prose.report.resolve)
            return f"{self.prose.link(known[1], known[0])}{match[0][len(known[0]) :]}" if known else match[0]

        return _MARK_OR_MENTION.sub(replaced, str(escape(text)))

    def _mathematics(self, match: re.Match[str]) -> str:
        found = match.groupdict()
        if found.get("tail") is None:
            return escape(match[0])
        source = found["display"] or found["inline"] or f"\\formula{{{found['name']}}}"
        dollars = "$$" if found["display"] else "$"
        beside = neighbours(match.string, match.start(), match.start("tail"))
        written = placed(source, lambda name: self.prose.piece(name, self.record_id), beside)
        return typeset(
            written, display=dollars == "$$", source=dollars + source + dollars, tail=found["tail"]
        )


def _target(url: str) -> str:
    """A relative link starts from the site's root, and may name a hand-written page by its file."""
    if url.startswith("#") or re.match(r"\w+:", url):
        return url
    return ROOT + re.sub(r"(?:(?:^|(?<=/))index\.md|(\.md))(?=#|$)", lambda end: "/" if end[1] else "", url)
