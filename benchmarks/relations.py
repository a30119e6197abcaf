"""Decides the labelled relations, and prints how each kind came out and how long it took.

`python benchmarks/relations.py [-v] [FILE...]` exits 1 if a false relation is proved or a true one fails.
"""

import json
import re
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from kb.kernel import algebra
from kb.relations.certification import certified
from kb.relations.decision import decide
from kb.terms import domains, parser, prefix

SUITE, TEXTBOOK = Path(__file__).with_suffix(".txt"), Path(__file__).with_name("textbook.txt")
LANGUAGE, REFERENCES = Path(__file__).with_name("language.txt"), Path(__file__).with_name("references.txt")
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
    """Each relation's label and question. The default symbols serve until a file has a `let` line."""
    declared = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("let "):
            names, _, declaration = line.removeprefix("let ").partition(":")
            declared |= dict.fromkeys(items(names, ","), declaration.strip())
        elif line.startswith(("true", "false")):
            label, holds, conditions, extras, *_ = (part.strip() for part in f"{line}||".split("|"))
            symbols = reached(line, declared) if declared else TYPES
            yield label == "true", question(holds, *items(conditions), symbols=symbols, **derivation(extras))


def items(text, separator=";"):
    return [item.strip() for item in text.split(separator) if item.strip()]


def reached(text, declared):
    """The declared symbols that a text names, with those in their sizes and laws."""
    symbols = {name: declared[name] for name in re.findall(r"(?<![\w.])\w+", text) if name in declared}
    for declaration in list(symbols.values()):
        symbols |= reached(declaration, declared)
    return symbols


def derivation(extras):
    """The `steps`, `induction` and `where` of a question."""
    keys = {}
    for extra in items(extras):
        head, _, text = extra.partition(":")
        match head.split():
            case ["step"]:
                keys.setdefault("steps", []).append(text.strip())
            case ["induction"]:
                keys["induction"] = text.strip()
            case ["where", name]:
                keys.setdefault("where", {})[name] = text.strip()
            case _:
                raise ValueError(f"'{extra}' is not a step, an induction or a where")
    return keys


def kind(verdict):
    if verdict.outcome == "passed":
        return "certified" if verdict.certificate else "proved" if verdict.method == "symbolic" else "tested"
    return "failed" if verdict.outcome == "failed" else "undecided"


def timed(work, *arguments):
    start = time.perf_counter()
    return work(*arguments), time.perf_counter() - start


def measure(path, verbose):
    counts, times = (
        {True: Counter(), False: Counter()},
        {"any verdict": [], "a first proof": [], "a stored one": []},
    )
    for label, asked in suite(path):
        verdict, seconds = timed(decide, asked)
        counts[label][kind(verdict)] += 1
        times["any verdict"].append(seconds)
        if verdict.certificate:
            times["a first proof"].append(seconds)
            times["a stored one"].append(check_afresh(asked, json.dumps(verdict.certificate)))
        if verbose or verdict.outcome != ("passed" if label else "failed"):
            print(f"{label!s:5} {kind(verdict):9} {seconds:5.2f} s  {asked['holds']}  =>  {verdict.message}")
    print(f"{path.name}:")
    for label, count in counts.items():
        if shares := [f"{name} {n} ({n / count.total():.0%})" for name, n in count.most_common()]:
            print(f"  {count.total()} {str(label).lower()} relations: {', '.join(shares)}")
    for name, seconds in times.items():
        if len(seconds) > 1:
            median, ninetieth = statistics.median(seconds), statistics.quantiles(seconds, n=10)[-1]
            print(f"  {name}: median {median:.3g} s, 90% under {ninetieth:.3g} s, most {max(seconds):.3g} s")
    return counts[True]["failed"] + counts[False]["proved"] + counts[False]["certified"]


def check_afresh(asked, text):
    """The time to read and check a certificate, with nothing left over from the search that found it."""
    for cached in (algebra.normal, domains.domain, parser.parse, prefix.order):
        cached.cache_clear()
    return timed(lambda: certified(asked, json.loads(text)))[1]


if __name__ == "__main__":
    files = [Path(argument) for argument in sys.argv[1:] if argument != "-v"]
    files = files or [SUITE, TEXTBOOK, LANGUAGE, REFERENCES]
    sys.exit(min(1, sum(measure(file, "-v" in sys.argv) for file in files)))
