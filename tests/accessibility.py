"""axe-core, on a page or on a part of it."""

from axe_playwright_python.sync_playwright import Axe

SERIOUS = ("serious", "critical")


def violations(page, selector=None, impacts=None):
    return [
        (found["id"], [node["html"][:200] for node in found["nodes"]])
        for found in Axe().run(page, context=selector).response["violations"]
        if impacts is None or found["impact"] in impacts
    ]
