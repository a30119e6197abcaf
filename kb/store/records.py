"""Reads the files under `records/`. Reading never changes them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic_core import from_json, to_json

from kb.model.address import ID, canonical
from kb.model.outline import Filed, Outline
from kb.model.problems import Finding, Problem
from kb.model.records import Record
from kb.model.shapes import Filled, filled
from kb.notation.spans import Mention
from kb.store.cache import Cache
from kb.store.conflicts import first_divider, first_marker, record_advice
from kb.store.folders import is_shown, read_file, walk
from kb.store.settings import Settings
from kb.store.validation import validate
from kb.store.yaml.parser import parse
from kb.store.yaml.positions import locate

MAX_BYTES = 1_000_000

Inspect = Callable[
    [str, Record, Sequence[Filled], Mapping[str, tuple[str, ...]], tuple[str, ...]],
    tuple[list[Finding], list[Mention]],
]
"""The lint of one record. It is handed in, so that what it finds is cached with the record."""


class RecordFile(NamedTuple):
    path: str
    """From the project's root, with forward slashes."""
    content: bytes
    filed: Filed | None
    whole: bool
    """False when `record` is only what could be salvaged, which must never count as a record."""
    problems: list[Problem]
    mentions: list[Mention]

    @property
    def record(self) -> Record | None:
        return self.filed.record if self.filed else None

    @property
    def id(self) -> str:
        return id_of(self.path)

    @property
    def text(self) -> str:
        return self.content.decode("utf-8-sig")


def id_of(path: str) -> str:
    return canonical(path.rpartition("/")[2].rpartition(".")[0])


def read_records(
    root: Path, settings: Settings, inspect: Inspect, previous: Mapping[str, RecordFile]
) -> dict[str, RecordFile]:
    """Every file by path. One whose bytes are unchanged comes from `previous`, or else from the cache."""
    cache = None if previous else Cache(root, settings.model_dump_json())
    files = {}
    for path in sorted(record_paths(root)):
        try:
            content = read_file(f"{root}/{path}", MAX_BYTES + 1)
        except OSError as error:
            files[path] = _refused(path, b"", 1, "unreadable", f"cannot be read: {error.strerror}")
            continue
        if content and path in previous and previous[path].content == content:
            files[path] = previous[path]
        else:
            files[path] = read_record(path, content, settings, inspect, cache)
    if cache:
        cache.save(files)
    return files


def record_paths(root: Path) -> Iterator[str]:
    for folder, names in walk(root / "records", is_shown):
        prefix = folder.relative_to(root).as_posix()
        yield from (f"{prefix}/{name}" for name in names if is_record_name(name))


def is_record_name(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml"))


def read_record(
    path: str, content: bytes, settings: Settings, inspect: Inspect, cache: Cache | None = None
) -> RecordFile:
    if cache and (payload := cache.get(path, content)):
        head, _, data = payload.partition(b"\n")
        outline, problems, mentions = from_json(head, cache_strings="none")
        mentions = [(tuple(where), words, shown) for where, words, shown in mentions]
        problems = [Problem(**problem) for problem in problems]
        return RecordFile(path, content, _packed(Outline.from_json(outline), data), True, problems, mentions)

    record_id = id_of(path)
    if not ID.fullmatch(record_id):
        return _refused(
            path, content, 1, "bad-id", "a file's name is its ID, such as THEORY-001.yaml; rename it"
        )
    if len(content) > MAX_BYTES:
        return _refused(
            path, content, 1, "limit", "larger than 1 MB, which is the limit for a record; split it"
        )
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        return _refused(path, content, line, "encoding", "this is not UTF-8 text; save the file as UTF-8")

    data, faults = parse(text)
    if marked := first_marker(text) or (data is None and first_divider(text)):
        return _refused(path, content, marked, "merge", record_advice(record_id, text))
    problems = [Problem(path, line, column, "error", code, message) for line, column, code, message in faults]
    record, findings = validate(record_id, data) if data is not None else (None, [])
    whole = not faults and not findings
    mentions, filed = [], None
    if record:
        keys = filled(record)
        filed = Filed.of(record_id, record, keys)
        more, mentions = inspect(record_id, record, keys, settings.statuses(), settings.macros)
        findings += more
        whole = whole and not any(finding.code in ("duplicate-name", "bad-value") for finding in more)
    if findings:
        problems += locate(findings, path, text)
    if cache and filed and whole:
        packed = to_json(data)
        cache.put(path, content, to_json([filed.outline, problems, mentions]) + b"\n" + packed)
        filed = _packed(filed.outline, packed)
    return RecordFile(path, content, filed, whole, problems, mentions)


def _packed(outline: Outline, data: bytes) -> Filed:
    """Most commands look inside few records, and JSON takes a fraction of the memory."""
    return Filed(outline, lambda: Record.model_validate(from_json(data)))


def _refused(path: str, content: bytes, line: int, code: str, message: str) -> RecordFile:
    return RecordFile(path, content, None, False, [Problem(path, line, 1, "error", code, message)], [])
