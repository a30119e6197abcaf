"""One graph of 1,000 one-statement items, in kb's format and in each peer's."""

import random
import subprocess
import sys
from pathlib import Path

from corpus import words, write

PEERS = ("strictdoc==0.33.0", "sphinx-needs==9.1.0", "doorstop==3.2")
Item = tuple[str, str, list[str]]


def install(folder: Path) -> Path:
    """Into an environment of their own. Returns its `bin`."""
    if not (folder / "bin/doorstop").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "-q", *PEERS], check=True)
    return folder / "bin"


def graph(count: int = 1000) -> list[Item]:
    """The second half each rest on one or two of the first, as Doorstop links only between documents."""
    rng = random.Random(3)
    base = [f"BASE-{number:04}" for number in range(count // 2)]
    items = [(name, words(rng, 15), []) for name in base]
    return items + [
        (f"TOP-{n:04}", words(rng, 15), rng.sample(base, rng.randint(1, 2))) for n in range(count // 2)
    ]


def write_kb(root: Path, items: list[Item]) -> None:
    for name, text, premises in items:
        uses = f"        uses: [{', '.join(f'{premise}/C' for premise in premises)}]\n" if premises else ""
        claim = f"claims:\n  C:\n    text: {text}\n    support:\n      - by: proof\n{uses}"
        write(root / f"records/{name}.yaml", f"title: Item {name}\n{claim}")


def strictdoc(root: Path, items: list[Item], programs: Path) -> list[str | Path]:
    text = "[DOCUMENT]\nTITLE: Items\n"
    for name, statement, premises in items:
        text += f"\n[REQUIREMENT]\nUID: {name}\nTITLE: Item {name}\nSTATEMENT: {statement}\n"
        text += "RELATIONS:\n" * bool(premises) + "".join(f"- TYPE: Parent\n  VALUE: {p}\n" for p in premises)
    write(root / "items.sdoc", text)
    # It has no command that only validates; writing its own format back is the cheapest that does.
    return [programs / "strictdoc", "export", ".", "--formats=sdoc", "--output-dir=build"]


def sphinx_needs(root: Path, items: list[Item], programs: Path) -> list[str | Path]:
    write(root / "conf.py", 'extensions = ["sphinx_needs"]\nneeds_id_regex = "^[A-Z0-9-]+$"\n')
    text = "Items\n=====\n"
    for name, statement, premises in items:
        links = f"   :links: {', '.join(premises)}\n" if premises else ""
        text += f"\n.. req:: Item {name}\n   :id: {name}\n{links}\n   {statement}\n"
    write(root / "index.rst", text)
    return [programs / "sphinx-build", "-q", "-b", "needs", ".", "build"]


def doorstop(root: Path, items: list[Item], programs: Path) -> list[str | Path]:
    for prefix, parent in (("BASE", ""), ("TOP", "  parent: BASE\n")):
        write(
            root / prefix / ".doorstop.yml",
            f"settings:\n  digits: 4\n{parent}  prefix: {prefix}\n  sep: '-'\n",
        )
    for level, (name, text, premises) in enumerate(items, 1):
        item = (
            f"active: true\nlevel: {level}\nlinks: [{', '.join(premises)}]\nnormative: true\ntext: {text}\n"
        )
        write(root / name.partition("-")[0] / f"{name}.yml", item)
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    # Without rewriting the items, or the checks of review, levels and children that kb has no match for.
    return [programs / "doorstop", "-F", "-L", "-C", "-S", "-W"]
