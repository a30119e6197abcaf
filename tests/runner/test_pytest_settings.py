"""A project's pytest settings neither break a passing check nor pass a failing one."""

import pytest

PAIR = """
    import pytest
    def test_bad(): assert 0
    @pytest.mark.parametrize("n", [1, 2])
    def test_good(n): assert n
    """
WARNS = """
    import warnings
    def test_warns():
        warnings.warn("overflow", RuntimeWarning)
        assert 1
    def test_good(): assert 1
    """
FILES = {
    "pytest.ini": "[pytest]\naddopts = tests --ff\nfilterwarnings = error",
    ".pytest.ini": "[pytest]\naddopts = tests --ff\nfilterwarnings = error",
    "tox.ini": "[pytest]\naddopts = tests --ff\nfilterwarnings = error",
    "setup.cfg": "[tool:pytest]\naddopts = tests --ff\nfilterwarnings = error",
    "pytest.toml": "[pytest]\naddopts = ['tests', '--ff']\nfilterwarnings = ['error']",
    ".pytest.toml": "[pytest]\naddopts = ['tests', '--ff']\nfilterwarnings = ['error']",
    "pyproject.toml": "[tool.pytest]\naddopts = ['tests', '--ff']\nfilterwarnings = ['error']",
    "../pyproject.toml": "[tool.pytest.ini_options]\naddopts = 'tests --ff'\nfilterwarnings = ['error']",
}


@pytest.mark.parametrize("workers", ["", "1"])
def test_options_that_choose_order_or_report_tests_are_ignored(box, linked, outcomes, workers, monkeypatch):
    linked(PAIR)
    box.write("tests/conftest.py", "import what_only_the_other_tests_need")
    box.write("more.txt", "--setup-plan\n--deselect\nchecks/test_a.py::test_bad")
    box.write(
        "pytest.ini",
        """
        [pytest]
        addopts = tests --ff --nf --lf --lfnf=none --sw --cache-clear --assert=plain --strict-config -xvsra
            -k nothing -m slow -nauto --dist each -f --pdb --trace --co --setup-only --fixtures --markers
            --deselect checks/test_a.py::test_good[1] --ignore checks --ignore-glob *.py --pyargs --help -V
            --doctest-modules --junitxml report.xml --rootdir tests --of-other-tests value @more.txt
            -p no:kb -p no:xdist -pno:python -p no:terminal -p faulthandler -o testpaths=tests -- absent
        faulthandler_timeout = 0.001
        faulthandler_exit_on_timeout = true
        cache_dir = elsewhere
        strict = true
        filterwarnings = error
        norecursedirs = checks
        python_files = spec_*.py
        python_functions = spec_*
        required_plugins = pytest-xdist
        """,
    )
    monkeypatch.setenv("PYTEST_ADDOPTS", "--co -k nothing")
    box.verify(workers=workers)
    assert outcomes() == {"bad": "failed", "good": "passed"}
    assert not (box.root / "report.xml").exists()


@pytest.mark.parametrize("file", FILES)
def test_each_kind_of_settings_file_reaches_a_worker_with_its_own_copy(box, linked, outcomes, file, tmp_path):
    linked(WARNS)
    box.write("pyproject.toml", "[tool.kb]")
    box.write(file, FILES[file])
    box.verify(tx=[f"popen//chdir={tmp_path.parent / f'{tmp_path.name}-far'}"])
    assert outcomes() == {"warns": "broken", "good": "passed"}


def test_settings_that_say_how_a_test_runs_are_heeded(box, linked, outcomes):
    linked(
        """
        import sys, warnings, pytest, model
        @pytest.mark.slow
        def test_path(): assert model.ANSWER == 42
        def test_plugin(from_plugin): assert from_plugin
        def test_option(request): assert request.config.getoption("size") == "tests"
        def test_mode(request): assert request.config.getoption("importmode") == "importlib"
        def test_blocked(request): assert not request.config.pluginmanager.has_plugin("anyio")
        def test_override(request): assert request.config.getini("log_level") == "INFO"
        def test_warns(): assert not warnings.warn("overflow", RuntimeWarning)
        """
    )
    box.write("checks/test_b.py", "def check_own(): assert 1")
    box.record("NOTE-2", "title: t\nclaims:\n  own: {text: t, checks: 'checks/test_b.py::check_own'}")
    box.write("src/model.py", "ANSWER = 42")
    box.write("src/extra.py", "import pytest\n@pytest.fixture\ndef from_plugin(): return 1")
    box.write("checks/conftest.py", "def pytest_addoption(parser): parser.addoption('--size')")
    box.write(
        "pytest.ini",
        """
        [pytest]
        addopts = tests --size tests -p extra -p no:anyio --import-mode importlib --strict-markers
            -Werror::RuntimeWarning -o log_level=INFO --noconftest
        pythonpath = src
        markers = slow
        python_functions = check_*
        """,
    )
    box.verify()
    passing = ("path", "plugin", "option", "mode", "blocked", "override", "own")
    assert outcomes() == dict.fromkeys(passing, "passed") | {"warns": "broken"}


HIDDEN = """
    import warnings, pytest, helper
    from kb import expect
    def test_excused():
        pytest.xfail("known to be false")
        expect.exact(1, 1)
    @pytest.mark.filterwarnings("error")
    def test_warns():
        warnings.warn("overflow", RuntimeWarning)
        expect.exact(1, 1)
    def test_helped():
        helper.insist(False)
        expect.exact(1, 1)
    def test_good(): assert 1
    """


def test_no_setting_hides_a_failure(box, linked, outcomes, monkeypatch):
    linked(HIDDEN)
    box.write("checks/helper.py", "def insist(holds): assert holds")
    box.write("pytest.ini", "[pytest]\naddopts = --runxfail -p no:warnings -p no:skipping --assert=plain")
    monkeypatch.setenv("PYTHONOPTIMIZE", "1")
    box.verify()
    assert outcomes() == {"excused": "broken", "warns": "broken", "helped": "failed", "good": "passed"}


@pytest.mark.parametrize("option", ["--assert=plain", "--runxfail", "--noconftest", "-p no:warnings"])
def test_plain_pytest_records_nothing_that_an_option_may_have_changed(box, linked, outcomes, option):
    linked(HIDDEN)
    box.write("checks/helper.py", "def insist(holds): assert holds")
    said = box.run("pytest", "checks", *option.split(), status=1).stdout
    assert f"recorded nothing, as {option}" in said and "::test_good" not in said
    assert set(outcomes().values()) == {"pending"}


def test_plain_pytest_records_under_harmless_options(box, linked, outcomes):
    linked(PAIR)
    box.run("pytest", "checks", "--ff", "-p", "no:warnings", status=1)
    assert outcomes() == {"bad": "failed", "good": "passed"}


def test_the_other_tests_conftest_does_not_reach_an_inline_check(box, outcomes):
    box.record("NOTE-1", "title: t\nclaims:\n  c: {text: t, checks: [{holds: 1 < 2}]}")
    box.write("tests/conftest.py", "import what_only_the_other_tests_need")
    box.write("pytest.ini", "[pytest]\naddopts = tests")
    box.verify()
    assert outcomes() == {"c": "passed"}


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("addopts = -k 'open", "pytest.ini: addopts: No closing quotation"),
        ("addopts = -k", "pytest.ini: addopts: argument -k: expected one argument"),
        ("what is this", "pytest.ini:2: unexpected line"),
        ("required_plugins = pytest-absent", "Missing required plugins: pytest-absent"),
    ],
)
def test_settings_that_pytest_cannot_use_are_named(box, linked, settings, words):
    linked("def test_a(): assert 1")
    box.write("pytest.ini", f"[pytest]\n{settings}")
    check = box.verify()["NOTE-1/a"].checks[0]
    assert check.outcome == "broken" and words in check.message and "Traceback" not in check.message


def test_one_process_serves_many_mutants_where_warnings_are_errors(box):
    box.record(
        "NOTE-1",
        "title: t\nsymbols: {x: real}\nformulas: {f: 2*x}\nclaims:\n  c: {text: t, checks: checks/test_a.py}",
    )
    box.write("checks/test_a.py", "import kb\ndef test_a(): assert kb.formula('NOTE-1/f', x=3) > -99")
    box.write("pytest.ini", "[pytest]\naddopts = tests --ff\nfilterwarnings = error")
    box.verify()
    found = box.json("mutate", "-n", "1", status=1)["formulas"]["NOTE-1/f"]
    assert len(found["survivors"]) == found["mutants"] > 1
