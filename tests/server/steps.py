"""Steps that these tests share."""

import re
import time
from contextlib import contextmanager
from html import unescape


def press(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def edit(page, server, record_id):
    page.goto(f"{server.url}_kb/edit/{record_id}/")
    page.get_by_role("button", name="Review and save").wait_for()


def save(page):
    press(page, "Review and save")
    press(page.get_by_role("dialog"), "Save")
    page.locator("#kb-page").wait_for()


def yaml_tab(page):
    page.get_by_role("tab", name="YAML").click()
    return page.get_by_label("YAML source")


def card(page, name):
    return page.locator(f'.kbe-card[data-name="{name}"]')


def draft_of(server, record_id):
    draft = {"id": record_id, "base": server.call("open", id=record_id)["base"]}
    return draft | {"form": server.call("convert", **draft)["form"]}


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def files(box):
    found = (file for file in box.root.rglob("*") if file.is_file())
    return {file.relative_to(box.root): file.read_bytes() for file in found if file.parent.name != "build"}


@contextmanager
def held(page, call):
    """The page's calls of this name reach the server only once the block ends."""
    waiting, is_held = [], [True]
    page.route(f"**/_kb/api/{call}", lambda route: waiting.append(route) if is_held else route.continue_())
    yield waiting
    is_held.clear()
    for route in waiting:
        route.continue_()


def until(page, condition):
    """Playwright hears of requests only while it is being called."""
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        page.wait_for_timeout(20)
