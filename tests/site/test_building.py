import pytest

from kb.model.problems import KbError
from kb.site.build import build
from kb.site.live import LiveSite

RECORD = "title: One\nresults: {r: A result.}\nclaims:\n  C1: {text: $x^2$, support: {uses: r}}\n"
CONFIG = "site_name: Mine\ndocs_dir: site\nsite_dir: build/site\ntheme: material\nplugins: [kb]\n"


@pytest.fixture
def note(box):
    box.record("NOTE-1", RECORD)
    return box


def site_of(box):
    folder = box.root / "build/site"
    return {f.relative_to(folder).as_posix(): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def test_an_empty_project_builds(box, dead_links):
    assert box.json("build")["pages"] == 5
    assert dead_links(box) == []


def test_a_failed_build_leaves_the_last_site(note):
    build(note.load())
    before = site_of(note)
    note.record("NOTE-2", "title: $\\nosuch$\n")
    assert "records/NOTE-2.yaml:1" in note.kb("build", "--strict", status=1)
    note.record("NOTE-2", "titel: Two\n")
    assert note.json("build", status=1)["problems"][0]["file"] == "records/NOTE-2.yaml"
    assert site_of(note) == before
    assert not list(note.root.glob("build/site-*"))


def test_mkdocs_and_the_live_site_give_what_kb_build_gives(note):
    note.write("mkdocs.yml", CONFIG)
    note.write("site/guide.md", "# Guide\n\nTake $x^2$.\n")
    build(note.load())
    built = site_of(note)
    assert b"<msup>" in built["guide/index.html"]
    live = LiveSite(note.load())
    note.run("mkdocs", "build", "--strict")
    again = site_of(note)
    for path in built:
        assert live.get("/" + path.removesuffix("index.html"))[0] == built[path] == again[path], path
    for url in ("/NOTE-1", "/NOTE-1/r/", "/claims/page/2/", "/../mkdocs.yml", "/data/rows/9.json"):
        assert live.get(url) is None


def test_the_live_site_follows_edits_and_outlasts_faults(note):
    live = LiveSite(note.load())
    note.edit("records/NOTE-1.yaml", "uses: r", "uses: [r, NOTE-9/x], assumes: lost, cites: LIT-9")
    note.record("THEORY-1", "title: New\n")
    note.write("site/guide.md", "# Guide\n")
    live.update(note.load())
    for url in ("/", "/NOTE-1/", "/NOTE-1/C1/", "/guide/"):
        assert b"Theories" in live.get(url)[0]
    note.write("mkdocs.yml", "site_name: [\n")
    live.update(note.load())
    assert b"mkdocs.yml:2" in live.get("/")[0]
    assert "<title>a&lt;b - " in live.frame("a<b", "<p>Form</p>", "/edit/NOTE-1/")


def test_a_build_runs_none_of_the_project(note):
    note.write("marker.py", "open('ran', 'w')\n")
    note.write("mkdocs.yml", "hooks: [marker.py]\nmarkdown_extensions: [marker]\nplugins: [macros]\n")
    assert len(note.json("build")["warnings"]) == 3
    note.write("mkdocs.yml", "site_name: !!python/object/apply:builtins.open [ran, w]\n")
    assert "mkdocs.yml:1" in note.kb("build", status=2)
    note.write("mkdocs.yml", "theme: {custom_dir: site/overrides}\n")
    note.write("site/overrides/main.html", "{{ lipsum.__globals__.__builtins__.open('ran', 'w') }}")
    assert "unsafe" in note.kb("build", status=2)
    assert not (note.root / "ran").exists()


def test_a_theme_override_reaches_generated_pages(note):
    note.write("mkdocs.yml", "theme: {custom_dir: site/overrides}\nexclude_docs: overrides/\n")
    note.write("site/overrides/main.html", '{% extends "base.html" %}{% block footer %}Ours{% endblock %}')
    assert b"Ours" in LiveSite(note.load()).get("/NOTE-1/C1/")[0]


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("site/claims.md", "# Mine", "site/claims.md: kb makes the page"),
        ("mkdocs.yml", "theme: readthedocs", "theme: material"),
        ("mkdocs.yml", "theme: 3", "mkdocs.yml:1: theme"),
        ("mkdocs.yml", "plugins: {kb: {manual: nowhere}}", "kb: manual"),
        ("mkdocs.yml", "plugins: {kb: 3}", "mkdocs.yml:1: plugins"),
        ("mkdocs.yml", "- a list", "mkdocs.yml:1"),
    ],
)
def test_bad_settings_are_named(note, path, text, message):
    note.write(path, text)
    with pytest.raises(KbError, match=message):
        build(note.load())
