"""Copies the images that a source shows into `site/images/`, where the site finds them."""

import re
from collections.abc import Iterable
from pathlib import Path
from xml.parsers import expat

from kb.importers import prose
from kb.importers.drafts import Draft
from kb.importers.vaults import Vaults
from kb.model.digests import digest_bytes
from kb.model.problems import KbError, Problem
from kb.notation.spans import WIKI
from kb.store.atomic import replace, writing
from kb.store.folders import read_file, real

SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".bmp")
MAX_BYTES = 10_000_000
_IMAGE = re.compile(
    r"!\[(?P<words>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]\( *+(?:<(?P<angled>[^<>\n]++)>"
    r"""|(?P<path>(?:[^()\s]|\([^()\n]*+\)| (?!["' ]))++))(?P<title> *+(?:"[^"\n]*+"|'[^'\n]*+')? *+)\)"""
    rf"|(?=!){WIKI.pattern}|<img\s(?P<tag>[^<>]{{1,2000}}+)>"
)
_SIZE = re.compile(r"(?:^|\|)\d+(?:x\d+)?$")
"""Obsidian's, after the words."""


class Images:
    """A copy is named for its content, so it never needs to replace a file."""

    def __init__(self, root: Path, vaults: Vaults) -> None:
        self._root, self.vaults = root, vaults
        self._urls: dict[Path, str] = {}

    def spelt(self, text: str, draft: Draft) -> str:
        """With each image that can be copied at the address that its copy will have."""
        return prose.substitute(_IMAGE, lambda found: self._image(found, draft), text)

    def _image(self, found: prose.Found, draft: Draft) -> str:
        tag = {
            key.lower(): value
            for key, _, value in re.findall(r"""\b(src|alt)=(["'])(.*?)\2""", found.part("tag"))
        }
        embedded = found.part("target").partition("#")[0]
        target = (found.part("angled") or found.part("path") or embedded or tag.get("src", "")).strip()
        # Neither an embedded note nor n![k](x) is an image.
        is_file = re.search(r"\.(?!md$|qmd$|txt$)[A-Za-z]{3,4}$", target)
        if (
            not target
            or (embedded and draft.format != "note")
            or (not is_file and (embedded or found.before.isalnum()))
        ):
            return found.part()
        if not (url := self._url(draft, target, by_name=bool(embedded))):
            return found.part()
        words = found.part("words") or found.part("alias") or tag.get("alt", "")
        words = words if draft.format != "note" else _SIZE.sub("", words)
        return f"![{words}]({url}{found.part('title').rstrip()})"

    def _url(self, draft: Draft, target: str, *, by_name: bool) -> str | None:
        if re.match(r"(?i)https?://|//", target):
            return None
        try:
            if target.startswith("data:"):
                raise ValueError("kb shows only images that are files")
            return self._url_of(self.vaults.find(draft, target, by_name=by_name))
        except (OSError, ValueError) as error:
            if not self._is_on_the_site(target):
                cause = getattr(error, "strerror", error)
                draft.report("warning", "image", f"the image '{target[:200]}' is not copied: {cause}", target)
            return None

    def shown(self, records: Iterable[bytes]) -> dict[str, Path]:
        """The source of each copy that these records show, by its path."""
        urls = {url.decode() for record in records for url in re.findall(rb"images/[\w.-]+", record)}
        return dict(sorted({f"site/{url}": file for file, url in self._urls.items() if url in urls}.items()))

    def copy(self, copies: dict[str, Path]) -> list[Problem]:
        """The records are written by now, so a failure is one more problem. The next import tries again."""
        folder = self._root / "site" / "images"
        try:
            if not real(folder).is_relative_to(real(self._root)):
                raise KbError(f"a link leads from {folder} out of the project")
            with writing(self._root):
                folder.mkdir(parents=True, exist_ok=True)
                for path, file in copies.items():
                    replace(self._root / path, read_file(file, MAX_BYTES))
        except KbError as error:
            return [Problem("site/images", 1, 1, "error", "image", f"the images are not all copied: {error}")]
        return []

    def _url_of(self, file: Path) -> str:
        if file not in self._urls:
            if (suffix := file.suffix.lower()) not in SUFFIXES:
                raise ValueError(f"a page can show only {', '.join(SUFFIXES)}")
            if len(content := self.vaults.read(file, MAX_BYTES + 1)) > MAX_BYTES:
                raise ValueError(f"it is larger than {MAX_BYTES // 10**6} MB, which is the limit")
            if suffix == ".svg":
                _require_no_script(content)
            words = re.findall(r"[a-z0-9]+", file.stem[:60].lower())
            self._urls[file] = f"images/{'-'.join([*words, digest_bytes(content)[:10]])}{suffix}"
        return self._urls[file]

    def _is_on_the_site(self, target: str) -> bool:
        plain = re.fullmatch(r"(?:\w[\w.-]*/)*\w[\w.-]*", target)
        return bool(plain) and self.vaults.entry(self._root / "site" / target) == "file"


def _require_no_script(svg: bytes) -> None:
    """Opened by itself, an SVG is a page of the site, and a script in it could use the editor."""

    def refuse(*_: object) -> None:
        raise ValueError("this SVG could run a script; save it as plain SVG or as PNG")

    def element(name: str, attributes: dict[str, str]) -> None:
        names = [each.rpartition(" ")[2].lower() for each in attributes]
        values = re.sub(r"\s", "", "".join(attributes.values())).lower()
        is_active = name.rpartition(" ")[2].lower() in (
            "script",
            "iframe",
            "frame",
            "embed",
            "object",
            "meta",
        )
        if is_active or any(each.startswith("on") for each in names) or "javascript:" in values:
            refuse()

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = element
    parser.ProcessingInstructionHandler = parser.EntityDeclHandler = refuse
    try:
        parser.Parse(svg, True)
    except (expat.ExpatError, LookupError) as error:
        raise ValueError(f"it is not well-formed SVG: {error}") from None
