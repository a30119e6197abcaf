"""Works out which old item each new item of a list or mapping used to be."""

import json
import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

_MAX_COMPARISONS = 40_000


def pair_items(old: Sequence[Any], new: Sequence[Any]) -> dict[int, int]:
    """From new positions to old ones: equal items, then similar ones, then those in the same place."""
    pairs = _alike(old, new)
    taken = set(pairs.values())
    for position in range(len(new)):
        place = pairs.get(position - 1, -1) + 1
        if position not in pairs and place < len(old) and place not in taken:
            pairs[position] = place
            taken.add(place)
    return pairs


def pair_keys(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, str]:
    """From new keys to old ones. One that came is one that went, renamed, if their values are alike."""
    gone = [key for key in old if key not in new]
    came = [key for key in new if key not in old]
    renamed = _alike([old[key] for key in gone], [new[key] for key in came]) if gone and came else {}
    return {key: key for key in new if key in old} | {came[now]: gone[was] for now, was in renamed.items()}


def _alike(old: Sequence[Any], new: Sequence[Any]) -> dict[int, int]:
    before, after = ([json.dumps(item, sort_keys=True) for item in items] for items in (old, new))
    blocks = SequenceMatcher(None, before, after).get_matching_blocks()
    pairs = {now + step: was + step for was, now, size in blocks for step in range(size)}
    taken = set(pairs.values())
    gone = {was: _words(item) for was, item in enumerate(old) if was not in taken}
    came = {now: _words(item) for now, item in enumerate(new) if now not in pairs}
    if len(gone) * len(came) > _MAX_COMPARISONS:
        return pairs
    candidates = sorted(
        (before[was] != after[now], -len(had & has) / (len(had | has) or 1), abs(now - was), now, was)
        for was, had in gone.items()
        for now, has in came.items()
        if before[was] == after[now] or 2 * len(had & has) >= max(min(len(had), len(has)), 1)
    )
    for *_, now, was in candidates:
        if now not in pairs and was not in taken:
            pairs[now] = was
            taken.add(was)
    return pairs


def _words(value: Any) -> set[str]:
    if isinstance(value, str):
        return set(re.findall(r"\w+", value))
    return set().union(*map(_words, value.values() if isinstance(value, dict) else value))
