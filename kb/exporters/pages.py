"""The site as Markdown files, assets and an `mkdocs.yml` that MkDocs and Zensical build with no plugin."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from mkdocs.structure import StructureItem, nav, pages

from kb.exporters.folders import export_folder
from kb.notation.html import plain
from kb.project import Project
from kb.site import portions
from kb.site.config import look
from kb.site.content import Content
from kb.site.frame import Frame
from kb.site.scaffold import scaffold

_DROPPED = re.compile("[\x02\x03\r]")
"""Python-Markdown removes or converts these, which could bring a fence to the start of a line."""
_FENCE = re.compile(r"^([ \t]*)([`~])", re.MULTILINE)


def export_pages(project: Project, folder: Path) -> int:
    """Returns the number of pages. The folder is not touched until all of them are ready."""
    with export_folder(project, folder) as target, TemporaryDirectory(prefix="kb-pages-") as scratch:
        files = dict(_files(project, Path(scratch)))
        target.replace(files)
    return sum(name.endswith(".md") for name in files)


def _files(project: Project, scratch: Path) -> Iterator[tuple[str, bytes]]:
    frame, _ = scaffold(project, scratch / "site")
    content = Content(project, frame.name)
    for file in frame.files:
        if file.page:
            title = plain(str(file.page.title))
            yield _page(file.url.removeprefix("./"), title, file.page.content or "", ["toc"])
        elif file.src_dir not in frame.config.theme.dirs:
            yield f"docs/{file.dest_uri}", file.content_bytes
    for page in portions.pages(content):
        yield _page(page.url, page.title, page.body, ["navigation", "toc"])
    for url, data in chain(portions.files(content), content.search_files(frame.entries).items()):
        yield f"docs/{url}", data
    yield "mkdocs.yml", yaml.safe_dump(_settings(frame), sort_keys=False, allow_unicode=True).encode()


def _page(url: str, title: str, body: str, hide: list[str]) -> tuple[str, bytes]:
    """The body stays one block of HTML, in which users' text is escaped and Markdown is not read.

    Only a code fence is looked for inside such a block, and the theme prints a title without escaping it.
    """
    front = yaml.safe_dump({"title": html.escape(title, quote=False), "hide": hide}, allow_unicode=True)
    body = _FENCE.sub(lambda match: f"{match[1]}&#{ord(match[2])};", _DROPPED.sub("", body))
    return f"docs/{url}index.md", f"---\n{front}---\n\n<div>\n{body}\n</div>\n".encode(errors="replace")


def _settings(frame: Frame) -> dict[str, Any]:
    settings, config = look(), frame.config
    settings["theme"] = {key: config.theme.get(key, value) for key, value in settings["theme"].items()}
    # Zensical's name for Material's look. MkDocs passes over it.
    settings["theme"] |= {"name": "material", "variant": "classic"}
    return {
        "site_name": config.site_name,
        **{key: config[key] for key in ("site_url", "site_description", "copyright") if config[key]},
        **settings,
        "extra_css": list(config.extra_css),
        # The pages bring their own search, and Zensical's is on unless it is turned off.
        "plugins": [{"search": {"enabled": False}}],
        "validation": {"nav": {"omitted_files": "ignore"}},
        "nav": _navigation(frame.navigation.items),
    }


def _navigation(items: Iterable[StructureItem]) -> list[dict[str, Any]]:
    entries: list[dict[str, Any]] = []
    for item in items:
        if isinstance(item, nav.Section):
            entries.append({str(item.title): _navigation(item.children)})
        elif isinstance(item, pages.Page):
            entries.append({str(item.title): f"{item.url}index.md"})
        elif isinstance(item, nav.Link):
            entries.append({str(item.title): item.url})
    return entries
