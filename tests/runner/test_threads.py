"""A failure that nobody caught fails its own check, wherever it was raised."""

import re

import pytest

CHECKS = """
import asyncio, multiprocessing, sys, pytest
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from multiprocessing.pool import ThreadPool
from threading import Event, Thread
from kb import expect

POOL, GO, LEFT = ThreadPoolExecutor(1), Event(), []
def right(): expect.exact(1, 1)
def wrong(): expect.exact(1, 2)
def denied(): assert 0
def catching():
    with pytest.raises(AssertionError): wrong()
def joined(work):
    (thread := Thread(target=work)).start()
    thread.join()
def forked(work):
    (child := multiprocessing.get_context("fork").Process(target=work)).start()
    child.join()
    return child
def pooled(work, **options):
    result = (pool := ThreadPool(1)).apply_async(work, **options)
    pool.close(), pool.join()
    return result
async def soon(work): work()
async def spawning(work):
    task = asyncio.create_task(soon(work))
    await asyncio.wait([task])
    return task
@pytest.fixture
def pool():
    with ThreadPoolExecutor() as pool:
        yield pool
        pool.submit(wrong)

def test_passed_in_thread(): joined(right)
def test_failed_expect(): right(); joined(wrong)
def test_failed_assert(): right(); joined(denied)
def test_failed_nested(): right(); joined(lambda: joined(wrong))
def test_failed_by_pytest(): right(); joined(lambda: pytest.fail("no"))
def test_broken_raises(): right(); joined(lambda: 1 / 0)
def test_passed_exit(): right(); joined(sys.exit)
def test_passed_caught_inside(): right(); joined(catching)
def test_broken_only_caught(): joined(catching)
def test_failed_unasked(): right(); wait([POOL.submit(wrong)], return_when=FIRST_EXCEPTION)
def test_passed_reused_pool(): POOL.submit(right).result()
def test_failed_unread_map():
    right()
    with ThreadPoolExecutor() as pool: pool.map(expect.exact, [1], [2])
def test_passed_caught_map():
    right()
    with ThreadPoolExecutor() as pool, pytest.raises(AssertionError):
        list(pool.map(expect.exact, [1, 1], [2, 3]))
def test_failed_in_teardown(pool): right()
def test_passed_asked():
    right()
    with pytest.raises(AssertionError): POOL.submit(wrong).result()
def test_broken_only_asked(): assert_ = POOL.submit(wrong).exception()
def test_passed_leaves_threads():
    def late(work):
        GO.wait()
        assert GO
        work()
    LEFT.extend(Thread(target=late, args=[work]) for work in (right, wrong))
    for thread in LEFT: thread.start()
    POOL.submit(late, right), POOL.submit(late, wrong)
    right()
def test_broken_next_gets_nothing():
    GO.set()
    for thread in LEFT: thread.join()
    POOL.submit(int).result()
def test_failed_task(): right(); asyncio.run(spawning(wrong))
def test_passed_task_asked(): right(); asyncio.run(spawning(wrong)).exception()
def test_failed_callback():
    right()
    with ThreadPoolExecutor() as pool: pool.submit(int).add_done_callback(lambda _: wrong())
def test_failed_unfetched(): right(); pooled(wrong)
def test_passed_handled(): right(); pooled(wrong, error_callback=repr)
def test_passed_fetched():
    right()
    with pytest.raises(AssertionError): pooled(wrong).get()
def test_broken_child(): right(); forked(wrong)
def test_passed_child(): right(); forked(right)
def test_passed_child_asked(): assert forked(wrong).exitcode == 1
"""


@pytest.mark.parametrize("command", ["kb verify", "pytest checks -rfE -W error"])
def test_failures_elsewhere(box, linked, outcomes, command):
    linked(CHECKS)
    output = box.run(*command.split(), status=1).stdout
    found = outcomes()
    assert found == {name: name.partition("_")[0] for name in found}
    assert "asserted nothing" in box.statement("NOTE-1/broken_next_gets_nothing").checks[0].message
    assert box.statement("NOTE-1/failed_expect").checks[0].message.startswith("in another thread or task: ")
    if command != "kb verify":
        red = set(re.findall(r"^(?:FAILED|ERROR) \S+::test_(\w+)", output, re.MULTILINE))
        assert red == {name for name in found if found[name] != "passed"}
