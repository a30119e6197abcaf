"""Work that is asked for twice."""

import random
import shutil
from hashlib import sha256
from pathlib import Path
from statistics import median

import corpus
from timing import KB, Trial, cold, measure

REPOSITORY = Path(__file__).parents[1]
EDITS: dict[str, tuple[str, str]] = {
    "a new title": ("title: ", "title: New "),
    "a reworded lemma": ("  lemma:\n    text: ", "  lemma:\n    text: Now "),
    "a new claim": ("claims:\n", "claims:\n  C0:\n    text: New.\n    strength: strong\n"),
}


def rebuilding(root: Path, edit: tuple[str, str]) -> float:
    """The median seconds of `kb build` after the edit, made to an early, a middling and a late record."""
    times = []
    for number in (7, 3_000, 9_000):
        file = root / "records" / f"{corpus.record_id(number)}.yaml"
        corpus.write(file, file.read_text().replace(*edit, 1))
        times += [cost.seconds for cost in measure(Trial([*KB, "build"], root), runs=1)]
    return median(times)


def differences(root: Path) -> int:
    """How many files a clean build would change."""

    def digests() -> set[tuple[Path, bytes]]:
        files = filter(Path.is_file, (root / "build/site").rglob("*"))
        return {(file, sha256(file.read_bytes()).digest()) for file in files}

    before = digests()
    measure(cold([*KB, "build"], root), runs=1)
    return len({file for file, _ in before ^ digests()})


def mutating(work: Path, *addresses: str) -> tuple[float, float]:
    """`kb mutate` on the shipped record, once that is verified: the seconds of two runs."""
    root = work / "mutated"
    for folder in ("records", "checks", "certificates"):
        shutil.copytree(REPOSITORY / folder, root / folder)
    measure(Trial([*KB, "verify", *addresses], root), runs=1)
    trial = Trial([*KB, "mutate", *addresses], root)
    first, second = measure(trial, trial, runs=1)
    return first.seconds, second.seconds


def importing(work: Path, count: int = 5_000) -> tuple[float, float]:
    """`kb import` of a folder of notes into an empty project: the seconds of two runs."""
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
