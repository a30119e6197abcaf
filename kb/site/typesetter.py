"""Typesets a hand-written page's mathematics: in its text, and wherever its headings are repeated."""

import html
import re
from collections.abc import Iterable
from contextlib import suppress

from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Section
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink

from kb.notation.conventions import Conventions
from kb.notation.html import plain, typeset
from kb.notation.spans import CODE_OR_MATH
from kb.notation.tokens import LatexError

_MARKED = re.compile(r'<(span|div) class="arithmatex">(\\[(\[](.*?)\\[)\]])</\1>', re.DOTALL)
_STRIPPED = re.compile(r"\\\((.*?)\\\)")
"""In a heading from which MkDocs has taken the tags."""
_CONTENTS = re.compile(r'<div class="toc">.*?</div>', re.DOTALL)


class Title(str):
    """HTML with mathematics in it. Where the theme escapes it or strips its tags, it is plain words."""

    def __html__(self) -> str:
        return html.escape(plain(self))


class Typesetter:
    def __init__(self, conventions: Conventions) -> None:
        self.conventions = conventions

    def page(self, page: Page, content: str) -> str:
        """The content, typeset. The page's title and table of contents change in place."""
        # Code in a heading can look like mathematics once its tags are gone.
        marked = {_one_line(match[2]) for match in _MARKED.finditer(content)}

        def heading(text: str) -> str:
            return _STRIPPED.sub(lambda m: self._tex(m[1]) if _one_line(m[0]) in marked else m[0], text)

        links: list[AnchorLink] = list(page.toc)
        for link in links:
            link.title = _title(heading(link.title), link.title)
            links += link.children
        title = str(page.title)
        is_heading = any(plain(link.title) == plain(heading(title)) for link in page.toc)
        page.title = _title(heading(title), title) if is_heading else self._dollars(title)
        if "title" in page.meta:
            page.meta["title"] = _words(self._dollars(str(page.meta["title"])))
        content = _CONTENTS.sub(lambda match: heading(match[0]), content)
        return _MARKED.sub(lambda match: self._tex(match[3], display=match[1] == "div"), content)

    def navigation(self, items: Iterable[StructureItem]) -> None:
        """The titles of its sections and links. A page's is known only once it has been read."""
        for item in items:
            if not isinstance(item, Page):
                item.title = self._dollars(str(item.title))
            if isinstance(item, Section):
                self.navigation(item.children)

    def _dollars(self, title: str) -> str:
        """For a title that MkDocs does not read as Markdown."""
        return _title(
            CODE_OR_MATH.sub(lambda m: self._tex(m["inline"]) if m["inline"] else m[0], title), title
        )

    def _tex(self, escaped: str, *, display: bool = False) -> str:
        tex = source = html.unescape(escaped)
        with suppress(LatexError):
            tex = self.conventions.expanded(source)
        return str(typeset(tex, display=display, source=source))


def _title(typeset: str, written: str) -> str:
    """A tab is a flex box, which would drop the spaces around bare mathematics."""
    return written if typeset == written else Title(f"<span>{typeset}</span>")


def _words(title: str) -> str:
    return title.__html__() if isinstance(title, Title) else title


def _one_line(text: str) -> str:
    return " ".join(html.unescape(text).split())
