def test_the_starter_passes_everything(box):
    box.kb("init")
    for command in (["lint", "--strict"], ["verify"], ["mutate"], ["lint", "--strict"]):
        box.kb(*command)
    assert [s.verification for s in box.load().report.statements.values()] == ["proved", "tested", "tested"]
    assert "/build/" in box.read(".gitignore")


def test_nothing_is_overwritten(box):
    box.write("new/site/index.md", "Mine")
    assert "kept  new/site/index.md" in box.kb("init", "new")
    box.write("new/checks/test_means.py", "# mine")
    assert "wrote" not in box.kb("init", "new")
    assert (box.read("new/site/index.md"), box.read("new/checks/test_means.py")) == ("Mine", "# mine")
    assert "cannot write" in box.kb("init", "new/site/index.md", status=2)


def test_no_example_joins_a_record_in_use(box):
    box.record("NOTE-1", "title: Mine")
    box.kb("init")
    assert list(box.load().by_id) == ["NOTE-1"]
    assert not (box.root / "checks").exists()
