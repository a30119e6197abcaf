"""Nothing ends the server's following of the files."""

import os
from contextlib import closing

import pytest

from kb.server import workspace
from kb.site.live import LiveSite

NOT_UTF8 = os.fsdecode(b"caf\xe9")


@pytest.mark.parametrize(
    "path", ["records/{}.yaml", "records/{}/NOTE-2.yaml", "checks/test_{}.py", "site/{}.md", "site/{}/a.png"]
)
def test_a_name_that_is_not_utf8(unstarted, path):
    served = unstarted.start()
    served.box.write(path.format(NOT_UTF8), "title: T")
    for title in ("First", "Second"):
        served.box.record("NOTE-1", f"title: {title} save")
        served.until(lambda title=title: f"{title} save" in served.get("/NOTE-1/"))
    assert served.call("open", id="NOTE-2" if "NOTE-2" in path else "NOTE-1")["base"].startswith("title")
    served.stop()
    assert "Second save" in served.start().get("/NOTE-1/")


def test_edits_behind_links_reach_the_page(unstarted, monkeypatch):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", "1")
    served, box = unstarted.start(), unstarted.box
    (box.root / "site").mkdir()
    for link, url, text in [("records/NOTE-1.yaml", "/NOTE-1/", "title: {}"), ("site/a.md", "/a/", "# {}")]:
        (box.root / link).symlink_to(box.write(f"../{link}", ""))
        for words in ("First save", "Other save"):
            box.write(f"../{link}", text.format(words))
            served.until(lambda words=words, url=url: words in served.get(url))


@pytest.mark.parametrize("step", [(workspace, "load"), (LiveSite, "update")])
def test_an_error_in_reloading_is_shown_until_a_reload_works(unstarted, monkeypatch, step):
    box, until = unstarted.box, unstarted.until
    with closing(workspace.Workspace(box.root)) as space:
        space.open()
        with monkeypatch.context() as patch:
            for key in ("one", "two"):
                patch.setattr(*step, lambda *_, key=key, **__: {}[key])
                box.record("NOTE-1", f"title: {key}")
                until(lambda key=key: f"KeyError: '{key}'" in str(space.state["errors"]))
                assert space.state["error_count"] == 1
        box.record("NOTE-1", "title: Mended")
        until(lambda: not space.state["errors"] and b"Mended" in space.site.get("/NOTE-1/")[0])
