import re

import pytest

from kb.importers import images
from kb.importers.drafts import Draft
from kb.importers.references import References
from kb.importers.vaults import Vaults
from kb.site.live import LiveSite
from kb.site.prose import Prose

PNG = b"\x89PNG\r\n\x1a\n one"
SVG = '<svg xmlns="http://www.w3.org/2000/svg">{}</svg>'


def copies(box):
    return {file.name: file.read_bytes() for file in box.root.glob("site/images/*")}


@pytest.mark.parametrize(
    "shown",
    [
        "![a](figs/My%20Plot.png)",
        '![a](<figs/My Plot.png> "title")',
        "![a](figs/My Plot.png){#fig-a width=50%}",
        "![[my plot.png|300]]",
        "![a][p]\n\n[p]: figs/My%20Plot.png",
        '<img width="5" src="figs/My Plot.png">',
    ],
)
def test_an_image_is_copied(box, shown):
    box.write("in/figs/My Plot.png", PNG)
    box.write("in/figs/unused.png", b"other")
    note = box.one(f"# T\n\n{shown}\n\n`![](figs/unused.png)` ![](https://example.org/a.png)")
    ((name, content),) = copies(box).items()
    assert (content, box.outcome.images, box.outcome.problems) == (PNG, [f"site/images/{name}"], [])
    assert f'<img src="../images/{name}"' in Prose(box.load().report).block(
        note.sections["Preamble"], "NOTE-1", "NOTE-1/"
    )


def test_the_site_serves_it(box):
    box.write("in/a.svg", SVG.format("<g/>"))
    box.one("![](a.svg)")
    site = LiveSite(box.load())
    (url,) = re.findall(r'<img src="\.\.(/images/[^"]+)"', site.get("/NOTE-1/")[0].decode())
    assert site.get(url) == (box.read("in/a.svg").encode(), "image/svg+xml")


def test_nothing_is_written_in_a_dry_run_or_over_a_file(box):
    box.write("in/a.png", PNG)
    box.write("in/NOTE-1.md", "![](a.png)")
    (path,) = box.bring(dry_run=True).images
    assert not (box.root / "site").exists()
    box.write(path, b"mine")
    assert (box.bring().images, list(copies(box).values())) == ([], [b"mine"])
    box.write("in/a.png", PNG + b" more")
    assert (box.bring().updated, len(copies(box))) == (["NOTE-1"], 2)


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("gone.png", "no such file"),
        ("../outside.png", "outside"),
        ("link.png", "outside"),
        ("up/outside.png", "outside"),
        ("text.png", "can show only"),
        ("a.pdf", "can show only"),
        ("big.png", "limit"),
        ("script.svg", "script"),
        ("handler.svg", "script"),
        ("x" * 300 + ".png", "not copied"),
    ],
    ids=lambda value: value[:12],
)
def test_what_is_not_copied_is_reported(box, monkeypatch, target, cause):
    monkeypatch.setattr(images, "MAX_BYTES", 200)
    for name in ("outside.png", "in/a.pdf", "in/notes.csv"):
        box.write(name, PNG)
    box.write("in/big.png", PNG * 20)
    box.write("in/script.svg", SVG.format("<script/>"))
    box.write("in/handler.svg", SVG.format('<g onclick="f()"/>'))
    for name, to in {"link.png": "../outside.png", "up": "..", "text.png": "notes.csv"}.items():
        (box.root / "in" / name).symlink_to(to)
    assert box.one(f"# T\n\n![]({target})").sections == {"Preamble": f"![]({target})"}
    (problem,) = box.outcome.problems
    assert (problem.line, cause in problem.message, copies(box)) == (3, True, {})


def test_a_vault_is_searched_from_its_top(box):
    box.write("vault/.obsidian/app.json", "{}")
    box.write("vault/attachments/a.png", PNG)
    box.write("vault/notes/NOTE-1.md", "![[a.png]] ![](../attachments/a.png) ![](a.png)")
    assert box.bring("vault/notes/NOTE-1.md").problems == []
    assert box.get("NOTE-1").sections["Preamble"].count("](images/a-") == 3


def test_no_copy_goes_through_a_link_out_of_the_project(box, tmp_path):
    box.write("in/a.png", PNG)
    box.write("in/NOTE-1.md", "![](a.png)")
    (tmp_path / "elsewhere").mkdir()
    (box.root / "site").symlink_to(tmp_path / "elsewhere")
    assert "out of the project" in box.kb("import", "in", status=1)
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_of_a_paper_only_the_images_are_rewritten(box):
    box.write("in/figs/a.png", PNG)
    box.write("in/paper.tex", "")
    text = "$5 in US$, [[x]], NOTE-5/C9, [^1], @thm-a and ![](../figs/a.png)"
    draft = Draft(str(box.root / "in/parts/one.tex"), text, format="latex", id="THEORY-1")
    draft.data = {"title": "T", "results": {"a": {"text": text}}}
    wanted = set()
    references = References(
        box.load(), {draft.id: draft}, images.Images(box.root, Vaults([box.root / "in/paper.tex"]))
    )
    linked = references.linked(draft, wanted)["results"]["a"]["text"]
    assert (re.sub(r"images/a-\w+", "../figs/a", linked), wanted) == (text, set())
    assert references.linkings[draft.id].problems == []
    assert linked != text
