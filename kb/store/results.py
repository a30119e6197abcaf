"""Under `build/`: the latest result of each check, and what `kb mutate` found."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from kb.model.digests import digest_bytes
from kb.model.results import Mutation, Result, Results, function_of
from kb.store.atomic import replace

_HEAD = b'{"format": 1, "digest": "%b", "results":\n'


def read_results(root: Path) -> Results:
    """A missing or damaged file leaves every check pending."""
    return Results(checks=_read(root / "build/results.json"), mutations=_read(root / "build/mutations.json"))


def write_checks(root: Path, checks: dict[str, Result]) -> None:
    _write(root / "build/results.json", checks)


def write_mutations(root: Path, mutations: dict[str, Mutation]) -> None:
    _write(root / "build/mutations.json", mutations)


def _read(file: Path) -> Any:
    try:
        head, newline, body = file.read_bytes().partition(b"\n")
    except OSError:
        return {}
    return json.loads(body[:-1]) if head + newline == _HEAD % digest_bytes(body).encode() else {}


def _write(file: Path, results: object) -> None:
    body = json.dumps(results).encode() + b"}"
    replace(file, _HEAD % digest_bytes(body).encode() + body)


def merged(old: dict[str, Result], new: dict[str, Result]) -> dict[str, Result]:
    """A partial run keeps the other results, unless they describe a test that now has other cases."""
    ran = Counter(map(function_of, new))
    latest = {function_of(key): result for key, result in new.items() if result["source"]}
    holders = {key.rsplit("::", cut)[0] for key in latest for cut in range(1, key.count("::") + 1)}

    def outdated(key: str, result: Result) -> bool:
        function = function_of(key)
        if function not in latest:
            return key in holders
        now = latest[function]
        return ran[function] >= now["cases"] or key == function or result["code"] != now["code"]

    return {key: result for key, result in old.items() if not outdated(key, result)} | new
