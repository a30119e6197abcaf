"""Material's frame around a page, from the template and navigation that MkDocs prepared."""

import html
import re
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
from markupsafe import escape
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import pages
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.toc import AnchorLink, TableOfContents

from kb.site.content import Page
from kb.site.search import Excerpt

_TITLE, _BODY = "\ue010", "\ue011"


def add_skip_link(page: pages.Page) -> None:
    """Material links to the first entry of the contents, and lists what is under it if that is the title."""
    links, top = list(page.toc), AnchorLink("", "kb-page", level=1)
    top.children = links[0].children if links and links[0].level == 1 else links
    page.toc = TableOfContents([top])


@dataclass
class Frame:
    config: MkDocsConfig
    templates: jinja2.Environment
    files: Files
    navigation: Navigation
    entries: list[Excerpt]
    """The hand-written pages, for search."""
    notices: list[str]
    """What the project has asked for that makes a page call another host. None of it is a fault."""
    _shells: dict[tuple[str, int], list[str]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return html.unescape(self.config.site_name)

    @property
    def sources(self) -> list[Path]:
        """The folders that MkDocs read."""
        folders = [
            self.config.docs_dir,
            self.config.theme.custom_dir,
            self.config.plugins["kb"].config.manual,
        ]
        return [Path(folder) for folder in folders if folder]

    def around(self, page: Page) -> str:
        """Rendering Material costs more than all else, so it is done once for each section and depth."""
        key = (page.section, page.url.count("/"))
        if key not in self._shells:
            self._shells[key] = re.split(f"([{_TITLE}{_BODY}])", self._shell(*key))
        slots = {_TITLE: str(escape(page.title)), _BODY: page.body}
        return "".join(slots.get(piece, piece) for piece in self._shells[key])

    def _shell(self, section: str, depth: int) -> str:
        file = File("_/" * depth + "index.md", None, self.config.site_dir, use_directory_urls=True)
        page = pages.Page(_TITLE, file, self.config)
        page.meta = {"hide": ["navigation", "toc"]}
        # Material adds a heading unless it sees one.
        page.content, page.canonical_url, page.edit_url = f"<h1{_BODY}", None, None
        add_skip_link(page)
        for entry in self.navigation.pages:
            entry.active = entry.file.src_uri == f"{section}index.md" and bool(section or not depth)
        context = get_context(self.navigation, self.files, self.config, page)
        return self.templates.get_template("main.html").render(context).replace(f"<h1{_BODY}", _BODY)
