"""A project's own `mkdocs.yml` and pages, under `kb build` and under `mkdocs build`."""

import re

import pytest
from playwright.sync_api import expect

from kb.model.problems import KbError
from kb.site.build import build
from kb.site.live import LiveSite

START = "site_name: Mine\ndocs_dir: site\nsite_dir: build/site\nplugins: {kb: {manual: docs}}\n"
DESKTOP = {"width": 1400, "height": 800}


@pytest.fixture
def note(box):
    box.record("NOTE-1", "title: One\nclaims: {C1: A claim.}\n")
    box.write("site/guide.md", "# Guide\n\n## Part\n")
    box.write("docs/index.md", "# Manual\n")
    return box


@pytest.fixture(params=["kb", "mkdocs"])
def built(request, note):
    """`built(settings)` builds strictly, and returns what the command said."""

    def run(settings, status=0):
        note.write("mkdocs.yml", START + settings + ("" if "theme:" in settings else "\ntheme: material"))
        done = note.run(request.param, "build", "--strict", status=None)
        assert bool(done.returncode) == bool(status), done.stderr
        return done.stdout + done.stderr

    return run


def test_own_features_add_to_the_navigation_and_a_repository_is_only_a_link(note, built, visit):
    built(
        "repo_url: https://github.com/a/b\ntheme: {name: material, features: [navigation.top, toc.integrate]}"
    )
    page = visit(note, viewport=DESKTOP)
    for url in ("./", "NOTE-1/", "manual/", "guide/"):
        page.goto(url, wait_until="networkidle")
        expect(page.locator(".md-tabs").get_by_role("link", name="Work list")).to_be_visible()
        expect(page.locator(".md-top")).to_have_count(1)
        expect(page.locator("header a[href='https://github.com/a/b']")).to_be_visible()
    expect(page.get_by_role("link", name="Part")).to_be_visible()


def test_scripts_start_again_after_instant_navigation(note, visit):
    settings = "site_url: http://127.0.0.1/some/prefix/\ntheme: {features: [navigation.instant]}"
    note.write("mkdocs.yml", START + settings)
    build(note.load())
    page = visit(note, viewport=DESKTOP)
    # Material follows only the links of the sitemap, and the port was not known until now.
    note.edit("build/site/sitemap.xml", "http://127.0.0.1/some/prefix/", page.url)
    page.goto("NOTE-1/", wait_until="networkidle")
    page.evaluate("window.stayed = true")
    page.locator(".md-tabs").get_by_role("link", name="Claims").click()
    expect(page.locator("select[name=status]")).to_be_visible()
    assert page.evaluate("window.stayed")


def test_what_calls_another_host_on_request_is_named_and_still_builds(note, built):
    note.write(
        "docs/index.md", "# Manual\n\n![](https://images.example/a.png) [A link](https://link.example/)\n"
    )
    said = built(
        "theme:\n  name: material\n  font: {text: Lato}\n"
        "extra:\n  analytics: {provider: google, property: G-1}\n"
        "extra_javascript: [https://cdn.example/a.js, https://own.example/b.js]\n"
        "site_url: https://own.example/\n"
    )
    assert sorted(re.findall(r"(\S+): [^:]* call (\S+)", said)) == [
        ("docs/index.md", "images.example"),
        ("mkdocs.yml:10", "cdn.example"),
        ("mkdocs.yml:7", "fonts.googleapis.com"),
        ("mkdocs.yml:9", "www.googletagmanager.com"),
    ]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("pymdownx.nope", "3: there is no Markdown extension 'pymdownx.nope'$"),
        ("pymdownx.detials", "3: there is no Markdown extension .*did you mean 'pymdownx.details'"),
        ("markdown.extensions.nope", "3: there is no Markdown extension 'markdown.extensions.nope'"),
        ("markdown.extensions.toc:Nope", "3: there is no Markdown extension"),
        ("pymdownx.", "3: there is no Markdown extension"),
        ("toc:\n      title: A\n      permalnk: true", "5: the extension 'toc' has no option 'permalnk'"),
        ("toc:\n      toc_depth: deep", "4: the extension 'toc' cannot use `toc_depth: deep`"),
        ("toc:\n      slugify: mine", "4: the extension 'toc' cannot use `slugify: mine`"),
        ("toc: 3", "3: the options of the extension 'toc' must be keys and values"),
        ("[toc]", "1: markdown_extensions: expected a name"),
    ],
)
def test_a_faulty_extension_is_named_with_its_line(note, entry, message):
    note.write("mkdocs.yml", f"markdown_extensions:\n  - admonition\n  - {entry}\n")
    for start in (build, LiveSite):
        with pytest.raises(KbError, match=f"mkdocs.yml:{message}") as caught:
            start(note.load())
        assert "\n" not in str(caught.value)


def test_an_option_that_fails_only_on_a_page_gives_no_traceback(built):
    said = built("markdown_extensions:\n  - toc: {slugify: mine}", status=1)
    assert "mkdocs.yml:6: the extension 'toc' cannot use `slugify: mine`" in said


def test_an_unknown_extension_is_left_out_with_a_warning(note):
    note.write("mkdocs.yml", "markdown_extensions:\n  - footnote\n")
    [warning] = build(note.load()).warnings
    assert re.fullmatch("mkdocs.yml:2: .*'footnote'.*did you mean 'footnotes'.", warning)


@pytest.mark.parametrize(
    "settings", ["theme: {features: 3}", "theme: {palette: 3}", "theme: {language: xx}", "extra: {social: 3}"]
)
def test_a_setting_that_the_theme_cannot_use_is_an_error(note, settings):
    note.write("mkdocs.yml", settings)
    with pytest.raises(KbError, match=r"mkdocs\.yml"):
        build(note.load())


def test_mathematics_in_headings_and_titles_is_typeset(note, built, visit):
    text = "# On $x^2$\n\n[TOC]\n\n## When $a<b$ & more\n\n### Of $\\mu$\n\n## Write `\\(y\\)` for $5 or $6\n"
    note.write("site/guide.md", text)
    note.write("docs/square.md", text)
    note.write("site/other.md", "---\ntitle: About $\\alpha$\n---\nWords.\n")
    built("nav:\n  - guide.md\n  - Sums $\\sum_i$:\n    - other.md\n")
    page = visit(note, viewport=DESKTOP)
    for url in ("guide/", "manual/square/"):
        page.goto(url)
        expect(page).to_have_title("On x^2 - Mine")
        for contents in (page.locator(".md-sidebar--secondary"), page.locator(".toc ul ul").first):
            expect(contents.locator("math")).to_have_count(2)
            expect(contents.get_by_role("link").first).to_have_text("When a<b & more")
            expect(contents.get_by_role("link").last).to_have_text("Write \\(y\\) for $5 or $6")
    expect(page.locator(".md-nav--primary a.md-nav__link--active:visible msup")).to_be_visible()
    expect(page.locator(".md-tabs math")).to_have_count(2)
    page.goto("other/")
    expect(page).to_have_title("About α - Mine")
    assert not re.search(r"\\(alpha|sum)|\\\(x", page.content())
