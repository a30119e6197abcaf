"""Every page and file that a `Report` gives, as plain data, each made when it is asked for."""

import json
import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from kb.model.address import kind_of, record_of
from kb.model.roles import SUBJECTS
from kb.old_wordings import OldWordings
from kb.project import Project
from kb.reasoning.records import RecordReport
from kb.reasoning.report import Report
from kb.site import search, search_index, table
from kb.site.catalogue import Catalogue, kind_title, kinds_among
from kb.site.environment import environment
from kb.site.proofs import LEMMAS
from kb.site.prose import Prose
from kb.site.reading import Reading
from kb.site.search_words import words
from kb.site.traits import FEW_IMPLICATIONS
from kb.site.urls import DEDUCTIONS, IMPLICATIONS, has_page, kind_url, rooted, tag_url

PER_PAGE = 100
MOST_REFERENCES = 100
"""On a record's own page. Past this they get pages of their own."""


class Page(NamedTuple):
    url: str
    """From the site's root: empty, or ending in a slash."""
    title: str
    """Plain text."""
    body: str
    """HTML, whose links are relative to `url`."""
    section: str = ""
    """The URL of the entry in `sections` that it belongs under."""


class Listing(NamedTuple):
    """A list that is cut into pages."""

    template: str
    title: str
    items: Sequence[Any]
    section: str
    subject: str = ""
    per_page: int = PER_PAGE

    @property
    def pages(self) -> int:
        return max(1, -(-len(self.items) // self.per_page))

    def on_page(self, number: int) -> Sequence[Any]:
        return self.items[(number - 1) * self.per_page : number * self.per_page]


@cache
def assets() -> dict[str, bytes]:
    """The styles, scripts and fonts, by URL."""
    folder = Path(str(files("kb.site") / "assets"))
    found = sorted(file for file in folder.rglob("*") if file.is_file())
    return {f"assets/kb/{file.relative_to(folder).as_posix()}": file.read_bytes() for file in found}


def sections(project: Project) -> dict[str, str]:
    """The navigation: a title for each URL."""
    kinds = {kind_url(kind): kind_title(kind) for kind in kinds_among(project.report.records)}
    return {
        "": "Home",
        "claims/": "Claims",
        **({DEDUCTIONS: "Deductions"} if project.report.deductions.properties else {}),
        **kinds,
        "tags/": "Tags",
        "work/": "Work list",
        "legend/": "Legend",
    }


class Content:
    def __init__(self, project: Project, name: str = "", report: Report | None = None) -> None:
        """`name` heads the home page, unless `site/index.md` has a heading. `report` may be a stand-in."""
        self.project, self.report = project, report or project.report
        self.name = name or project.root.name
        self.prose = Prose(self.report)
        self.catalogue = Catalogue(self.report)
        self.table = table.StatementTable(self.report)
        self.tables = search.Tables(self.prose)
        old = OldWordings(project, project.report.statements.values())
        self._templates = environment(self.prose, self.catalogue, old)
        self.old_row: Callable[[str], str | None] = lambda _: None
        """A build may have a statement's row of the table already."""
        self._row = self.prose.remembered(lambda address: self.old_row(address) or self._new_row(address))

    def page(self, url: str) -> Page | None:
        address = url.removesuffix("/")
        if url == "":
            return self._home()
        if url == address:
            return None
        if record := self.report.records.get(address):
            values = {"r": record, "most_references": MOST_REFERENCES}
            return self._page(url, self._title(record), "record.html", kind_url(record.kind), **values)
        if url.startswith("read/") and (record := self.report.records.get(address.removeprefix("read/"))):
            return self._reading(url, record)
        if (s := self.report.statements.get(address)) and has_page(s):
            title = f"{address} {self.prose.words(s.statement.title, s.record)}".strip()
            return self._page(url, title, "statement.html", kind_url(kind_of(address)), s=s)
        if (group := self.report.groups.get(address)) in SUBJECTS:
            title = (
                f"{address} {self.prose.words(self.report.entry(address).title, record_of(address))}".strip()
            )
            template = "object.html" if group == "objects" else "property.html"
            section = DEDUCTIONS if self.report.deductions.properties else kind_url(kind_of(address))
            return self._page(url, title, template, section, subject=address)
        if url == "legend/":
            return self._page(url, "Legend", "legend.html", url)
        if url == LEMMAS and self.catalogue.has_proofs:
            return self._page(url, "The lemma table", "lemmas.html", "legend/")
        return self._listing_page(url) or self._redirect(url)

    def file(self, url: str) -> bytes | None:
        """A style, a script, a font, a figure or some data."""
        if url.startswith("assets/"):
            return assets().get(url)
        if url.startswith("figures/"):
            return self.catalogue.figures.get(url, "").encode(errors="replace") or None
        if url in self._data:
            return _json(self._data[url]())
        if (match := re.fullmatch(r"data/resting/(.+)\.json", url)) and match[1] in self.table.weighty:
            return _json(self.table.resting(match[1]))
        if answer := self.catalogue.whatif.file(url):
            return _json(answer)
        if match := re.fullmatch(r"data/rows/(0|[1-9][0-9]{0,8})\.json", url):
            rows = self.table.rows[int(match[1]) * table.SHARD : (int(match[1]) + 1) * table.SHARD]
            return _json([rooted(str(self._row(s.address)), "claims/") for s in rows]) if rows else None
        return None

    @property
    def home_entry(self) -> search.Excerpt:
        return search.Excerpt("", "", *map(self.prose.words, self._introduction))

    def search_part(self, part: int, others: Sequence[search.Excerpt]) -> tuple[dict[str, bytes], set[str]]:
        """Its files by URL, and its words. `others` are the hand-written pages."""
        parts, template = search.parts(self.report), self._templates.get_template("searchable.html")
        found = list(search.documents(self.prose, parts[part]))
        found += [[entry] for entry in (self.home_entry, *others) if not part]
        vocabulary = {
            word for each in found for entry in each for word in words(f"{entry.heading} {entry.text}")
        }
        return search_index.indexed(
            (template.render(entries=each, part=part) for each in found), part, len(parts)
        ), vocabulary

    def search_files(self, others: Sequence[search.Excerpt]) -> dict[str, bytes]:
        """The whole index, by URL."""
        found, vocabularies = dict[str, bytes](), {}
        for part in search.parts(self.report):
            files, vocabularies[part] = self.search_part(part, others)
            found |= files
        return found | search_index.tables(vocabularies)

    def _page(self, url: str, title: str, template: str, section: str, **values: Any) -> Page:
        body = self._templates.get_template(template).render(title=title, **values)
        return Page(url, title, rooted(body, url), section)

    def _new_row(self, address: str) -> str:
        macros: dict[str, Callable[[str], str]] = vars(self._templates.get_template("parts/rows.html").module)
        return macros["statement_row"](address)

    def _title(self, record: RecordReport) -> str:
        return f"{record.id} {self.prose.words(record.record.title, record.id)}"

    def _reading(self, url: str, record: RecordReport) -> Page:
        reading = Reading(self.report, record)
        body = reading.localised(
            self._templates.get_template("reading.html").render(r=record, reading=reading)
        )
        return Page(url, self._title(record), rooted(body, url), kind_url(record.kind))

    def _home(self) -> Page:
        heading, text = self._introduction
        return self._page("", self.prose.words(heading), "home.html", "", heading=heading, introduction=text)

    @cached_property
    def _introduction(self) -> tuple[str, str]:
        file = self.project.root / "site" / "index.md"
        text = file.read_text(encoding="utf-8-sig", errors="replace").strip() if file.is_file() else ""
        first, _, rest = text.partition("\n")
        return (first[2:], rest) if first.startswith("# ") else (self.name, text)

    def _listing_page(self, url: str) -> Page | None:
        match = re.fullmatch(r"(.+/)page/([2-9]|[1-9][0-9]{1,8})/", url)
        base, number = (match[1], int(match[2])) if match else (url, 1)
        listing = self.listing(base)
        if listing is None or number > listing.pages:
            return None
        return self._page(
            url, listing.title, listing.template, listing.section,
            items=listing.on_page(number), total=len(listing.items), base=base, number=number,
            last=listing.pages, subject=listing.subject, table=self.table, per_page=listing.per_page,
            row=self._row,
        )  # fmt: skip

    def listing(self, url: str) -> Listing | None:
        folder, _, name = url.removesuffix("/").partition("/")
        # A page depends on its own items, and not on all that went into the list.
        whole = self.project.report
        if url == "claims/":
            return Listing("claims.html", "Claims and other statements", self.table.rows, url)
        if url == "work/":
            return Listing("work.html", "Work list", whole.work, url)
        if url == "work/next/" and len(whole.next_steps) > PER_PAGE:
            return Listing("next_steps.html", "Next steps", whole.next_steps, "work/")
        traits, deductions = self.catalogue.traits, self.report.deductions
        if url == DEDUCTIONS and deductions.properties:
            return Listing(
                "deductions.html", "Deductions", deductions.objects, url, per_page=traits.rows_to_a_page
            )
        if url == IMPLICATIONS and len(traits.implications) > FEW_IMPLICATIONS:
            return Listing("implications.html", "Implications", traits.implications, DEDUCTIONS)
        if url == "tags/":
            return Listing(
                "tags.html", "Tags", [(tag, len(each)) for tag, each in self.catalogue.tags.items()], url
            )
        if folder == "tags" and (tag := self._tags.get(url)) is not None:
            return Listing("tag.html", f"Tagged “{tag}”", self.catalogue.tags[tag], "tags/", tag)
        if folder == "records" and url == kind_url(name) and (kind := name.upper()) in self.catalogue.kinds:
            return Listing("kind.html", kind_title(kind), self.catalogue.kinds[kind], url, kind)
        if folder == "backlinks" and name in self.report.records:
            if len(found := self.catalogue.references(name)) > MOST_REFERENCES:
                return Listing(
                    "backlinks.html", f"What refers to {name}", found, kind_url(kind_of(name)), name
                )
        return None

    def _redirect(self, url: str) -> Page | None:
        target = self.catalogue.redirects.get(url)
        if target is None:
            return None
        return self._page(
            url, f"{url[:-1]} has moved", "moved.html", "", target=target, up="../" * url.count("/")
        )

    @cached_property
    def _tags(self) -> dict[str, str]:
        return {tag_url(tag): tag for tag in self.catalogue.tags}

    @cached_property
    def _data(self) -> dict[str, Callable[[], object]]:
        return {
            **self.tables.files(),
            **self.catalogue.traits.files(self.prose),
            **{f"data/columns/{name}.json": partial(self.table.column, name) for name in table.COLUMNS},
        }


def _json(data: object) -> bytes:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
