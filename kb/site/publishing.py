"""Writes the portions of the site that have changed, on several cores."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple, cast

from kb.project import Project
from kb.reasoning.report import Report
from kb.site import changes, search, search_index
from kb.site.content import Content, Page, sections
from kb.site.frame import Frame
from kb.site.old_rows import OldRows
from kb.site.portions import ALWAYS, ROWS, Portion, is_page, portions
from kb.site.receipts import Made, Receipt, stamp_of
from kb.site.watching import EVERYTHING, Watching
from kb.site.workers import working

Progress = Callable[[int, int], None]
_BATCH = 50
"""Portions in one job."""
_MOST_HELD = 300
"""Of the records that a process keeps whole, which bounds its memory."""
_FEWEST_TO_SHARE = 300
"""Of portions. Each process takes a second to start Graphviz."""


class Last(NamedTuple):
    """The site that is there already."""

    folder: Path
    receipt: Receipt
    stamps: Mapping[str, str]
    """Of its files as they are now."""


def setting(project: Project, frame: Frame) -> str:
    """An earlier build is of use only if it had the same."""
    shells = [frame.around(Page(url, "", "", url)) for url in sections(project)]
    return changes.digest_of(changes.setting(project), shells)


class Publisher:
    """Adds kb's pages to what MkDocs left in `folder`, except those that `last` has as they should be."""

    def __init__(self, project: Project, frame: Frame, folder: Path, last: Last | None = None) -> None:
        self._report, self._frame, self._folder, self._last = project.report, frame, folder, last
        self._watching = Watching(project.report)
        self._content = Content(project, frame.name, cast(Report, self._watching))
        self._portions = {portion.name: portion for portion in portions(self._content)}
        self._signatures = changes.signatures(project, self._content.catalogue)
        self._keys = {
            name: changes.digest_of(p.key) for name, p in self._portions.items() if p.key is not ALWAYS
        }
        self._kept = self._unchanged()
        self._old_rows = OldRows(last.folder if last else folder, self._old_table(), self._kept)
        self._content.old_row = self._old_rows.get

    def publish(self, workers: int = 1, progress: Progress | None = None) -> Receipt:
        made, parts = dict(self._kept), search.parts(self._report)
        waiting = [name for name in self._portions if name not in made]
        records = [name for name in waiting if name in self._signatures]
        others = [name for name in waiting if name not in self._signatures]
        written = list(map(repr, (self._content.home_entry, *self._frame.entries)))
        layout, total = (len(parts), search.is_one_by_one(self._report)), len(self._portions) + len(parts)

        def collect(jobs: Iterable[Future[dict[str, Made]]]) -> None:
            for job in jobs:
                made.update(job.result())
                if progress:
                    progress(len(made), total)

        with working(self, workers if len(self._portions) >= _FEWEST_TO_SHARE else 1) as submit:
            first = [submit(self._make, batch) for batch in _batches(records, workers)]
            later = [submit(self._make, batch) for batch in _batches(others, workers)]
            collect(first)
            # Which parts of the index have changed is known only once the records are done.
            for part, ids in parts.items():
                key = changes.digest_of([made[each].value for each in ids], layout, part or written)
                if (before := self._intact(f"search {part}")) and before.key == key:
                    made[f"search {part}"] = before
                else:
                    later.append(submit(self._index, part, key))
            collect(later)
        words = {part: made[f"search {part}"].value.split() for part in parts}
        made["words"] = Made("", [], self._written(search_index.tables(words)), "")
        return Receipt(self._signatures, made)

    def _unchanged(self) -> dict[str, Made]:
        if not self._last:
            return {}
        changed = {
            EVERYTHING,
            *changes.changed(self._report, self._last.receipt.signatures, self._signatures),
        }
        return {
            name: before
            for name, key in self._keys.items()
            if (before := self._intact(name)) and before.key == key and changed.isdisjoint(before.reads)
        }

    def _old_table(self) -> dict[int, Made]:
        names = (name for name in self._portions if name.startswith(ROWS))
        return {int(name.removeprefix(ROWS)): made for name in names if (made := self._intact(name))}

    def _intact(self, name: str) -> Made | None:
        if not self._last or not (before := self._last.receipt.portions.get(name)):
            return None
        return before if before.files.items() <= self._last.stamps.items() else None

    def _make(self, names: Sequence[str]) -> dict[str, Made]:
        return {name: self._made(self._portions[name]) for name in names}

    def _made(self, portion: Portion) -> Made:
        content = self._content
        # So that its pages ask the report for all that they show.
        content.prose.forget()
        self._watching.taken()
        found = {}
        for url in portion.urls():
            if is_page(url) and (page := content.page(url)):
                found[f"{url}index.html"] = self._frame.around(page).encode(errors="replace")
            elif data := content.file(url):
                found[url] = data
        value = " ".join(portion.rows)
        if record := self._report.records.get(portion.name):
            value = changes.digest_of(list(map(repr, search.entries(content.prose, record))))
        reads = sorted(self._watching.taken().union(self._old_rows.taken(), map(str.lower, portion.records)))
        self._report.forget(beyond=_MOST_HELD)
        return Made(self._keys.get(portion.name, ""), reads, self._written(found), value)

    def _index(self, part: int, key: str) -> dict[str, Made]:
        found, words = self._content.search_part(part, self._frame.entries)
        self._content.prose.forget()
        self._report.forget(beyond=0)
        return {f"search {part}": Made(key, [], self._written(found), " ".join(sorted(words)))}

    def _written(self, found: Mapping[str, bytes]) -> dict[str, str]:
        """The stamp of each file. One that the last site has already is left there."""
        stamps = {}
        for path, data in found.items():
            if self._last and path in self._last.stamps and (self._last.folder / path).read_bytes() == data:
                stamps[path] = self._last.stamps[path]
            else:
                file = self._folder / path
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)
                stamps[path] = stamp_of(file.stat())
        return stamps


def _batches(names: Sequence[str], workers: int) -> list[Sequence[str]]:
    size = max(1, min(_BATCH, len(names) // (4 * workers)))
    return [names[start : start + size] for start in range(0, len(names), size)]
