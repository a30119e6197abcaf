"""Work that is asked for twice. Each function returns the seconds of the first time and of the second."""

import random
import shutil
from pathlib import Path

import corpus
from timing import KB, Trial, measure

REPOSITORY = Path(__file__).parents[1]


def mutating(work: Path, *addresses: str) -> tuple[float, float]:
    """`kb mutate` on the shipped record, once that is verified."""
    root = work / "mutated"
    for folder in ("records", "checks", "certificates"):
        shutil.copytree(REPOSITORY / folder, root / folder)
    measure(Trial([*KB, "verify", *addresses], root), runs=1)
    trial = Trial([*KB, "mutate", *addresses], root)
    first, second = measure(trial, trial, runs=1)
    return first.seconds, second.seconds


def importing(work: Path, count: int = 5_000) -> tuple[float, float]:
    """`kb import` of a folder of notes into an empty project."""
    write_notes(work / "notes", count)
    (work / "noted/records").mkdir(parents=True)
    trial = Trial([*KB, "import", work / "notes"], work / "noted")
    first, second = measure(trial, trial, runs=1)
    return first.seconds, second.seconds


def write_notes(folder: Path, count: int) -> None:
    """About 2 KB each, with mathematics, links and claims. A few show an image or name an absent record."""
    rng = random.Random(0)
    for number in range(count):
        linked, named, wiki = (f"NOTE-{rng.randrange(count):05}" for _ in range(3))
        lines = [
            f"---\nstatus: read\ntags: [topic-{rng.randrange(40)}]\nextends: {named}\n---\n",
            f"# NOTE-{number:05}: {corpus.words(rng, 6).capitalize()}\n",
            *(f"## {heading}\n\n{corpus.sentence(rng, 45)}\n" for heading in ("Context", "Method", "Limits")),
            f"See [this]({linked}.md) and [[{wiki}]].\n",
            "## Claims\n\n| id | claim | strength | support |\n|---|---|---|---|",
            *(f"| C{n} | {corpus.sentence(rng, 18)} | moderate | Thm {n}, proved |" for n in (1, 2, 3)),
        ]
        if number % 50 == 0:
            corpus.write(folder / f"plot-{number}.svg", f'<svg width="{number}"/>')
            lines.append(f"\n## Figure\n\n![A plot](plot-{number}.svg) It bears on THEORY-{number:05}.")
        corpus.write(folder / f"NOTE-{number:05}.md", "\n".join(lines) + "\n")
