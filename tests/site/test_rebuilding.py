"""A build after an edit gives the files of a clean build, and leaves the rest alone."""

import json
import random
import shutil

import pytest

from kb.site import build as building
from kb.site import content, graphs, old_rows, portions, search, search_index, table, whatif
from kb.site.build import build
from kb.site.layout import Layout
from kb.site.scaffold import scaffold

IDS = [f"{kind}-{n}" for n, kind in enumerate(["NOTE", "THEORY", "QUESTION", "LIT"] * 4)]


def site_of(box):
    folder = box.root / "build/site"
    return {f.relative_to(folder).as_posix(): f.is_file() and hash(f.read_bytes()) for f in folder.rglob("*")}


def assert_as_a_clean_build(box, why=""):
    built, kept = site_of(box), box.root / "kept"
    (box.root / "build").rename(kept)
    (box.root / "build").mkdir()
    if (kept / "results.json").exists():
        shutil.copy(kept / "results.json", box.root / "build")
    build(box.load())
    clean = site_of(box)
    shutil.rmtree(box.root / "build")
    kept.rename(box.root / "build")
    assert [path for path in built.keys() | clean.keys() if built.get(path) != clean.get(path)] == [], why


class Author:
    """Rewrites one key at a time. Every way in which a record can show on another's pages is among them."""

    def __init__(self, seed):
        self.chance = random.Random(seed)

    def some(self, *values):
        return self.chance.choice(values)

    def at(self, *names):
        return f"{self.near()}/{self.chance.choice(names)}"

    def near(self):
        """Few references leave a record, or every edit would reach every page."""
        return self.chance.choice(IDS) if self.chance.random() < 0.2 else self.home

    def prose(self):
        return f"Word{self.chance.randrange(99)} " + self.some(
            *["", "", "", self.at("r", "late"), f"[[{self.at('r').replace('/', '#')}]]", "LIT-99", "OLD-1"],
            *[rf"$\formula{{{self.at('f', 'g')}}}$", rf"\eqref{{{self.near()}#e}}"],
        )

    def statement(self):
        routes = [
            {"uses": [self.at("r", "s") for _ in range(self.some(0, 0, 1, 1, 2))], "text": self.prose()}
            | self.some(
                {}, {}, {"assumes": self.at("a")}, {"discharges": self.at("a")}, {"cites": self.at("r")}
            )
            for _ in range(self.some(0, 1, 1, 1, 2))
        ]
        return {"text": self.prose(), "title": self.some("", self.prose()), "support": routes} | self.some(
            *[{}, {}, {"withdrawn": "No."}, {"assumes": self.at("a")}, {"parts": self.at("s")}],
            *[
                {"sharpens": self.at("r")},
                {"at": "Lemma 2"},
                {"formerly": self.some("was", self.at("late"))},
                {"strength": "strong"},
            ],
            *[{"checks": {"holds": "1 < 0"}}, {"checks": {"holds": "0 < 1", "complete": True}}],
            {"checks": {"holds": "1 < 0", "refutes": True}},
            {"states": {"object": "LIT-3/x", "has": self.some("LIT-3/p", "LIT-7/p")}},
            {"states": {"if": "LIT-3/p", "then": "LIT-7/p"}},
        )

    def record(self, record_id):
        self.home = record_id
        subjects = {"properties": {"p": {"title": self.prose()}}, "objects": {"x": self.prose()}}
        formula = self.some("t", "y*t", {"from": self.some(*sorted({*IDS} - {record_id})) + "/f"})
        return {
            "title": self.prose(),
            "summary": self.prose() + self.some("", r"\begin{equation}\label{e}\tag{T}1\end{equation}"),
            "status": {"NOTE": self.some("read", "unread"), "THEORY": self.some("proposed", "rejected")}.get(
                record_id.partition("-")[0], ""
            ),
            "tags": [self.some("one", "two", "three")],
            "formerly": self.some(*[[]] * 20, ["OLD-1"]),
            "links": {self.some("answers", "extends"): self.near()},
            "symbols": {"y": {"tex": self.some("y", "z")}, "t": "real"},
            "formulas": {"f": self.some("y + 1", "y + 2"), "g": formula},
            "assumptions": {"a": {"text": self.prose()} | self.some(*[{}] * 9, {"implies": self.at("a")})},
            "results": {"r": self.statement()},
            "definitions": {"s": self.statement()},
            "claims": self.some({}, {"late": self.statement()}),
            "bearings": {
                "b": {"target": self.at("r", "c"), "text": self.prose()}
                | self.some(
                    {"relation": "confirms"}, {"relation": "corrects", "quote": "Word1", "suggest": "Word2"}
                )
            },
            "promote_when": {"c": {"text": self.prose(), "requires": self.some([], [self.at("r")])}},
        } | (subjects if record_id in ("LIT-3", "LIT-7") else {})


@pytest.fixture
def quickly(monkeypatch):
    """With small pages and parts, and without MkDocs, Graphviz and Pagefind, which take most of the time."""
    frames = []

    def once(project, output):
        frames.extend([] if frames else [scaffold(project, output.with_name("unused"))])
        output.mkdir()
        return frames[0]

    monkeypatch.setattr(building, "scaffold", once)
    monkeypatch.setattr(
        search_index, "indexed", lambda html, part, _: {f"{part}.txt": "".join(html).encode()}
    )
    monkeypatch.setattr(content.Listing.__new__, "__defaults__", ("", 6))
    monkeypatch.setattr(portions, "PER_PAGE", 6)
    monkeypatch.setattr(table, "SHARD", 3)
    monkeypatch.setattr(old_rows, "SHARD", 3)
    monkeypatch.setattr(search, "_ONE_BY_ONE", 10)
    monkeypatch.setattr(whatif, "MOST_INLINE", 3)
    monkeypatch.setattr(
        graphs, "lay_out", lambda sizes, arrows: Layout(9, 9, sizes, dict.fromkeys(arrows, ""))
    )


@pytest.mark.parametrize("seed", [0, 1])
def test_after_any_edit_the_files_are_those_of_a_clean_build(box, quickly, seed):
    author = Author(seed)
    records = {record_id: author.record(record_id) for record_id in IDS}
    for record_id, record in records.items():
        box.record(record_id, json.dumps(record))
    box.verify()
    build(box.load())
    for _ in range(25):
        record_id = author.chance.choice(IDS)
        key = author.some(*records[record_id], *["results", "definitions"] * 5, "another")
        if key != "another":
            records[record_id][key] = author.record(record_id)[key]
            box.record(record_id, json.dumps(records[record_id]))
        elif (other := box.root / "records/LIT-99.yaml").exists():
            other.unlink()
        else:
            box.record("LIT-99", json.dumps(author.record("LIT-99")))
        build(box.load())
        assert_as_a_clean_build(box, f"{key} of {record_id}")


@pytest.fixture
def notes(box):
    for number in range(6):
        uses = f"uses: NOTE-{number - 1}/r" if number == 1 else "by: citation"
        box.record(
            f"NOTE-{number}", f"title: Note {number}\nresults:\n  r: {{text: So., support: {{{uses}}}}}"
        )
    build(box.load())
    return box


def test_only_what_shows_the_edit_is_made_again(notes, monkeypatch):
    made, page = [], content.Content.page
    monkeypatch.setattr(content.Content, "page", lambda self, url: made.append(url) or page(self, url))
    notes.edit("records/NOTE-0.yaml", "So.", "Thus.")
    assert build(notes.load()).pages == 19
    assert sorted(url for url in made if url.startswith("NOTE")) == ["NOTE-0/", "NOTE-1/", "NOTE-1/r/"]
    assert_as_a_clean_build(notes)


def test_a_new_statement_moves_the_later_rows_of_the_table_and_makes_none_again(box, quickly, monkeypatch):
    def write(number, text, more=""):
        support = "{uses: NOTE-0/r}" if number == 1 else "Cited."
        box.record(
            f"NOTE-{number}", f"title: T\nresults:\n  r: {{text: '{text}', support: {support}}}\n{more}"
        )

    for number in range(24):
        write(number, "[Up](../x), ![../a](../a.png) and NOTE-99/r.")
    box.record("NOTE-99", "title: T\nresults: {q: So.}")
    write(0, "So.")
    write(22, "See [the table](claims/#top).")
    build(box.load())
    made, row = [], content.Content._new_row
    monkeypatch.setattr(content.Content, "_new_row", lambda self, at: made.append(at) or row(self, at))
    write(0, "So.", "claims: {C1: New.}")
    build(box.load())
    assert {"NOTE-0/C1", "NOTE-22/r"} <= set(made) <= {"NOTE-0/C1", "NOTE-0/r", "NOTE-1/r", "NOTE-22/r"}
    assert_as_a_clean_build(box)
    box.record("NOTE-99", "title: T\nresults: {r: So.}")
    build(box.load())
    assert_as_a_clean_build(box, "a moved row still depends on what it names")


def test_damage_to_the_site_or_its_receipt_is_mended(notes):
    clean, site = site_of(notes), notes.root / "build/site"
    (site / "NOTE-2/index.html").write_text("Defaced")
    shutil.rmtree(site / "NOTE-3")
    (site / "pagefind/pagefind.js").unlink()
    notes.write("build/site/stray/file.txt", "Stray")
    build(notes.load())
    assert site_of(notes) == clean
    notes.edit("build/cache/site.json", "note-1", "note-2")
    (site / "link").symlink_to(notes.root / "records")
    build(notes.load())
    assert site_of(notes) == clean


def test_settings_and_hand_written_pages_are_followed(notes):
    for path, text in [
        ("site/guide.md", "# Guide\n"),
        ("site/guide.md", "# Guide\n\nMore.\n"),
        ("mkdocs.yml", "copyright: Ours\n"),
        ("site/index.md", "# Home\n"),
    ]:
        notes.write(path, text)
        build(notes.load())
        assert_as_a_clean_build(notes, path)


def test_several_processes_give_what_one_gives(notes):
    alone = site_of(notes)
    shutil.rmtree(notes.root / "build")
    script = "import kb\nfrom kb.site import build, publishing\npublishing._FEWEST_TO_SHARE = 0\n"
    notes.write("script.py", script + "build.build(kb.load(), workers=3)")
    notes.run("script")
    assert site_of(notes) == alone


def test_a_process_that_dies_ends_the_build_and_leaves_the_last_site(notes):
    before = site_of(notes)
    notes.write(
        "script.py",
        """
        import os, time, kb
        from kb.site import build, publishing

        def _make(self, names, parent=os.getpid()):
            if os.getpid() != parent:
                os._exit(9)
            time.sleep(0.1)
            return {}

        publishing._FEWEST_TO_SHARE, publishing.Publisher._make = 0, _make
        os.remove("build/cache/site.json")
        try:
            build.build(kb.load(), workers=2)
        except kb.KbError as error:
            print(error)
        """,
    )
    assert "was killed" in notes.run("script").stdout
    assert site_of(notes) == before


@pytest.mark.parametrize(
    ("record_id", "statement", "far"),
    [
        ("NOTE-0", "support: Cited., withdrawn: Wrong.", "NOTE-3"),
        ("NOTE-4", "support: {uses: NOTE-2/r}", "NOTE-0"),
    ],
    ids=["a doubt reaches down", "an impact reaches up"],
)
def test_an_edit_reaches_a_page_that_never_read_its_record(box, quickly, record_id, statement, far):
    def write(record_id, statement):
        box.record(record_id, f"title: T\nresults:\n  r: {{text: So., {statement}}}")

    write("NOTE-0", "support: Cited.")
    write("NOTE-1", "support: [Cited., {uses: NOTE-0/r}]")
    write("NOTE-2", "support: [Cited., {uses: NOTE-1/r}]")
    write("NOTE-3", "sharpens: NOTE-2/r")
    build(box.load())
    before = box.read(f"build/site/{far}/index.html")
    write(record_id, statement)
    build(box.load())
    assert box.read(f"build/site/{far}/index.html") != before
    assert_as_a_clean_build(box)
