"""Search: Pagefind for words, and small tables of our own for exact addresses."""

import re
import subprocess
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from kb.model.address import join
from kb.model.problems import KbError
from kb.notation.html import plain
from kb.reasoning.records import RecordReport
from kb.site.prose import Prose
from kb.site.urls import place_of, url_of

SHARDS = 64
"""Of the table of addresses. `queries.js` has this number and `shard_of` too."""
_ONE_BY_ONE = 2000
"""Up to this many statements, each is a document. Past it a record is, which keeps a first search small."""
_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho - sigma tau "
    "upsilon phi chi psi omega"
)
GREEK = {name: chr(ord("α") + number) for number, name in enumerate(_NAMES.split()) if name != "-"}
_SPELT = re.compile(rf"(?<![^\W_])(?:{'|'.join(GREEK)})(?![^\W_])", re.IGNORECASE)


class Excerpt(NamedTuple):
    """Something to find. All of it is plain text."""

    url: str
    address: str
    title: str
    text: str

    @property
    def searchable(self) -> str:
        """Queries use Greek letters, so one that is spelt out or is inside a word is added at the end."""
        text = self.text.replace("µ", "μ")
        letters = {GREEK.get(name.lower(), "") for name in _SPELT.findall(f"{self.title} {text}")}
        letters |= set(re.findall(r"[Α-ω]", text))
        return " ".join([text, *sorted(letter for letter in letters if f" {letter}" not in text)])


def shard_of(record_id: str) -> int:
    total = 0
    for character in record_id.lower():
        total = (total * 31 + ord(character)) % 65521
    return total % SHARDS


def addresses(prose: Prose, records: Iterable[RecordReport]) -> dict[str, tuple[str, str, str]]:
    """From an address in lower case, present or former, to the address, its URL and its title."""
    found = {}
    for record in records:
        title = prose.words(record.record.title, record.id)
        found[record.id.lower()] = (record.id, f"{record.id}/", title)
        for name in record.record.assumptions:
            address = join(record.id, name)
            found[address.lower()] = (address, place_of(address), title)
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
        return addresses(self.prose, (self.prose.report.records[key] for key in self._shards.get(shard, ())))

    @cached_property
    def _shards(self) -> dict[int, list[str]]:
        found: dict[int, list[str]] = {}
        for record in self.prose.report.records.values():
            for shard in set(map(shard_of, (record.id, *record.record.formerly))):
                found.setdefault(shard, []).append(record.id)
        return found


def documents(prose: Prose) -> Iterator[list[Excerpt]]:
    report = prose.report
    for record in report.records.values():
        entries = list(_entries(prose, record))
        yield from ([entry] for entry in entries) if len(report.statements) <= _ONE_BY_ONE else [entries]


def _entries(prose: Prose, report: RecordReport) -> Iterator[Excerpt]:
    record = report.record

    def words(*texts: str) -> str:
        return " ".join(plain(prose.block(text, report.id)) for text in texts if text)

    facts = " ".join(
        [", ".join(record.authors), record.venue, record.year, record.doi, record.arxiv, *record.tags]
    )
    title = prose.words(record.title, report.id)
    others = [b.text for b in record.bearings.values()] + [c.text for c in record.promote_when.values()]
    yield Excerpt(f"{report.id}/", report.id, title, f"{words(record.summary, *others)} {facts}")
    for s in report.statements:
        text = words(s.statement.text, *(route.text for route in s.routes))
        text = " ".join([text, *(route.at for route in s.routes)])
        yield Excerpt(
            url_of(prose.report, s.address), s.address, prose.words(s.statement.title, report.id), text
        )
    for name, assumption in record.assumptions.items():
        yield Excerpt(place_of(join(report.id, name)), join(report.id, name), "", words(assumption.text))
    for number, (heading, text) in enumerate(record.sections.items(), 1):
        yield Excerpt(f"{report.id}/#-section-{number}", report.id, heading, words(text))


def write_index(found: Iterable[list[Excerpt]], render: Callable[[list[Excerpt]], str], folder: Path) -> None:
    from pagefind_bin import get_executable

    with TemporaryDirectory(prefix="kb-search-") as scratch:
        for number, entries in enumerate(found):
            text = unicodedata.normalize("NFC", render(entries))
            Path(scratch, f"{number}.html").write_bytes(text.encode(errors="replace"))
        command = [
            str(get_executable()),
            "--site",
            scratch,
            "--output-path",
            str(folder.resolve()),
            "--quiet",
        ]
        # Pagefind reads settings from its working folder, which must not be the project's.
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
    if done.returncode:
        raise KbError(f"Pagefind could not index the site: {done.stderr.strip()}")
    for pattern in ("pagefind-*ui.*", "pagefind-highlight.js"):
        for unused in folder.glob(pattern):
            unused.unlink()
