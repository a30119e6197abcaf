"""The editor's calls, without a browser."""

import shutil
from concurrent.futures import ThreadPoolExecutor

from sandbox import REPOSITORY
from server.steps import draft_of, words


def test_the_preview_says_what_is_undermined_and_what_becomes_ready(served):
    file = served.record("THEORY-1")
    served.verify("THEORY-1")
    before, draft = file.read_bytes(), draft_of(served, "THEORY-1")
    draft["form"]["claims"][0]["withdrawn"] = "A gap."
    assert "THEORY-1/corollary standing: supported → undermined" in words(
        served.call("preview", **draft)["review"]
    )
    assert file.read_bytes() == before

    served.call("save", **draft)
    draft = draft_of(served, "THEORY-1")
    draft["form"]["claims"][0]["withdrawn"] = ""
    assert "THEORY-1 becomes ready to promote" in words(served.call("preview", **draft)["review"])
    served.call("save", **draft)
    assert file.read_bytes() == before


def test_an_edit_that_breaks_another_record_is_refused(served):
    file = served.record("THEORY-2")
    served.record("NOTE-2", "title: N\nassumes: [THEORY-2/corollary]\n")
    before, draft = file.read_bytes(), draft_of(served, "THEORY-2")
    del draft["form"]["claims"][1]
    (problem,) = served.call("preview", **draft)["problems"]
    assert (problem["file"], problem["line"], problem["path"]) == ("records/NOTE-2.yaml", 2, None)
    assert served.call("save", status=422, **draft)["problems"][0]["code"] == "unknown-reference"
    assert file.read_bytes() == before


def test_of_saves_made_together_one_wins_and_the_rest_are_told(served):
    file = served.record("NOTE-3", "title: T\n")

    def attempt(number):
        body = f'{{"id": "NOTE-3", "base": "title: T\\n", "text": "title: T{number}\\n"}}'
        return served.request("POST", "/_kb/api/save", body, {"X-KB-Token": served.token}).status

    with ThreadPoolExecutor(4) as pool:
        statuses = list(pool.map(attempt, range(4)))
    assert sorted(statuses) == [200, 409, 409, 409]
    assert file.read_text() == f"title: T{statuses.index(200)}\n"


def test_a_draft_of_a_deleted_file_is_a_conflict(served):
    conflict = served.call("save", status=409, id="NOTE-4", base="title: T\n", text="title: U\n")["conflict"]
    assert (conflict["disk"], conflict["mine"]) == (None, [["title: U\n", True]])
    served.call("save", id="NOTE-4", base=None, text="title: U\n")
    assert served.box.read("records/NOTE-4.yaml") == "title: U\n"


def test_confirming_agrees_only_to_what_was_shown(served):
    served.record("THEORY-5")
    served.verify("THEORY-5")
    served.box.edit("records/THEORY-5.yaml", "for all x", "for some x")
    seen = served.call("confirm", address="THEORY-5/upper")["seen"]
    served.box.edit("records/THEORY-5.yaml", "for some x", "for no x")
    served.call("confirm", status=422, address="THEORY-5/upper", seen=seen)
    assert served.box.statement("THEORY-5/upper").verification == "stale"


def test_completion_is_short_and_prefers_names(served):
    results = "".join(f"  r{number}: About zebras.\n" for number in range(50))
    served.record("NOTE-6", f"title: T\ntags: [stripes]\nresults:\n{results}  zebra: Last.\n")

    def offered(group, **search):
        return [option["value"] for option in served.call("complete", groups=[group], **search)["options"]]

    assert offered("results", words="ZEBRA") == ["NOTE-6/zebra", *(f"NOTE-6/r{n}" for n in range(19))]
    assert offered("results", words="zebra", within="NOTE-6") == offered("assumptions", words="zebra") == []
    assert offered("tags", words="str") == ["stripes"]


def test_records_have_edit_and_indexes_have_new_but_only_when_served(served):
    served.record("THEORY-7")
    for path in ("/THEORY-7/", "/THEORY-7/upper/"):
        assert 'href="/_kb/edit/THEORY-7/"' in served.get(path)
    for path in ("/", "/records/theory/", "/claims/", "/tags/", "/work/"):
        assert 'data-kb-action="new"' in served.get(path)
    assert served.request("GET", "/THEORY-7").headers["Location"] == "/THEORY-7/"
    served.box.kb("build")
    for page in (served.box.root / "build/site").rglob("*.html"):
        assert "/_kb/" not in page.read_text()
        assert "kbe-" not in page.read_text()


def test_every_shipped_record_can_be_opened_and_previewed(unstarted):
    shutil.copytree(REPOSITORY / "records", unstarted.box.root / "records", dirs_exist_ok=True)
    server = unstarted.start()
    for record_id, record in server.box.load().report.records.items():
        answer = server.call("preview", **draft_of(server, record_id))
        assert not answer["changed"]
        for name in (*record.record.claims, *record.record.bearings, *record.record.promote_when):
            assert f'data-name="{name}"' in answer["preview"]
