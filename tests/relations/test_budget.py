"""An attempt that runs out of time ends quietly, wherever the interruption finds it."""

import gc
import importlib
import signal
import sys

import pytest

from kb.symbolic.budget import attempt

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer of processor time")


def time_is_up(*_):
    signal.raise_signal(signal.SIGVTALRM)


class Finalised:
    def __init__(self, finalise):
        self.finalise = finalise

    def __del__(self):
        self.finalise()


@pytest.fixture
def reported(monkeypatch):
    """The types of the errors that Python could not raise, as a slow hook such as pytest's hears of them."""
    heard = []

    def hook(unraisable):
        heard.append(unraisable.exc_type)
        time_is_up()
        heard.append("to the end")

    monkeypatch.setattr(sys, "unraisablehook", hook)
    yield heard
    assert sys.unraisablehook is hook


def stalling_after(step):
    def work():
        step()
        while True:
            pass

    return work


def collect():
    gc.callbacks.append(time_is_up)
    try:
        gc.collect()
    finally:
        gc.callbacks.remove(time_is_up)


@pytest.mark.parametrize("step", [collect, lambda: Finalised(time_is_up)], ids=["collector", "finaliser"])
def test_an_interruption_that_python_swallows_is_not_reported_and_comes_again(reported, step):
    assert attempt(0.05, stalling_after(step)) is None
    assert reported == []


def test_the_error_of_a_finaliser_is_still_reported_whole(reported):
    assert attempt(0.05, stalling_after(lambda: Finalised(lambda: 1 / 0))) is None
    assert reported == [ZeroDivisionError, "to the end"]


def test_an_import_is_not_left_half_done(tmp_path, monkeypatch):
    (tmp_path / "slow_to_load.py").write_text(
        "import signal\nsignal.raise_signal(signal.SIGVTALRM)\nwhole = True\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert attempt(0.05, stalling_after(lambda: importlib.import_module("slow_to_load"))) is None
    assert sys.modules.pop("slow_to_load").whole


def test_an_attempt_made_during_an_import_is_interrupted(tmp_path, monkeypatch):
    (tmp_path / "attempting.py").write_text(
        "import signal\nfrom kb.symbolic.budget import attempt\n"
        "result = attempt(5, lambda: signal.raise_signal(signal.SIGVTALRM) or 'went on')\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    importlib.import_module("attempting")
    assert sys.modules.pop("attempting").result is None


def test_an_inner_attempt_leaves_the_outer_its_time():
    assert attempt(5, lambda: [attempt(0.01, stalling_after(int)), "went on"]) == [None, "went on"]
    assert attempt(0.05, stalling_after(lambda: attempt(0.01, stalling_after(int)))) is None
    assert signal.getitimer(signal.ITIMER_VIRTUAL) == (0, 0)
