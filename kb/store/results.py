"""`build/results.json`: the latest result of each check, and what `kb mutate` found."""

import json
from collections import Counter
from pathlib import Path

from kb.model.digests import digest_bytes
from kb.model.results import Result, Results, function_of
from kb.store.atomic import replace

_HEAD = b'{"format": 1, "digest": "%b", "results":\n'


def read_results(root: Path) -> Results:
    """A missing or damaged file leaves every check pending."""
    try:
        head, newline, body = (root / "build" / "results.json").read_bytes().partition(b"\n")
    except OSError:
        head = newline = body = b""
    if head + newline != _HEAD % digest_bytes(body).encode():
        return Results(checks={}, mutations={})
    results: Results = json.loads(body[:-1])
    return results


def write_results(root: Path, results: Results) -> None:
    body = json.dumps(results).encode() + b"}"
    replace(root / "build" / "results.json", _HEAD % digest_bytes(body).encode() + body)


def merged(old: dict[str, Result], new: dict[str, Result]) -> dict[str, Result]:
    """A partial run keeps the other results, unless they describe a test that now has other cases."""
    ran = Counter(map(function_of, new))
    latest = {function_of(key): result for key, result in new.items()}
    holders = {key.rsplit("::", cut)[0] for key in latest for cut in range(1, key.count("::") + 1)}

    def outdated(key: str, result: Result) -> bool:
        function = function_of(key)
        if function not in latest:
            return key in holders
        now = latest[function]
        whole = ran[function] >= now["cases"] and now["source"] != ""
        return whole or key == function or result["code"] != now["code"]

    return {key: result for key, result in old.items() if not outdated(key, result)} | new
