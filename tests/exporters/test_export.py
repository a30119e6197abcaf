import json
import re

import pytest
import yaml

from kb import KbError
from kb.exporters.pages import export_pages

HOSTILE = "<script>boom()</script> <img src=x onerror=boom()> [a](javascript:boom()) {{ 6*7 }}"


def test_json_holds_content_and_conclusions(box):
    box.record("NOTE-1", "title: Né\nclaims:\n  C1: True.\nextra:\n  mine: []")
    exported = json.loads(box.run("kb", "export", "--format", "json").stdout)
    content = {"title": "Né", "claims": {"C1": {"text": "True."}}, "extra": {"mine": []}}
    assert exported["records"]["NOTE-1"]["content"] == content
    assert exported["statements"]["NOTE-1/C1"]["standing"] == "open"
    box.kb("export", "--format", "json", "--output", "out/all.json")
    assert json.loads(box.read("out/all.json")) == exported
    assert "part of the project" in box.kb("export", "--output", "records/NOTE-1.yaml", status=2)
    box.record("NOTE-2", "titel: T")
    assert "nothing was exported" in box.kb("export", status=1)


def test_pages_build_with_no_plugin_and_text_stays_text(box):
    snippet = '--8<-- "mkdocs.yml"'
    fences = f"````\n</div>\n\n```{{ .x onclick=boom() }}\n{HOSTILE}\n```\n~~~\n*a*\n~~~\n{snippet}\n````"
    record = {"title": HOSTILE, "tags": [HOSTILE], "sections": {HOSTILE: fences}, "claims": {"C1": "$x^2$"}}
    box.record("NOTE-1", yaml.safe_dump(record))
    box.write("site/about.md", "# About\n\n$y^2$ ![](dot.svg)")
    box.write("site/dot.svg", "<svg/>")
    box.kb("export", "--format", "pages", "--output", "out")
    assert yaml.safe_load(box.read("out/mkdocs.yml"))["plugins"] == [{"search": {"enabled": False}}]
    box.run("mkdocs", "build", "--strict", "-f", "out/mkdocs.yml")
    for file in (box.root / "out/docs").rglob("index.md"):
        built = box.read(f"out/site/{file.parent.relative_to(box.root / 'out/docs')}/index.html")
        # Markdown has passed the whole body through untouched.
        body = file.read_text(encoding="utf-8").partition("\n---\n")[2]
        assert re.sub(r"(?m)^ +$", "", body).strip() in built
        assert not re.search(r"<script>boom|<img src=x|href=\"javascript|onclick=\"boom", built)
    assert "<math" in box.read("out/site/NOTE-1/index.html")
    assert 'src="../dot.svg"' in box.read("out/site/about/index.html")
    for asset in ("dot.svg", "assets/kb/fonts/stix-two-math.woff2", "pagefind/pagefind.js"):
        assert (box.root / "out/site" / asset).is_file()


def test_pages_replace_only_what_an_export_wrote(box):
    gone = box.record("NOTE-1", "title: T")
    box.write("mine/notes.txt", "Mine")
    with pytest.raises(KbError, match="neither empty nor an earlier export"):
        export_pages(box.load(), box.root / "mine")
    export_pages(box.load(), box.root / "out")
    box.write("out/docs/CNAME", "example.org")
    gone.rename(gone.with_stem("NOTE-2"))
    export_pages(box.load(), box.root / "out")
    assert [file.parent.name for file in box.root.glob("out/docs/NOTE-*/index.md")] == ["NOTE-2"]
    assert box.read("out/docs/CNAME") == "example.org"
    box.write("out/mkdocs.yml", "site_name: Mine")
    with pytest.raises(KbError, match="not as an export left it"):
        export_pages(box.load(), box.root / "out")
