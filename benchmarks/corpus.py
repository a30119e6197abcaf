"""Seeded projects to measure. `python benchmarks/corpus.py FOLDER 1000` writes one to look at."""

import random
import sys
from pathlib import Path

KINDS = ("NOTE", "THEORY", "NOTE", "LIT")
STATEMENTS = {"definitions": ["term"], "results": ["lemma", "theorem"], "claims": ["C1", "C2", "C3"]}
SYLLABLES = [start + end for start in "bdfgklmnprstvz" for end in ("a", "e", "i", "o", "u", "an", "er")]
_words = random.Random(0)
VOCABULARY = ["".join(_words.choices(SYLLABLES, k=_words.randint(1, 4))) for _ in range(20_000)]
ZIPF = [1 / rank for rank in range(1, len(VOCABULARY) + 1)]
for rank in range(1, len(ZIPF)):
    ZIPF[rank] += ZIPF[rank - 1]
MATHEMATICS = (
    r"\|\mu_P - \mu_Q\| \le %d",
    r"\sum_{i=1}^{%d} x_i^2",
    r"\frac{a}{%d + b}",
    r"\int_0^{%d} f\,dP",
)


def record_id(number: int) -> str:
    return f"{KINDS[number % len(KINDS)]}-{number:05}"


def words(rng: random.Random, count: int) -> str:
    return " ".join(rng.choices(VOCABULARY, cum_weights=ZIPF, k=count))


def sentence(rng: random.Random, count: int) -> str:
    return f"{words(rng, count).capitalize()} ${rng.choice(MATHEMATICS) % rng.randint(2, 999)}$."


def record(rng: random.Random, number: int) -> str:
    """About 3 KB. C1 rests on its own record's lemma, and one statement in ten on earlier records."""
    lines = [
        f"title: {words(rng, 6).capitalize()}",
        f"tags: [topic-{rng.randrange(40)}, field-{rng.randrange(8)}]",
        f"summary: {sentence(rng, 30)} See {record_id(rng.randrange(number + 1))}.",
        "sections:",
        *(f"  {heading}: {sentence(rng, 45)}" for heading in ("Context", "Limits")),
        "assumptions:",
        *(f"  {name}: {sentence(rng, 8)}" for name in ("bounded", "smooth")),
    ]
    for group, names in STATEMENTS.items():
        lines.append(f"{group}:")
        for name in names:
            far = []
            if number and rng.random() < 0.1:
                earlier = {rng.randrange(number) for _ in range(rng.randint(1, 2))}
                far = [
                    f"{record_id(other)}/{rng.choice(['lemma', 'theorem', 'C1'])}"
                    for other in sorted(earlier)
                ]
            uses = far + (["lemma", "term"] if name == "C1" else [])
            lines += [f"  {name}:", f"    text: {sentence(rng, 18)}"]
            lines += [f"    strength: {rng.choice(['strong', 'moderate', 'weak'])}"] * (group == "claims")
            lines += [f"    assumes: [{', '.join([rng.choice(['bounded', 'smooth']), *uses])}]"]
            lines += ["    support:", f"      - by: {'proof' if uses else 'citation'}"]
            lines += [
                f"        uses: [{', '.join(uses)}]" if uses else f"        at: Thm {rng.randint(1, 9)}"
            ]
    return "\n".join(lines) + "\n"


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


def write_records(root: Path, count: int) -> None:
    rng = random.Random(1)
    for number in range(count):
        write(root / "records" / f"{record_id(number)}.yaml", record(rng, number))


def write_trivial_checks(root: Path, files: int = 100, each: int = 10) -> None:
    for file in range(files):
        tests = "".join(f"def test_{n}():\n    assert {n} + 1 == {n + 1}\n\n\n" for n in range(each))
        write(root / f"checks/test_{file}.py", tests)
        claims = (
            f"  C{n}:\n    text: Sum {n}.\n    checks: checks/test_{file}.py::test_{n}\n" for n in range(each)
        )
        write(root / f"records/NOTE-{file}.yaml", "title: Sums\nclaims:\n" + "".join(claims))


def write_plain_site(root: Path, count: int) -> None:
    """Pages of 3.5 KB for mkdocs-material as it comes, kept out of the navigation as kb's are."""
    rng = random.Random(2)
    write(root / "mkdocs.yml", "site_name: Plain\ntheme: {name: material, font: false}\nnav: [index.md]\n")
    write(root / "docs/index.md", "# Home\n")
    for number in range(count):
        text = f"# {words(rng, 6)}\n"
        while len(text) < 3300:
            text += f"\n## {words(rng, 3)}\n\n{sentence(rng, 40)}\n\n{sentence(rng, 25)}\n"
        write(root / f"docs/{record_id(number)}.md", text)


if __name__ == "__main__":
    write_records(Path(sys.argv[1]), int(sys.argv[2]))
