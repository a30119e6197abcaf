"""Bounds a YAML file that may have aliases, before anything loads it."""

import yaml

from kb.store.yaml.pitfalls import MAX_DEPTH, TOO_DEEP

MAX_ADDED = 1_000_000
"""The characters that aliases may add."""


def require_bounded(text: str) -> str:
    """The same text. Raises `yaml.YAMLError`, with a position, if it is too deep or expands too far."""
    sizes: dict[str | None, int] = {}
    unclosed: list[tuple[str | None, int]] = []
    size = added = 0
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.AliasEvent):
            size, added = size + sizes.get(event.anchor, 0), added + sizes.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value) + 1
            size += sizes[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            # An alias inside its own anchor has no end.
            sizes[event.anchor] = MAX_ADDED + 1
            unclosed.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = unclosed.pop()
            sizes[anchor] = size - start
        if added > MAX_ADDED or len(unclosed) > MAX_DEPTH:
            grown = f"aliases add more than {MAX_ADDED:,} characters, which is the limit"
            raise yaml.MarkedYAMLError(
                problem=grown if added > MAX_ADDED else TOO_DEEP,
                problem_mark=event.start_mark,  # type: ignore[arg-type]
            )
    return text
