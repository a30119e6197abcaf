import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kb

from sandbox import Sandbox

ids = st.sampled_from(["NOTE-1", "NOTE-2", "THEORY-1"])
contents = st.one_of(
    st.builds(
        "title: {0} ${1}$\nclaims:\n  C:\n    text: c\n    support:\n      - uses: {0}/{2}".format,
        ids,
        st.sampled_from("x^"),
        st.sampled_from("Cd"),
    ),
    st.sampled_from(
        ["title: a\ndefinitions: {d: d}", "title: b\ndefinitions: {d: e}", "title: [", "titel: a"]
    ),
)
steps = st.tuples(st.sampled_from(["write", "write", "delete", "rename"]), ids, ids, contents)


def everything(project):
    return project.report.as_json(), project.problems, project.report.backlinks


@settings(max_examples=40)
@given(st.lists(steps, max_size=10))
def test_incremental_loads_equal_a_clean_one(script):
    with tempfile.TemporaryDirectory() as folder:
        box, clean = Sandbox(Path(folder, "a")), Path(folder, "b")
        project = box.load()
        for action, one, other, content in script:
            file = box.root / f"records/{one}.yaml"
            if action == "write":
                box.record(one, content)
            elif file.exists():
                file.unlink() if action == "delete" else file.replace(file.with_stem(other))
            shutil.rmtree(clean, ignore_errors=True)
            shutil.copytree(box.root / "records", clean / "records")
            project = kb.load(box.root, previous=project)
            assert everything(project) == everything(box.load()) == everything(kb.load(clean))


@pytest.mark.parametrize(
    "damage",
    [
        lambda old: b"",
        lambda old: b"junk" * 999,
        lambda old: old[:5000],
        lambda old: old.replace(b"True", b"Fake"),
    ],
)
def test_a_damaged_cache_is_rebuilt(box, damage):
    box.record("NOTE-1", "title: True title")
    box.load()
    cache = box.root / "build/cache/records.sqlite"
    cache.write_bytes(damage(cache.read_bytes()))
    assert box.load().report.records["NOTE-1"].record.title == "True title"
    assert b"True title" in cache.read_bytes()


def test_a_project_whose_build_folder_cannot_be_made_still_loads(box):
    box.record("NOTE-1", "title: a")
    box.write("build", "a file in the way")
    assert list(box.load().report.records) == ["NOTE-1"]
