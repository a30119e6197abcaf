"""The site for `kb serve`: each URL is rendered when it is asked for, and equals the static build's."""

import mimetypes
import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from markupsafe import Markup

from kb.model.problems import KbError
from kb.project import Project
from kb.site.content import Content, Page, sections
from kb.site.frame import Frame
from kb.site.layout import lay_out
from kb.site.scaffold import scaffold
from kb.store.folders import walk

_TYPES = {
    ".js": "text/javascript",
    ".woff2": "font/woff2",
    ".svg": "image/svg+xml",
    ".json": "application/json",
}


class _Scaffolding(NamedTuple):
    frame: Frame
    files: dict[str, bytes]
    basis: object
    """What it was built from."""


class LiveSite:
    """Safe to call from several threads."""

    def __init__(self, project: Project) -> None:
        """Raises `KbError` if `mkdocs.yml` or a hand-written page cannot be used."""
        self.fault = ""
        """Why the site still has its last good frame. Empty when all is well."""
        self._rendering, self._indexing = threading.Lock(), threading.Lock()
        self._index: tuple[Content | None, dict[str, bytes]] = (None, {})
        # Graphviz takes over a second to start, which the first graph should not wait for.
        threading.Thread(target=lay_out, args=(((1, 1),), ())).start()
        self._scaffolding = _scaffolding(project)
        self._content = Content(project, self._scaffolding.frame.name)

    def update(self, project: Project) -> None:
        """Runs MkDocs again only if its inputs have changed."""
        with self._rendering:
            self.fault = ""
            if _basis(project, self._scaffolding.frame) != self._scaffolding.basis:
                try:
                    self._scaffolding = _scaffolding(project)
                except KbError as error:
                    self.fault = str(error)
            self._content = Content(project, self._scaffolding.frame.name)

    def get(self, url_path: str) -> tuple[bytes, str] | None:
        """The body and media type at a percent-decoded path, such as `/NOTE-1/`."""
        url = url_path.lstrip("/")
        path = url + "index.html" if url == "" or url.endswith("/") else url
        body = self._search_file(path) if path.startswith("pagefind/") else self._file(path)
        return None if body is None else (body, _media_type(path))

    def frame(self, title: str, html: str, url_path: str) -> str:
        """A whole page around trusted HTML. `title` is plain text."""
        with self._rendering:
            return self._scaffolding.frame.around(Page(url_path.lstrip("/"), title, html))

    def _file(self, path: str) -> bytes | None:
        with self._rendering:
            if Path(path).name != "index.html":
                return self._content.file(path) or self._scaffolding.files.get(path)
            page = self._content.page(path.removesuffix("index.html"))
            if page is None:
                return self._scaffolding.files.get(path)
            if self.fault:
                notice = Markup('<p class="kb-notice kb-bad" role="alert">{}</p>').format(self.fault)
                page = page._replace(body=str(notice) + page.body)
            return self._scaffolding.frame.around(page).encode(errors="replace")

    def _search_file(self, path: str) -> bytes | None:
        """The first search after a change waits for the index. Pages do not."""
        with self._indexing:
            content, files = self._content, self._index[1]
            # Only a search's first request renews the index, so that its later ones find what it names.
            if not files or (self._index[0] is not content and path == "pagefind/parts.json"):
                self._index = (content, content.search_files(self._scaffolding.frame.entries))
            return self._index[1].get(path)


def _scaffolding(project: Project) -> _Scaffolding:
    with TemporaryDirectory(prefix="kb-live-") as scratch:
        frame, _ = scaffold(project, Path(scratch))
        return _Scaffolding(frame, _read(Path(scratch)), _basis(project, frame))


def _basis(project: Project, frame: Frame) -> object:
    folders = [project.root / "site", *frame.sources]
    files = [project.root / "mkdocs.yml"]
    files += [folder / name for top in folders for folder, names in walk(top) for name in names]
    stats = {file: file.stat() for file in files if file.is_file()}
    return sections(project), {
        file: (stat.st_ino, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size) for file, stat in stats.items()
    }


def _read(folder: Path) -> dict[str, bytes]:
    return {f.relative_to(folder).as_posix(): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def _media_type(path: str) -> str:
    return _TYPES.get(Path(path).suffix) or mimetypes.guess_type(path)[0] or "application/octet-stream"
