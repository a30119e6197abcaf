import pytest

SUSPECTS = """
import sys, unittest
import numpy as np, pytest
from kb import expect
from helper import helped

def test_good(): assert 1 + 1 == 2
def test_wrong(): expect.exact(41, 42)
def test_skip():
    assert 1
    pytest.skip("later")
@pytest.mark.xfail
def test_xfail(): assert 0
@pytest.mark.xfail
def test_xpass(): assert 1
def test_returns():
    assert 1
    return False
def test_silent(): pass
def test_empty_loop():
    for x in []: assert x
def test_numpy_testing(): np.testing.assert_allclose([], [])
def test_helper_asserts(): helped()
def test_fixture_asserts(asserting): pass
def test_swallowed():
    with pytest.raises(AssertionError): expect.exact(1, 2)
def test_raises(): 1 / 0
def test_exits():
    assert 1
    sys.exit(0)
async def test_async(): assert 1
def test_teardown(spoiling): assert 1
@pytest.mark.parametrize("n", [])
def test_no_cases(n): assert 1
@pytest.mark.parametrize("n", [1, 0, 2])
def test_one_case(n): assert n
def test_subtest(subtests):
    assert 1
    with subtests.test(): assert 0
def test_empty(): expect.close([], [])
def test_nan(): expect.close(np.nan, np.nan)
def test_broadcast(): expect.close(np.ones((3, 1)), np.ones(3))
def test_tiny(): expect.close(1e-9, 5e-9)

@pytest.fixture
def asserting(): assert 1
@pytest.fixture
def spoiling():
    yield
    raise OSError
"""
FAILED = {"wrong", "one_case", "subtest", "empty", "nan", "broadcast", "tiny"}

KILLERS = """
import ctypes, os, signal, pytest
def test_first(): assert 1
def test_spins():
    while True: pass
def test_holds_the_gil(): sum(range(10**15))
def test_hangs_after_failing(request):
    request.addfinalizer(test_spins)
    assert 0
def test_quits(): os._exit(0)
def test_killed(): os.kill(os.getpid(), signal.SIGKILL)
def test_segfault(): ctypes.string_at(0)
@pytest.mark.parametrize("n", range(9))
def test_often(n): os._exit(1)
def test_last(): assert 1
"""


@pytest.mark.parametrize("command", ["kb verify", "pytest checks", "pytest -n 2"])
def test_only_real_evidence_is_green(box, linked, outcomes, command):
    linked(SUSPECTS)
    box.write("checks/helper.py", "def helped(): assert 1")
    box.run(*command.split(), status=1)
    found = outcomes()
    assert found.pop("good") == "passed"
    assert found == {name: "failed" if name in FAILED else "broken" for name in found}
    assert "expect.close" in box.statement("NOTE-1/numpy_testing").checks[0].message


@pytest.mark.parametrize("options", [[], ["-n", "2"]])
def test_a_check_that_hangs_or_dies_costs_only_its_own_result(box, linked, outcomes, options):
    linked(KILLERS)
    box.kb("verify", "--timeout", "2", *options, status=1)
    found = outcomes()
    assert (found.pop("first"), found.pop("last"), set(found.values())) == ("passed", "passed", {"broken"})
    assert box.statement("NOTE-1/holds_the_gil").checks[0].message == "timed out after 2 s"
    assert "crashed" in box.statement("NOTE-1/quits").checks[0].message


@pytest.mark.parametrize("ending", ["pytest.exit('bye', 0)", "raise KeyboardInterrupt"])
def test_a_check_cannot_end_the_run(box, linked, outcomes, ending):
    linked(f"import pytest\ndef test_a(): {ending}\ndef test_b(): assert 1")
    box.kb("verify", status=1)
    assert outcomes() == {"a": "broken", "b": "passed"}


@pytest.mark.parametrize(
    ("file", "code", "options", "words"),
    [
        ("test_b.py", "import nosuch", [], "nosuch"),
        ("test_b.py", "def (", [], "SyntaxError"),
        ("test_b.py", "import pytest; pytest.importorskip('nosuch')", [], "skipped"),
        ("test_b.py", "import sys; sys.exit(0)", [], "crashed"),
        ("test_b.py", "import os; os._exit(3)", ["-n", "2"], "crashed"),
        ("conftest.py", "import nosuch", [], "nosuch"),
    ],
)
def test_a_file_that_cannot_be_imported_spares_the_others(box, linked, outcomes, file, code, options, words):
    linked("def test_a(): assert 1")
    linked("def test_b(): assert 1\n", "NOTE-2", "checks/bad/test_b.py")
    box.write(f"checks/bad/{file}", f"{code}\ndef test_b(): assert 1")
    box.kb("verify", *options, status=1)
    assert outcomes() == {"a": "passed", "b": "broken"}
    assert words in box.statement("NOTE-2/b").checks[0].message


def test_the_method_is_the_weakest_evidence_and_bounds_a_proof(box, linked):
    linked(
        """
        from sympy import Symbol, cos, sin
        from kb import expect
        x = Symbol("x")
        def test_symbolic(): expect.identical(sin(x) ** 2, 1 - cos(x) ** 2)
        def test_exact(): expect.exact(1, 1)
        def test_numeric():
            expect.exact(1, 1)
            expect.close(1.0, 1.0)
        def test_asserted():
            expect.exact(1, 1)
            assert x
        """
    )
    box.write(
        "records/NOTE-1.yaml",
        box.read("records/NOTE-1.yaml").replace("checks: ", "checks:\n      complete: true\n      run: "),
    )
    box.kb("verify")
    found = {
        s.name: (s.checks[0].method, s.verification, s.standing)
        for s in box.load().report.statements.values()
    }
    assert found == {
        "symbolic": ("symbolic", "proved", "supported"),
        "exact": ("exact", "proved", "supported"),
        "numeric": ("numeric", "tested", "open"),
        "asserted": ("asserted", "tested", "open"),
    }
