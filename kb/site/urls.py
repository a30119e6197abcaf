"""Where things are on the site. A URL here is a path from the site's root, not yet percent-encoded."""

import re
from functools import lru_cache
from urllib.parse import quote

from kb.model.address import split
from kb.model.digests import digest
from kb.model.roles import SUBJECTS
from kb.reasoning.report import Report
from kb.reasoning.statements import StatementReport

ROOT = "\0"
"""Starts each link inside the site, so that one piece of HTML can serve pages at any depth."""
DEDUCTIONS, IMPLICATIONS = "deductions/", "deductions/implications/"


@lru_cache(maxsize=4096)
def href(url: str) -> str:
    return ROOT + quote(url, safe="/#")


def rooted(html: str, page_url: str) -> str:
    """Make the links relative to a page. Users' text cannot match, since its quotes are escaped."""
    html = html.replace(f'="{href(page_url)}#', '="#')
    return html.replace(f'="{ROOT}', '="' + ("../" * page_url.count("/") or "./"))


def unrooted(html: str, page_url: str) -> str | None:
    """Undoes `rooted`. None if a link is to an anchor, which may have named the page or not."""
    up = "../" * page_url.count("/") or "./"
    for attribute in ("href", "src"):
        html = html.replace(f' {attribute}="{up}', f' {attribute}="{ROOT}')
    return None if ' href="#' in html or ' src="#' in html else html


def has_page(statement: StatementReport) -> bool:
    return bool(statement.checks) or any(route.uses for route in statement.routes)


def anchor(name: str) -> str:
    """A name is its own anchor, unless the theme or the page already uses it."""
    return f"{name}~" if name.startswith("__") or name in ("kb-page", "kb-actions") else name


def place_of(address: str) -> str:
    """An address's place on its record's page."""
    record_id, name = split(address)
    return f"{record_id}/#{anchor(name)}" if name else f"{record_id}/"


def url_of(report: Report, address: str) -> str:
    statement = report.statements.get(address)
    is_page = has_page(statement) if statement else report.groups.get(address) in SUBJECTS
    return f"{address}/" if is_page else place_of(address)


def trait_url(subject: str, property: str) -> str:
    """Its derivation, on the object's page."""
    return f"{subject}/#{property}"


def reading_url(record_id: str) -> str:
    return f"read/{record_id}/"


def kind_url(kind: str) -> str:
    return f"records/{kind.lower()}/"


def tag_url(tag: str) -> str:
    """A tag that is not safe as a folder's name gets a digest, which also tells `C` from `C++`."""
    if re.fullmatch(r"[a-z0-9-]{1,60}", tag):
        return f"tags/{tag}/"
    slug = "-".join(re.findall(r"[a-z0-9]+", tag.lower()))[:60]
    return f"tags/{slug}_{digest(tag)[:8]}/"


def figure_url(svg: str) -> str:
    return f"figures/{digest(svg)}.svg"


def page_url(listing: str, number: int) -> str:
    return listing if number == 1 else f"{listing}page/{number}/"
