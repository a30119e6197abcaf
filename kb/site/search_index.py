"""Runs Pagefind. A large index is in parts, which the browser joins: an edit renews one, in little memory."""

import json
import os
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from kb.model.problems import KbError
from kb.site.search import SHARDS, shard_of

FOLDER = "pagefind/"
_CHUNK = 20_000
"""Pagefind's own size for a piece of an index. A query loads a piece from each part, so they share it."""


def indexed(documents: Iterable[str], part: int, parts: int) -> dict[str, bytes]:
    """The files of one part, by URL. Only the first has the program."""
    from pagefind_bin import get_executable

    with TemporaryDirectory(prefix="kb-search-") as pages, TemporaryDirectory(prefix="kb-index-") as output:
        for number, html in enumerate(documents):
            Path(pages, f"{number}.html").write_bytes(html.encode(errors="replace"))
        command = [str(get_executable()), "--site", pages, "--output-path", output, "--quiet"]
        settings = os.environ | {"PAGEFIND_UNSTABLE_INDEX_CHUNK_SIZE": str(_CHUNK // parts)}
        # Pagefind reads settings from its working folder, which must not be the project's.
        done = subprocess.run(command, cwd=pages, env=settings, capture_output=True, check=False)
        if done.returncode:
            raise KbError(
                f"Pagefind could not index the site: {done.stderr.decode(errors='replace').strip()}"
            )
        unused = ("pagefind-*ui.*", "pagefind-highlight.js", *(("*.js", "wasm.*") if part else ()))
        files = [f for f in Path(output).rglob("*.*") if not any(map(f.match, unused))]
        found = {file.relative_to(output).as_posix(): file.read_bytes() for file in files}
    # It lists these in no fixed order.
    entry = json.loads(found["pagefind-entry.json"])
    entry["include_characters"].sort()
    found["pagefind-entry.json"] = _json(entry)
    return {FOLDER + f"{part}/" * bool(part) + path: data for path, data in found.items()}


def tables(words: Mapping[int, Iterable[str]]) -> dict[str, bytes]:
    """From the words of each part: the list of parts, and all words by first letter, shortest first.

    Each word has a bit for each part that has it. Pagefind cannot say that: it answers anyway.
    """
    bits: dict[str, int] = {}
    for part, each in words.items():
        bits |= {word: bits.get(word, 0) | 1 << part for word in each}
    shards: list[list[tuple[str, int]]] = [[] for _ in range(SHARDS)]
    for word in sorted(bits, key=lambda word: (len(word), word)):
        shards[shard_of(word[0])].append((word, bits[word]))
    found = {f"{FOLDER}words/{number}.json": _json(shard) for number, shard in enumerate(shards)}
    return found | {f"{FOLDER}parts.json": _json(sorted(filter(None, words)))}


def _json(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":"), sort_keys=True).encode()
