"""Every URL of the site, in portions that a build shares out, and keeps while they do not change."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from kb.model.address import join
from kb.reasoning.records import RecordReport
from kb.site import search, table
from kb.site.content import PER_PAGE, Content, Page, assets
from kb.site.proofs import LEMMAS
from kb.site.urls import DEDUCTIONS, IMPLICATIONS, has_page, kind_url, page_url, reading_url, tag_url

ALWAYS = None
ROWS = "rows "
"""With the place of its first row, the name of a portion of the table."""


class Portion(NamedTuple):
    name: str
    key: object
    """What decides its content, besides the records that it reads. `ALWAYS` if that cannot be told."""
    urls: Callable[[], Sequence[str]]
    records: Sequence[str] = ()
    """Those that it depends on, even if it is not seen to read them."""
    rows: Sequence[str] = ()
    """The statements in its shards of the table."""


def is_page(url: str) -> bool:
    return url == "" or url.endswith("/")


def pages(content: Content) -> Iterator[Page]:
    urls = (url for portion in portions(content) for url in portion.urls() if is_page(url))
    return filter(None, map(content.page, urls))


def files(content: Content) -> Iterator[tuple[str, bytes]]:
    """Everything that is not a page, by URL, except the search index."""
    urls = (url for portion in portions(content) for url in portion.urls() if not is_page(url))
    return ((url, data) for url in urls if (data := content.file(url)))


def portions(content: Content) -> Iterator[Portion]:
    """One for each record comes last, and is named by its ID."""
    report, catalogue = content.project.report, content.catalogue
    yield _of("table", ALWAYS, "claims/", *(f"data/columns/{name}.json" for name in table.COLUMNS))
    yield Portion("resting", ALWAYS, lambda: [f"data/resting/{key}.json" for key in content.table.weighty])
    yield Portion(
        "general",
        ALWAYS,
        lambda: [
            *("", "work/", "legend/", *[LEMMAS] * catalogue.has_proofs, "data/greek.json"),
            *(*catalogue.redirects, *catalogue.figures, *assets()),
        ],
    )
    if report.deductions.properties:
        yield _of("traits", (), "data/traits.json")._replace(records=report.deductions.records)
    for shard in range(search.SHARDS):
        yield _of(f"addresses {shard}", content.tables.shards.get(shard, ()), f"data/addresses/{shard}.json")
    for first in range(0, len(content.table.rows), PER_PAGE):
        # A page of the table and its shards have the same rows, which are then rendered once.
        rows, number = (
            [s.address for s in content.table.rows[first : first + PER_PAGE]],
            first // PER_PAGE + 1,
        )
        shards = range(first // table.SHARD, -(-(first + len(rows)) // table.SHARD))
        urls = [*map(table.shard_url, shards), *[page_url("claims/", number)] * (number > 1)]
        yield _of(f"{ROWS}{first}", (rows, len(content.table.rows)), *urls)._replace(rows=rows)
    listings = [DEDUCTIONS, IMPLICATIONS, "tags/", "work/", "work/next/"]
    for url in [*listings, *map(kind_url, catalogue.kinds), *map(tag_url, catalogue.tags)]:
        yield from _of_listing(content, url)
    for record in report.records.values():
        # A suspect statement's page looks in git for what its premise said.
        key = ALWAYS if any(s.suspect for s in record.statements) else ()
        yield Portion(record.id, key, partial(_of_record, content, record), [record.id])


def _of(name: str, key: object, *urls: str) -> Portion:
    return Portion(name, key, lambda: urls)


def _of_listing(content: Content, url: str) -> Iterator[Portion]:
    if not (listing := content.listing(url)):
        return
    records = content.project.report.deductions.records if listing.section == DEDUCTIONS else ()
    for number in range(2 if url == "work/" else 1, listing.pages + 1):
        key = (
            len(listing.items),
            [i.id if isinstance(i, RecordReport) else i for i in listing.on_page(number)],
        )
        yield _of(page_url(url, number), key, page_url(url, number))._replace(records=records)


def _of_record(content: Content, record: RecordReport) -> list[str]:
    found = [f"{record.id}/", reading_url(record.id)]
    found += [f"{s.address}/" for s in record.statements if has_page(s)]
    found += [f"{join(record.id, name)}/" for name in (*record.record.properties, *record.record.objects)]
    if backlinks := content.listing(url := f"backlinks/{record.id}/"):
        found += [page_url(url, number + 1) for number in range(backlinks.pages)]
    return found + content.catalogue.whatif.files(record)
