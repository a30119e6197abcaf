"""Every page and file that a `Report` gives, as plain data, each made when it is asked for."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from kb.model.address import kind_of, record_of
from kb.model.roles import SUBJECTS
from kb.old_wordings import OldWordings
from kb.project import Project
from kb.reasoning.records import RecordReport
from kb.site import search, table
from kb.site.catalogue import Catalogue, kind_title, kinds_among
from kb.site.environment import environment
from kb.site.proofs import LEMMAS
from kb.site.prose import Prose
from kb.site.reading import Reading
from kb.site.traits import FEW_IMPLICATIONS
from kb.site.urls import DEDUCTIONS, IMPLICATIONS, has_page, kind_url, page_url, reading_url, rooted, tag_url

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
    def __init__(self, project: Project, name: str = "") -> None:
        """`name` heads the home page, unless `site/index.md` has a heading."""
        self.project, self.report = project, project.report
        self.name = name or project.root.name
        self.prose = Prose(self.report)
        self.catalogue = Catalogue(self.report)
        self.table = table.StatementTable(self.report)
        self._templates = environment(self.prose, self.catalogue, OldWordings(project))

    def urls(self) -> list[str]:
        """Of the pages."""
        deductions = self.report.deductions
        found = ["", "legend/", *[LEMMAS] * self.catalogue.has_proofs]
        for record in self.report.records.values():
            found += [f"{record.id}/", reading_url(record.id)]
            found += [f"{s.address}/" for s in record.statements if has_page(s)]
        found += [f"{address}/" for address in (*deductions.properties, *deductions.objects)]
        listings = [
            DEDUCTIONS,
            IMPLICATIONS,
            "claims/",
            "tags/",
            "work/",
            "work/next/",
            *map(kind_url, self.catalogue.kinds),
            *self._tags,
        ]
        for url in listings + [f"backlinks/{record_id}/" for record_id in self.report.records]:
            if listing := self._listing(url):
                found += [page_url(url, number + 1) for number in range(_pages_in(listing))]
        return found + list(self.catalogue.redirects)

    def pages(self) -> Iterator[Page]:
        return filter(None, map(self.page, self.urls()))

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

    def files(self) -> Iterator[tuple[str, bytes]]:
        """Everything that is not a page, by URL, except Pagefind's index."""
        yield from assets().items()
        shards = range(-(-len(self.table.rows) // table.SHARD))
        urls = [*self.catalogue.figures, *self._data, *(f"data/rows/{number}.json" for number in shards)]
        urls += self.catalogue.whatif.files()
        yield from ((url, content) for url in urls if (content := self.file(url)))

    def file(self, url: str) -> bytes | None:
        """A figure or some data."""
        if url.startswith("figures/"):
            return self.catalogue.figures.get(url, "").encode(errors="replace") or None
        if url in self._data:
            return _json(self._data[url]())
        if answer := self.catalogue.whatif.file(url):
            return _json(answer)
        if match := re.fullmatch(r"data/rows/(0|[1-9][0-9]{0,8})\.json", url):
            rows = self.table.rows[int(match[1]) * table.SHARD : (int(match[1]) + 1) * table.SHARD]
            row = vars(self._templates.get_template("parts/rows.html").module)["statement_row"]
            return _json([rooted(str(row(s)), "claims/") for s in rows]) if rows else None
        return None

    def write_search_index(self, folder: Path, others: Sequence[search.Excerpt] = ()) -> None:
        template = self._templates.get_template("searchable.html")
        home = search.Excerpt("", "", *map(self.prose.words, self._introduction))
        found = [[home], *search.documents(self.prose), *([entry] for entry in others)]
        search.write_index(found, lambda entries: template.render(entries=entries), folder)

    def _page(self, url: str, title: str, template: str, section: str, **values: Any) -> Page:
        body = self._templates.get_template(template).render(title=title, **values)
        return Page(url, title, rooted(body, url), section)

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
        listing = self._listing(base)
        if listing is None or number > _pages_in(listing):
            return None
        size = listing.per_page
        return self._page(
            url, listing.title, listing.template, listing.section,
            items=listing.items[(number - 1) * size : number * size], total=len(listing.items),
            base=base, number=number, last=_pages_in(listing), subject=listing.subject, table=self.table,
            per_page=size,
        )  # fmt: skip

    def _listing(self, url: str) -> Listing | None:
        folder, _, name = url.removesuffix("/").partition("/")
        if url == "claims/":
            return Listing("claims.html", "Claims and other statements", self.table.rows, url)
        if url == "work/":
            return Listing("work.html", "Work list", self.report.work, url)
        if url == "work/next/" and len(self.report.next_steps) > PER_PAGE:
            return Listing("next_steps.html", "Next steps", self.report.next_steps, "work/")
        traits, deductions = self.catalogue.traits, self.report.deductions
        if url == DEDUCTIONS and deductions.properties:
            return Listing(
                "deductions.html", "Deductions", deductions.objects, url, per_page=traits.rows_to_a_page
            )
        if url == IMPLICATIONS and len(traits.implications) > FEW_IMPLICATIONS:
            return Listing("implications.html", "Implications", traits.implications, DEDUCTIONS)
        if url == "tags/":
            return Listing("tags.html", "Tags", list(self.catalogue.tags.items()), url)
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
            **search.Tables(self.prose).files(),
            **self.catalogue.traits.files(self.prose),
            **{f"data/columns/{name}.json": partial(self.table.column, name) for name in table.COLUMNS},
            **{f"data/resting/{key}.json": partial(self.table.resting, key) for key in self.table.weighty},
        }


def _pages_in(listing: Listing) -> int:
    return max(1, -(-len(listing.items) // listing.per_page))


def _json(data: object) -> bytes:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
