"""What a new record starts with, and the schema that it points editors to."""

import json
from pathlib import Path

from kb.model.schema import json_schema
from kb.store.atomic import replace, writing
from kb.store.journal import on_disk
from kb.store.yaml.splicer import rewrite

SCHEMA_PATH = "build/record.schema.json"

_CLAIM = r"""
summary: What it says, in Markdown, with TeX between dollar signs.
symbols:
  x: real
assumptions:
  domain:
    text: $x > -1$
    condition: x > -1
claims:
  C1:
    text: $\log(1 + x) \le x$
    assumes:
      - domain
    support:
      - by: proof
        text: The logarithm lies below its tangent at $1$.
    checks:
      - holds: log(1 + x) <= x
"""
_EXAMPLES = {
    "THEORY": _CLAIM + "promote_when:\n  checked:\n    requires:\n      - C1\n",
    "NOTE": r"""
summary: What the source says, in Markdown, with TeX between dollar signs.
results:
  R1:
    text: $\log y \le y - 1$ for $y > 0$.
    support:
      - by: citation
        at: Lemma 2
""",
    "QUESTION": "summary: What is asked, and what would count as an answer.\n",
    "LIT": "authors:\n  - First author\nyear: 2020\nvenue: Where it appeared\n",
}


def template(path: str, kind: str, data: dict[str, str]) -> bytes:
    """The example is a comment, so that a new record claims nothing until its author does."""
    pointer = f"# yaml-language-server: $schema={'../' * path.count('/')}{SCHEMA_PATH}\n"
    lines = _EXAMPLES.get(kind, _CLAIM).strip().splitlines()
    example = "\n## An example: remove the leading '# ' from what you need.\n"
    return pointer.encode() + rewrite(b"", data) + (example + "".join(f"# {x}\n" for x in lines)).encode()


def write_schema(root: Path) -> Path:
    """Bring the file that new records point to up to date. Do not call it while `writing`."""
    file, content = root / SCHEMA_PATH, json.dumps(json_schema(), indent=2).encode() + b"\n"
    with writing(root):
        if on_disk(file) != content:
            replace(file, content)
    return file
