"""Writes the portions of the site that have changed, on several cores."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, cast

from kb.model.problems import KbError
from kb.project import Project
from kb.reasoning.report import Report
from kb.site import changes, search, search_index
from kb.site.content import Content, Page, sections
from kb.site.frame import Frame
from kb.site.portions import ALWAYS, Portion, is_page, portions
from kb.site.receipts import Made, Receipt, stamp_of
from kb.site.watching import EVERYTHING, Watching

Progress = Callable[[int, int], None]
_BATCH = 50
"""Portions in one job. A worker forgets their records after it, which bounds its memory."""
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

    def publish(self, workers: int = 1, progress: Progress | None = None) -> Receipt:
        made = self._kept()
        waiting = [name for name in self._portions if name not in made]
        records = [name for name in waiting if name in self._signatures]
        heavy = [[name] for name in waiting if name not in self._keys and name not in self._signatures]
        others = [name for name in waiting if name in self._keys and name not in self._signatures]
        parts = search.parts(self._report)
        layout = len(parts), search.is_one_by_one(self._report)
        total, done = len(waiting), 0

        def collect(jobs: Sequence[Future[dict[str, Made]]]) -> None:
            nonlocal done
            for job in jobs:
                made.update(job.result())
                done += len(job.result())
                if progress:
                    progress(min(done, total), total)

        with self._pool(workers if len(self._portions) >= _FEWEST_TO_SHARE else 1) as pool:
            early = [pool.submit(_call, "_make", batch) for batch in heavy[:1]]
            first = [pool.submit(_call, "_make", batch) for batch in _batches(records, workers)]
            later = [pool.submit(_call, "_make", batch) for batch in [*heavy[1:], *_batches(others, workers)]]
            collect(first)
            # Which parts of the index have changed is known only once the records are done.
            for part, ids in parts.items():
                key = changes.digest_of(
                    [made[each].value for each in ids], part or self._other_entries(), layout
                )
                if (before := self._intact(f"search {part}")) and before.key == key:
                    made[f"search {part}"] = before
                else:
                    later.append(pool.submit(_call, "_index", part, key))
            collect(early + later)
        words = {part: made[f"search {part}"].value.split() for part in parts}
        made["words"] = Made("", [], self._written(search_index.tables(words)), "")
        return Receipt(self._signatures, made)

    def _kept(self) -> dict[str, Made]:
        if not self._last:
            return {}
        changed = changes.changed(self._report, self._last.receipt.signatures, self._signatures) | {
            EVERYTHING
        }
        return {
            name: before
            for name, key in self._keys.items()
            if (before := self._intact(name)) and before.key == key and changed.isdisjoint(before.reads)
        }

    def _intact(self, name: str) -> Made | None:
        if not self._last or not (before := self._last.receipt.portions.get(name)):
            return None
        return before if before.files.items() <= self._last.stamps.items() else None

    def _other_entries(self) -> list[str]:
        return [repr(entry) for entry in (self._content.home_entry, *self._frame.entries)]

    def _make(self, names: Sequence[str]) -> dict[str, Made]:
        made = {name: self._made(self._portions[name]) for name in names}
        self._report.forget()
        gc.collect(0)
        return made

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
        record = self._report.records.get(portion.name)
        value = changes.digest_of(list(map(repr, search.entries(content.prose, record)))) if record else ""
        reads = sorted(self._watching.taken().union(map(str.lower, portion.records)))
        return Made(self._keys.get(portion.name, ""), reads, self._written(found), value)

    def _index(self, part: int, key: str) -> dict[str, Made]:
        found, words = self._content.search_part(part, self._frame.entries)
        self._content.prose.forget()
        self._report.forget()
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

    @contextmanager
    def _pool(self, workers: int) -> Iterator[Executor]:
        """Workers are forks, which share the report. Where there are none, one thread does all."""
        pool: Executor = ThreadPoolExecutor(1, initializer=_serve, initargs=(self,))
        if workers > 1 and "fork" in multiprocessing.get_all_start_methods():
            pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _serve_as_fork, (self,))
        try:
            yield pool
        except BrokenProcessPool:
            raise KbError("a process of the build was killed, perhaps for lack of memory") from None
        finally:
            pool.shutdown(cancel_futures=True)


_worker = threading.local()


def _serve(publisher: Publisher) -> None:
    _worker.publisher = publisher


def _serve_as_fork(publisher: Publisher) -> None:
    # Ctrl-C is for the parent to handle, and a collection would copy every page of memory that it shares.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    _serve(publisher)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """An orphan would wait for ever, holding the lock on the site."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(method: str, *arguments: Any) -> dict[str, Made]:
    return dict(getattr(_worker.publisher, method)(*arguments))


def _batches(names: Sequence[str], workers: int) -> list[Sequence[str]]:
    size = max(1, min(_BATCH, len(names) // (4 * workers)))
    return [names[start : start + size] for start in range(0, len(names), size)]
