"""Search: the documents that Pagefind indexes, and the tables that `queries.js` loads beside its index."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from functools import cached_property, partial
from urllib.parse import quote
from zlib import crc32

from kb.model.address import join
from kb.notation.html import plain
from kb.reasoning.records import RecordReport
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport
from kb.site.prose import Prose
from kb.site.search_words import GREEK, key, terms
from kb.site.urls import url_of

SHARDS = 64
"""Of the tables of addresses and of words. `words.js` has this number and `shard_of` too."""
_ONE_BY_ONE = 2000
"""Up to this many statements, each is a document. Past it a record is, which keeps a first search small."""
_MOST_PARTS = 32


class Rank(IntEnum):
    """Hits are listed in this order. `queries.js` has their number."""

    RECORD = 0
    FALSE = 1
    NOTATION = 2
    PAGE = 3


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Something to find. All of it is plain text."""

    url: str
    address: str
    title: str
    text: str
    _: KW_ONLY
    rank: Rank = Rank.PAGE
    names: tuple[str, ...] = ()
    """Its name or ID, and then its former ones."""
    within: tuple[str, ...] = ()
    """Its record's ID, and the former ones."""

    @property
    def heading(self) -> str:
        return " ".join([self.title, *self.names[:1]])

    @property
    def indexed(self) -> tuple[str, str]:
        """The terms of its heading; and those of its text, followed by its keys."""
        keys = [key("was" if place else "is", name) for place, name in enumerate(self.names)]
        keys += [key("in", record_id) for record_id in self.within]
        return " ".join(terms(self.heading)), " ".join(terms(self.text) + keys)

    @property
    def shown(self) -> str:
        """What `hits.js` makes a row of. Pagefind would drop a plain space from it."""
        title = f"Notation: {self.names[0]}" if self.rank == Rank.NOTATION else self.title
        row = [self.url, self.address, title, self.heading, self.text]
        return quote(json.dumps(row, ensure_ascii=False), safe=",/", errors="replace")


def shard_of(text: str) -> int:
    total = 0
    for character in text.lower():
        total = (total * 31 + ord(character)) % 65521
    return total % SHARDS


def addresses(prose: Prose, records: Iterable[RecordReport]) -> dict[str, tuple[str, str, str]]:
    """From an address in lower case, present or former, to the address, its URL and its title."""
    found = {}
    for record in records:
        title = prose.words(record.record.title, record.id)
        found[record.id.lower()] = (record.id, f"{record.id}/", title)
        for name in (*record.record.assumptions, *record.record.properties, *record.record.objects):
            address = join(record.id, name)
            found[address.lower()] = (address, url_of(prose.report, address), title)
        for s in record.statements:
            own = prose.words(s.statement.title, record.id) if s.statement.title else title
            found[s.address.lower()] = (s.address, url_of(prose.report, s.address), own)
        for old in record.record.formerly:
            found.setdefault(old.lower(), found[record.id.lower()])
    return found


class Tables:
    """What `queries.js` loads beside Pagefind's index."""

    def __init__(self, prose: Prose) -> None:
        self.prose = prose

    def files(self) -> dict[str, Callable[[], object]]:
        shards = {f"data/addresses/{n}.json": partial(self._addresses, n) for n in range(SHARDS)}
        return {"data/greek.json": lambda: GREEK, **shards}

    def _addresses(self, shard: int) -> object:
        return addresses(self.prose, (self.prose.report.records[i] for i in self.shards.get(shard, ())))

    @cached_property
    def shards(self) -> dict[int, list[str]]:
        found: dict[int, list[str]] = {}
        for record in self.prose.report.records.values():
            for shard in set(map(shard_of, (record.id, *record.outline.formerly))):
                found.setdefault(shard, []).append(record.id)
        return found


def parts(report: Report) -> dict[int, list[str]]:
    """The records in each part of the index. The first also has the hand-written pages."""
    count = min(1 << (len(report.statements) // (_ONE_BY_ONE + 1)).bit_length(), _MOST_PARTS)
    found: dict[int, list[str]] = {0: []}
    for record_id in report.records:
        found.setdefault(crc32(record_id.encode()) % count, []).append(record_id)
    return found


def documents(prose: Prose, record_ids: Iterable[str]) -> Iterator[list[Excerpt]]:
    """The entries of a document have one rank."""
    report = prose.report
    for record_id in record_ids:
        found = list(entries(prose, report.records[record_id]))
        if is_one_by_one(report):
            yield from ([entry] for entry in found)
        else:
            yield from filter(None, ([entry for entry in found if entry.rank == rank] for rank in Rank))


def is_one_by_one(report: Report) -> bool:
    return len(report.statements) <= _ONE_BY_ONE


def entries(prose: Prose, report: RecordReport) -> Iterator[Excerpt]:
    record = report.record
    ids = (report.id, *record.formerly)
    excerpt = partial(Excerpt, rank=Rank.RECORD, within=ids)

    def read(*texts: str) -> str:
        return " ".join(plain(prose.block(text, report.id)) for text in texts if text)

    def named(name: str, text: str, rank: Rank = Rank.RECORD, title: str = "") -> Excerpt:
        address = join(report.id, name)
        names = (name, *getattr(prose.report.entry(address), "formerly", ()))
        return excerpt(url_of(prose.report, address), address, title, text, rank=rank, names=names)

    facts = [", ".join(record.authors), record.venue, record.year, record.doi, record.arxiv, *record.tags]
    text = " ".join([read(record.summary), *facts, read(*(revision.note for revision in record.history))])
    title = prose.words(record.title, report.id)
    yield excerpt(f"{report.id}/", report.id, title, text, names=ids)
    for s in report.statements:
        entry = s.statement
        text = read(entry.text, *(route.text for route in s.routes), entry.withdrawn, entry.untestable)
        places = filter(None, [entry.at, *(route.at for route in s.routes)])
        text = " ".join([text, *places, read(*(check.scope for check in entry.checks))])
        yield named(s.name, text, _rank(s), prose.words(entry.title, report.id))
    for group in (record.assumptions, record.bearings, record.promote_when):
        yield from (named(name, read(group[name].text)) for name in group)
    for name, subject in (record.properties | record.objects).items():
        yield named(name, read(subject.text), title=prose.words(subject.title, report.id))
    for number, (heading, text) in enumerate(record.sections.items(), 1):
        title = prose.words(heading, report.id) if "$" in heading else heading
        yield excerpt(f"{report.id}/#-section-{number}", report.id, title, read(text))
    yield from (named(name, formula.text, Rank.NOTATION) for name, formula in record.formulas.items())
    yield from (named(name, symbol.kind, Rank.NOTATION) for name, symbol in record.symbols.items())


def _rank(s: StatementReport) -> Rank:
    """A false reading is one even before its counterexample has been run."""
    is_false = s.standing == "out" or any(check.refutes for check in s.statement.checks)
    return Rank.FALSE if is_false else Rank.RECORD
