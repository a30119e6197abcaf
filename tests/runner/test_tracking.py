"""A check goes pending with the files that it could have seen, and with no others."""

import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from kb.store import inputs

FILES = {
    "pkg/__init__.py": "",
    "pkg/core.py": "from .deep import N\ndef later():\n    from pkg import lazy\n    return lazy.N",
    "pkg/loader.py": "import functools\n@functools.cache\ndef load(): return open('data/cached').read()",
    "checks/shared.py": "import functools, numpy\ntable = functools.cache(numpy.loadtxt)",
    "checks/conftest.py": """
        import pytest
        @pytest.fixture(scope="session")
        def wide(): return open("data/wide").read()
        @pytest.fixture(scope="session")
        def memory(): return {}
        @pytest.fixture
        def narrow(): return open("data/narrow").read()
        """,
    "checks/below/conftest.py": "import pkg.below",
    "checks/test_source.py": "N = 1",
    "pytest.ini": "[pytest]\npythonpath = src",
    "env/pyvenv.cfg": "",
    **dict.fromkeys(["src/laid_out.py", "by_path.py", "env/lib.py"], "N = 1"),
    **{f"pkg/{name}.py": "N = 1" for name in ("deep", "lazy", "named", "below", "unused", "far")},
    **dict.fromkeys(["build/x", "folder/a.csv", "outputs/old"], "1"),
    **{
        f"data/{name}": "1"
        for name in (
            "cached",
            "wide",
            "narrow",
            "top",
            "table",
            "fd",
            "moved",
            "one",
            "late",
            "pool",
            "kept",
            "far",
            "line",
        )
    },
}
# A file each: its imports, and for each test its arguments and what it asserts.
CHECKS = [
    ("from test_source import (\n    N,\n)", {"parenthesised": "N"}),
    ("from pkg.core import N", {"first": "N"}),
    ("from pkg import core", {"second": "core.N", "lazy": "core.later()"}),
    ("import pkg", {"attribute": "pkg.core.N"}),
    ("import importlib", {"named": "importlib.import_module('pkg.named').N", "blind": "1"}),
    ("from importlib import import_module", {"named_again": "import_module('.named', 'pkg').N"}),
    ("import laid_out, runpy", {"src": "laid_out.N and runpy.run_path('by_path.py')"}),
    ("from pkg.loader import load", {"cached": "load()"}),
    ("from pkg.loader import load", {"cached_again": "load()"}),
    ("from shared import table", {"table": "table('data/table')"}),
    ("import shared", {"table_again": "shared.table('data/table')"}),
    ("", {"wide(wide)": "wide", "narrow(narrow)": "narrow"}),
    ("", {"wide_again(request)": "request.getfixturevalue('wide')"}),
    ("", {"fills(memory)": "memory.get(1) or memory.setdefault(1, open('data/late').read())"}),
    ("", {"filled(memory)": "memory.get(1) or open('data/late').read()"}),
    ("TOP = open('data/top').read()", {"top": "TOP"}),
    ("KEPT = {}", {"keeps": "KEPT.setdefault(1, open('data/kept').read())", "kept": "KEPT.get(1, 1)"}),
    (
        "import glob, os, sqlite3, kb, numpy\nfrom pathlib import Path\n"
        "from concurrent.futures import ThreadPoolExecutor",
        {
            "npy": "numpy.load('data/array.npy').all()",
            "fd": "os.open('data/fd', os.O_RDONLY)",
            "moved(monkeypatch)": "monkeypatch.chdir('data') or Path('../data/moved').read_text()",
            "link": "Path('link').read_text()",
            "resolved": "Path('link').resolve().read_text()",
            "sqlite": "sqlite3.connect('data/db').execute('select * from t')",
            "pool": "ThreadPoolExecutor().submit(numpy.loadtxt, 'data/pool').result()",
            "absent": "not Path('override').exists()",
            "globbed": "glob.glob('folder/*.csv')",
            "walks": "list(Path().glob('*.ini'))",
            "writes": "os.listdir('outputs') and Path('outputs/new').write_text('1') and open('outputs/new')",
            "untracked": "open('build/x') and open('env/lib.py') and kb.load()",
        },
    ),
    (
        "import multiprocessing\nfrom concurrent.futures import ProcessPoolExecutor\n"
        "def work():\n    import pkg.far\n    open('data/out', 'w').close()\n"
        "    return open('data/far').read()\n"
        "def away():\n    with ProcessPoolExecutor(1, multiprocessing.get_context('fork')) as pool:\n"
        "        return pool.submit(work).result()",
        {"forked": "away() and open('data/out')"},
    ),
    (
        "import linecache, os",
        {
            "line": "linecache.getline('data/line', 1)",
            "made": "not os.makedirs('data/made') and not os.path.exists('data/made/override')",
        },
    ),
    ("try: import optional\nexcept ImportError: pass", {"optional": "1"}),
]
AFFECTED = {
    "checks/test_source.py": "parenthesised",
    "pkg/deep.py": "first second lazy attribute",
    "pkg/named.py": "named named_again",
    "pkg/below.py": "below",
    "pkg/unused.py": "",
    "src/laid_out.py": "src",
    "by_path.py": "src",
    "data/cached": "cached cached_again",
    "data/table": "table table_again",
    "data/wide": "wide wide_again",
    "data/narrow": "narrow",
    "data/late": "fills filled",
    "data/top": "top",
    "data/array.npy": "npy",
    "data/fd": "fd",
    "data/moved": "moved",
    "data/db": "sqlite",
    "data/pool": "pool",
    "data/far": "forked",
    "pkg/far.py": "forked",
    "data/line": "line",
    "folder/a.csv": "",
    "outputs/new": "",
    "build/x": "",
    "env/lib.py": "",
}


def waiting(box):
    checks = {s.name: s.checks[0] for s in box.load().report.statements.values()}
    return {name: check.message for name, check in checks.items() if check.outcome != "passed"}


@pytest.mark.parametrize("command", ["kb verify", "pytest checks", "kb verify -n 2"])
def test_a_check_depends_on_what_it_could_have_seen(box, linked, command):
    for path, content in FILES.items():
        box.write(path, content)
    np.save(box.root / "data/array.npy", [1])
    with closing(sqlite3.connect(box.root / "data/db")) as db:
        db.execute("create table t (x)")
    (box.root / "link").symlink_to("data/one")
    for number, (head, tests) in enumerate(CHECKS, 10):
        bodies = (f"def test_{name}{'()' * ('(' not in name)}: assert {it}" for name, it in tests.items())
        linked("\n".join([head, *bodies]), f"NOTE-{number}", f"checks/test_{number}.py")
    linked("def test_below(): assert 1", "NOTE-1", "checks/below/test_below.py")
    box.run(*command.split())
    assert waiting(box) == {}

    def after(path, content):
        file = box.root / path
        before = file.read_bytes() if file.exists() else None
        file.unlink() if content is None else file.write_bytes(content)
        found = waiting(box)
        file.unlink() if before is None else file.write_bytes(before)
        return found

    for path, names in AFFECTED.items():
        found = after(path, b"2")
        assert set(found) == set(names.split()), path
        assert all(message.startswith(f"{path}, which it ") for message in found.values())
    assert "lazy" in after("pkg/lazy.py", b"")
    assert {"keeps"} <= set(after("data/kept", b"2")) <= {"keeps", "kept"}
    assert "-n" in command or "kept" in after("data/kept", b"2")
    assert set(after("data/one", b"2")) == {"link", "resolved"}
    assert after("data/top", None) == {"top": "data/top, which it read, has gone since it ran"}
    assert after("folder/b.csv", b"") == {"globbed": "folder, which it listed, has changed since it ran"}
    assert after("override", b"") == {
        "absent": "override, which it looked for, was not there when it ran",
        "walks": "the project's folder, which it listed, has changed since it ran",
    }
    assert set(after("data/made/override", b"")) == {"made"}
    assert set(after("optional.py", b"")) == {"optional", "walks"}
    box.write("data/two", "2")
    (box.root / "link").unlink()
    (box.root / "link").symlink_to("data/two")
    assert set(waiting(box)) == {"link", "resolved"}


def test_an_edit_during_the_run_leaves_no_green_and_a_checks_own_files_do_not_count(box, linked, outcomes):
    box.write("data", "1")
    box.write("checks/files.py", "def read(path): return open(path).read()")
    linked(
        """
        import os, sqlite3, tempfile, pytest
        from files import read
        def test_edited(): assert read("data") and os.system("echo 2 > data") == 0
        """
    )
    linked(
        """
        import os, sqlite3, tempfile, pytest
        def test_memo():
            if not os.path.exists("memo"): open("memo", "w").close()
            assert open("memo")
        def test_scratch():
            with tempfile.TemporaryDirectory(dir=".") as folder:
                os.system(f"echo 1 > {folder}/x")
                assert open(f"{folder}/x").read()
        def test_database(): assert sqlite3.connect("db").execute("create table t (x)")
        """,
        "NOTE-2",
        "checks/test_b.py",
    )
    assert box.json("verify", status=1)["outcomes"] == {"pending": 1, "passed": 3}
    assert outcomes()["edited"] == "pending"


def test_cached_bytecode_of_the_package_is_not_trusted(box, linked, outcomes, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    file = box.write("pkg.py", "N = 1")
    linked("import pkg\ndef test_a(): assert pkg.N == 1")
    box.kb("verify")
    assert list(box.root.glob("__pycache__/pkg.*"))
    before = file.stat()
    box.write("pkg.py", "N = 2")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    box.kb("verify", status=1)
    assert outcomes() == {"a": "failed"}


def test_mending_what_could_not_be_imported_makes_its_check_pending(box, linked, outcomes):
    box.write("pkg.py", "def (")
    linked("import pkg\ndef test_a(): assert pkg")
    box.kb("verify", "-n", "1", status=1)
    assert outcomes() == {"a": "broken"}
    box.write("pkg.py", "")
    assert outcomes() == {"a": "pending"}


def test_mutate_imports_the_package_afresh_for_each_formula(box, linked):
    box.record("NOTE-9", "title: t\nsymbols: {x: real}\nformulas: {f: x + 1}")
    box.write("space/pkg.py", "import kb\nF = kb.formula('NOTE-9/f', x=5)")
    linked("from space import pkg\ndef test_a(): assert pkg.F == 6")
    found = box.json("mutate", "NOTE-9/f", "-n", "1")["formulas"]["NOTE-9/f"]
    assert found["mutants"] > 1 and found["survivors"] == []


def test_a_worker_with_a_copy_tracks_the_copy_and_the_original(box, linked, outcomes, tmp_path, monkeypatch):
    box.write("pkg.py", "N = 1")
    monkeypatch.setenv("PYTHONPATH", str(box.root), prepend=os.pathsep)
    linked("import pkg\ndef test_a(): assert pkg.N")
    linked("import os\ndef test_b(): assert not os.path.exists('unsent')", "NOTE-2", "checks/test_b.py")
    box.write("unsent", "")
    box.kb("verify", "--tx", f"popen//chdir={tmp_path / 'away'}", status=1)
    assert outcomes() == {"a": "passed", "b": "pending"}
    box.write("pkg.py", "N = 2")
    assert outcomes()["a"] == "pending"


def test_watch_notices_a_tracked_file_and_a_new_folder(box, linked, outcomes):
    box.write("data/x", "1")
    linked("def test_a(): assert open('data/x').read() == '1'")
    command = [sys.executable, "-m", "kb", "verify", "--watch"]
    with subprocess.Popen(command, cwd=box.root, stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if "Watching" in line)
        box.write("data/x", "2")
        next(line for line in process.stdout if "1 failed. Ran 1" in line)
        box.write("data/x", "1")
        next(line for line in process.stdout if "1 passed. Ran 1" in line)
        box.write("records/new/er/NOTE-2.yaml", "title: [")
        next(line for line in process.stdout if "NOTE-2.yaml" in line)
        process.send_signal(signal.SIGINT)
    assert outcomes() == {"a": "passed"}


def test_a_large_file_is_read_again_only_when_it_is_touched(tmp_path, monkeypatch):
    (tmp_path / "large").write_bytes(b"1" * 10**6)
    monkeypatch.setattr(inputs, "time_ns", lambda: 2**63)
    first = inputs.Inputs(tmp_path)
    state = first.state("read", "large")
    first.save()
    with monkeypatch.context() as patch:
        patch.setattr(inputs, "pieces", None)
        assert inputs.Inputs(tmp_path).state("read", "large") == state
    (tmp_path / "large").write_bytes(b"2" * 10**6)
    os.utime(tmp_path / "large", (1, 1))
    assert inputs.Inputs(tmp_path).state("read", "large") != state


def install(folder, name, module, version, code=""):
    (info := folder / f"{name}.dist-info").mkdir(parents=True, exist_ok=True)
    (info / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
    (info / "top_level.txt").write_text(module)
    (folder / f"{module}.py").write_text(code)


def test_a_new_version_of_a_library_is_shown_and_run_again(box, linked, tmp_path, monkeypatch):
    here, there = tmp_path / "here", tmp_path / "there"
    install(here, "outer", "outer", "1.0", "import inner")
    install(here, "inner_tools", "inner", "1.0")
    monkeypatch.setenv("PYTHONPATH", str(here), prepend=os.pathsep)
    linked("import outer\ndef test_first(): assert outer")
    linked(
        "import pytest\ndef test_again(): assert pytest.importorskip('outer')", "NOTE-2", "checks/test_b.py"
    )
    linked("def test_blind(): assert 1", "NOTE-3", "checks/test_c.py")
    box.kb("verify")
    install(here, "inner_tools", "inner", "2.0")
    note = "It ran with inner_tools 1.0, and inner_tools 2.0 is installed here."
    checks = [statement["checks"][0] for statement in box.json("status")["statements"].values()]
    assert [(c["outcome"], c["notes"], c["message"]) for c in checks] == [
        ("passed", [note], note),
        ("passed", [note], note),
        ("passed", [], ""),
    ]
    assert box.kb("show", "NOTE-1/first").count(note) == 1
    assert box.json("verify")["ran"] == 2
    assert "It ran with" not in box.kb("show", "NOTE-1/first")

    install(there, "outer", "outer", "0.5")
    box.write("conftest.py", f"import os, sys\nsys.path[:0] = [{str(there)!r}] * ('FAR' in os.environ)")
    box.kb("verify", "--tx", "popen//env:FAR=1")
    again = box.json("verify")
    assert again["ran"] == 0
    assert "outer 0.5, and outer 1.0" in again["statements"]["NOTE-1/first"]["checks"][0]["message"]


def test_results_from_before_files_were_tracked_are_pending(box, linked, outcomes):
    from kb.store.results import write_checks

    linked("def test_a(): assert 1")
    box.kb("verify")
    ((key, result),) = box.load().results["checks"].items()
    del result["files"], result["libraries"]
    write_checks(box.root, {key: result})
    assert outcomes() == {"a": "pending"}


@pytest.mark.parametrize("command", ["kb verify", "pytest checks", "kb verify -n 2"])
def test_what_a_run_keeps_for_itself_leaves_nothing_pending(box, linked, command):
    box.write("runs/0", "")
    box.write(
        "checks/conftest.py",
        """
        import pytest
        from pathlib import Path
        def load(name): return Path(name).read_text() if Path(name).exists() else ""
        TIMINGS = load("timings")
        def pytest_sessionfinish(): Path("timings").write_text(TIMINGS + "1")
        @pytest.fixture(scope="session")
        def table():
            yield (old := load("table"))
            Path("table").write_text(old + "1")
        """,
    )
    body = """
def test_{0}(table):
    with DB: DB.execute("insert into t values (1)")
    open(f"runs/{{len(os.listdir('runs'))}}", "w").close()
    subprocess.run("echo {0} > solved", shell=True)
    assert open("solved") and pickle.dumps(os.stat)
"""
    head = "import os, pickle, sqlite3, subprocess\nDB = sqlite3.connect('db')\n"
    linked(head + "DB.execute('create table if not exists t (x)')" + "".join(map(body.format, "abc")))
    for _ in range(2):
        box.run(*command.split(), *["--all"] * command.startswith("kb"))
        assert waiting(box) == {}


def test_data_that_a_later_check_rewrites_leaves_its_reader_pending(box, linked):
    box.write("data", "1")
    linked(
        "def test_reads(): assert open('data').read()\ndef test_makes(): assert open('data', 'w').write('2')"
    )
    box.kb("verify", status=1)
    assert list(waiting(box)) == ["reads"]
    box.kb("verify")
