"""Decides every relation in relations.txt, and prints how each kind came out and how long it took.

`python benchmarks/relations.py [-v] [FILE]` exits 1 if a false relation passes or a true one fails.
"""

import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from kb.relations.decision import decide

SUITE = Path(__file__).with_suffix(".txt")
TYPES = {
    **dict.fromkeys("abcdhtuvxy", "real"),
    **dict.fromkeys("ijk", "integer"),
    **dict.fromkeys("mn", "positive integer"),
    **dict.fromkeys("pqrs", "positive"),
    **dict.fromkeys("zw", "complex"),
    **dict.fromkeys("fg", "function"),
}


def question(holds, *conditions, **changes):
    """An inline check over the default symbols, with its conditions named A1, A2 and so on."""
    named = {f"A{at}": text for at, text in enumerate(conditions, 1)}
    plain = {
        "goal": "hold",
        "dropped": "",
        "conditions": named,
        "spare": {},
        "symbols": TYPES,
        "formulas": {},
    }
    return {"holds": holds, **plain, **changes}


def suite(path=SUITE):
    """Each relation's label and question."""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith(("true", "false")):
            label, holds, conditions, *_ = (part.strip() for part in f"{line}|".split("|"))
            yield label == "true", question(holds, *filter(None, map(str.strip, conditions.split(";"))))


def kind(verdict):
    if verdict.outcome == "passed":
        return "proved" if verdict.evidence[0]["method"] == "symbolic" else "tested"
    return "failed" if verdict.outcome == "failed" else "undecided"


def main(arguments):
    files = [Path(argument) for argument in arguments if argument != "-v"]
    counts, wall, processor = {True: Counter(), False: Counter()}, [], []
    for label, asked in suite(*files):
        start = time.perf_counter(), time.process_time()
        verdict = decide(asked)
        wall.append(time.perf_counter() - start[0])
        processor.append(time.process_time() - start[1])
        counts[label][kind(verdict)] += 1
        if "-v" in arguments or verdict.outcome != ("passed" if label else "failed"):
            print(f"{label!s:5} {kind(verdict):9} {wall[-1]:5.2f} s  {asked['holds']}  =>  {verdict.message}")
    for label, count in counts.items():
        shares = [f"{name} {n} ({n / count.total():.0%})" for name, n in count.most_common()]
        print(f"{count.total()} {str(label).lower()} relations: {', '.join(shares)}")
    for name, times in (("wall", wall), ("processor", processor)):
        median, ninetieth = statistics.median(times), statistics.quantiles(times, n=10)[-1]
        print(
            f"{name} time: median {median:.2f} s, 90th percentile {ninetieth:.2f} s, most {max(times):.1f} s"
        )
    return int(bool(counts[True]["failed"] + counts[False]["proved"] + counts[False]["tested"]))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
