"""Measures kb against its targets, each baseline in the same run.

`python benchmarks/scale.py` runs every group. Name some to run only those.
"""

import itertools
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import corpus
import peers
import repeats
from blueprint import write_blueprint
from field import write_field
from timing import KB, Cost, Trial, cold, measure

REPOSITORY = Path(__file__).parents[1]
SMALL, LARGE = 1_000, 10_000
BARE_PASS = """
import pathlib, yaml
for file in pathlib.Path("records").iterdir():
    yaml.load(file.read_bytes(), yaml.CSafeLoader)
"""


def row(name: str, measured: str, value: float, limit: float, unit: str = "×") -> None:
    verdict = "met" if value <= limit else "MISSED"
    print(f"| {name} | {measured} | {value:.3g}{unit} | {limit:g}{unit} | {verdict} |", flush=True)


def ratio(name: str, ours: float, theirs: float, limit: float, baseline: str) -> None:
    row(name, f"{ours:.2f} s; {baseline} {theirs:.2f} s", ours / theirs, limit)


def growth(name: str, small: Cost, large: Cost) -> None:
    ratio(f"{name}, time from 1,000 to 10,000", large.seconds, small.seconds, 12, "at 1,000")
    memory = f"{large.megabytes:.0f} MB; at 1,000 {small.megabytes:.0f} MB"
    row(f"{name}, memory from 1,000 to 10,000", memory, large.megabytes / small.megabytes, 12)


def project(work: Path, count: int) -> Path:
    if not (root := work / str(count)).exists():
        corpus.write_records(root, count)
        # So that every route has its line in kb.lock, as in a project that is in use.
        subprocess.run([*KB, "verify"], cwd=root, check=True, capture_output=True)
    return root


def reading(work: Path) -> None:
    edits = itertools.count()

    def trials(root: Path) -> list[Trial]:
        file = root / "records" / f"{corpus.record_id(7)}.yaml"

        def edit() -> None:
            corpus.write(file, file.read_text().replace("title: ", f"title: {next(edits)} "))

        return [cold([*KB, "lint"], root), Trial([*KB, "status"], root, edit)]

    root = project(work, LARGE)
    *small, lint, status, (bare, _) = measure(
        *trials(project(work, SMALL)), *trials(root), Trial([sys.executable, "-c", BARE_PASS], root)
    )
    ratio("cold `kb lint`", lint.seconds, bare, 2, "bare pass")
    row("its memory", f"{lint.megabytes:.0f} MB", lint.megabytes / 1000, 1, " GB")
    ratio("`kb status` after one edit", status.seconds, bare, 0.4, "bare pass")
    growth("`kb lint`", small[0], lint)
    growth("`kb status`", small[1], status)


def against_peers(work: Path) -> None:
    programs, items = peers.install(REPOSITORY / "build/peers"), peers.graph()
    peers.write_kb(root := work / "items", items)
    others = (peers.strictdoc, peers.sphinx_needs, peers.doorstop)
    trials = [cold(peer(work / peer.__name__, items, programs), work / peer.__name__) for peer in others]
    ours, *costs = measure(cold([*KB, "lint"], root), *trials)
    for peer, theirs in zip(others, costs, strict=True):
        ratio(
            "cold `kb lint`, 1,000 items", ours.seconds, theirs.seconds, 0.5, peer.__name__.replace("_", "-")
        )


def verifying(work: Path) -> None:
    corpus.write_trivial_checks(root := work / "trivial")

    def afresh() -> None:
        shutil.rmtree(root / "build", ignore_errors=True)
        (root / "kb.lock").unlink(missing_ok=True)

    pytest = Trial([sys.executable, "-m", "pytest", "-q", "-p", "no:kb", "-n", "1", "checks"], root)
    first, again, plain = measure(Trial([*KB, "verify"], root, afresh), Trial([*KB, "verify"], root), pytest)
    ratio("`kb verify`, 1,000 trivial checks", first.seconds, plain.seconds, 1.3, "`pytest -n 1`")
    ratio("`kb verify`, nothing changed", again.seconds, plain.seconds, 0.5, "`pytest -n 1`")


def shipped(work: Path) -> None:
    for folder in ("records", "checks", "certificates"):
        shutil.copytree(REPOSITORY / folder, work / "shipped" / folder)
    for options in ([], ["-n", "2"]):
        command = ["verify", "--all", *options]
        [(seconds, _)] = measure(Trial([*KB, *command], work / "shipped"), runs=3)
        row(f"`kb {' '.join(command)}`, shipped record", f"{seconds:.1f} s", seconds, 60, " s")


def deep_chain(work: Path) -> None:
    text = "title: Chain\nassumptions:\n" + "".join(f"  a{n}: Step {n}.\n" for n in range(3001))
    text += "results:\n  s0:\n    text: Base.\n    support: Given.\n"
    for n in range(1, 3001):
        routes = f"      - {{by: proof, uses: s{n - 1}, assumes: a{n}}}\n      - {{uses: s{n - 1}}}\n"
        text += f"  s{n}:\n    text: Step.\n    support:\n{routes}"
    corpus.write(work / "chain/records/NOTE-1.yaml", text)
    for command in (["why", "NOTE-1/s3000"], ["impact", "NOTE-1/s0"]):
        [(seconds, _)] = measure(cold([*KB, *command], work / "chain"))
        row(f"cold `kb {command[0]}`, chain 3,000 deep", f"{seconds:.2f} s", seconds, 1, " s")


def importing(work: Path) -> None:
    write_blueprint(work / "blueprint")
    (records := work / "imported/records").mkdir(parents=True)

    def afresh() -> None:
        shutil.rmtree(records.parent)
        records.mkdir(parents=True)

    [(seconds, _)] = measure(Trial([*KB, "import", work / "blueprint"], records.parent, afresh))
    row("`kb import`, a blueprint of 200 statements", f"{seconds:.1f} s", seconds, 10, " s")


def deducing(work: Path) -> None:
    for shape in ("nested", "tangled"):
        write_field(root := work / shape, tangled=shape == "tangled")
        [(seconds, _)] = measure(cold([*KB, "deduce", "--json"], root), runs=3)
        answer = subprocess.run([*KB, "deduce", "--json"], cwd=root, check=True, capture_output=True).stdout
        traits = sum(map(len, json.loads(answer)["objects"].values()))
        row(f"cold `kb deduce --json`, a {shape} field", f"{traits:,} traits", seconds, 20, " s")


def repeating(work: Path) -> None:
    first, second = repeats.importing(work)
    ratio("`kb import` of 5,000 unchanged files again", second, first, 0.15, "the first")
    first, second = repeats.mutating(work)
    ratio("`kb mutate` again, shipped record", second, first, 0.05, "the first")


def publishing(work: Path) -> None:
    import browsing

    small, root = project(work, SMALL), project(work, LARGE)
    corpus.write_plain_site(work / "plain", LARGE)
    mkdocs = Trial([sys.executable, "-m", "mkdocs", "build", "-q"], work / "plain")
    *builds, baseline = measure(cold([*KB, "build"], small), cold([*KB, "build"], root), mkdocs, runs=1)
    pages = sum(1 for _ in (root / "build/site").rglob("*.html"))
    plain = baseline.seconds / LARGE
    each = builds[1].seconds / pages
    measured = (
        f"{each * 1000:.1f} ms ({pages:,} pages in {builds[1].seconds:.0f} s); plain {plain * 1000:.1f} ms"
    )
    row("cold `kb build`, per page", measured, each / plain, 1)
    row("its memory", f"{builds[1].megabytes:.0f} MB", builds[1].megabytes / 1000, 1, " GB")
    growth("`kb build`", *builds)
    for name, edit in repeats.EDITS.items():
        ratio(
            f"`kb build` after {name}", repeats.rebuilding(root, edit), builds[1].seconds, 0.1, "cold build"
        )
    row("files that then differ from a clean build's", "", repeats.differences(root), 0, "")
    for name, size in browsing.transfers(root / "build/site").items():
        row(name, f"{size / 1000:.0f} KB", size / 1e6, 1, " MB")
    ratio("save to refreshed page", browsing.refresh_seconds(root), builds[1].seconds, 1 / 50, "cold build")


GROUPS: dict[str, Callable[[Path], None]] = {
    "read": reading,
    "peers": against_peers,
    "verify": verifying,
    "shipped": shipped,
    "chain": deep_chain,
    "import": importing,
    "deduce": deducing,
    "again": repeating,
    "site": publishing,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - GROUPS.keys():
        sys.exit(f"no such group: {', '.join(unknown)}; choose from {', '.join(GROUPS)}")
    print("| measure | measured | result | at most | |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for group in sys.argv[1:] or GROUPS:
            GROUPS[group](Path(scratch))
