"""The Jinja environment, and all that templates may call."""

import json
import re
import textwrap
from collections.abc import Iterable
from functools import cache, lru_cache, partial
from types import CodeType
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from kb.model.ids import record_of
from kb.model.results import Evidence, function_of
from kb.reasoning.outcomes import CheckReport
from kb.reasoning.statements import StatementReport
from kb.reasoning.trust import trouble
from kb.site import assumptions, catalogue, graphs, mathematics, tones, urls, whatif
from kb.site.catalogue import Catalogue
from kb.site.prose import Prose


def environment(prose: Prose, found: Catalogue) -> jinja2.Environment:
    report = prose.report
    result = _blank(_Compiled())
    result.globals |= {
        "report": report, "catalogue": found, "whatif": whatif.WhatIf(report),
        "block": prose.block, "inline": prose.inline, "label": prose.label, "words": prose.words,
        "link": prose.link, "formula": prose.formula,
        "typeset": mathematics.typeset, "plain": mathematics.plain,
        "href": urls.href, "anchor": urls.anchor, "has_page": urls.has_page, "place_of": urls.place_of,
        "url_of": partial(urls.url_of, report), "kind_url": urls.kind_url, "tag_url": urls.tag_url,
        "figure_url": urls.figure_url, "page_url": urls.page_url, "quote": quote,
        "TONES": tones.TONES, "tone_of": partial(tones.tone_of, report), "verdict": tones.verdict,
        "strongest": partial(assumptions.strongest, report), "uses": partial(assumptions.uses, report),
        "matrix": partial(assumptions.matrix, report), "draw": partial(graphs.draw, report),
        "caption_lines": graphs.caption_lines, "STATEMENT": graphs.STATEMENT, "ROUTE": graphs.ROUTE,
        "kind_title": catalogue.kind_title, "tally": catalogue.tally, "price_words": whatif.price_words,
        "by_origin": catalogue.by_origin, "is_remainder": catalogue.is_remainder, "linked": prose.linked,
        "trouble": trouble, "record_of": record_of,
        "bare_identifier": _bare_identifier, "addresses_in": _addresses_in,
        "test_title": _test_title, "counted": _counted, "shortened": _shortened, "highlighted": _highlighted, "as_text": _as_text,
        "formulas_of": _formulas_of, "evidence_of": _evidence_of, "headings": _headings,
        "checks_in_words": tones.checks_in_words,
    }  # fmt: skip
    return result


def _blank(loader: jinja2.BaseLoader) -> jinja2.Environment:
    result = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    result.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return result


class _Compiled(jinja2.BaseLoader):
    """A live site makes a new environment at each edit, and compiling would cost more than its page."""

    def load(self, environment: jinja2.Environment, name: str, globals: Any = None) -> jinja2.Template:
        return environment.template_class.from_code(environment, _code(name), globals)


@cache
def _code(name: str) -> CodeType:
    loader = jinja2.PackageLoader("kb.site")
    compiler = _blank(loader)
    source, file, _ = loader.get_source(compiler, name)
    # Indentation would be a third of a page's size.
    source = "\n".join(line.lstrip() for line in source.splitlines())
    # Optional phrases, one to a line, keep a space between them.
    return compiler.compile(re.sub(r"(?<=.)(\{% endif %\})\n", r"\1 \n", source), name, file)


def _headings(html: str) -> list[tuple[str, Markup]]:
    return [(key, Markup(text.strip())) for key, text in re.findall(r'<h2 id="([^"]+)">([^<]*)', html)]


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _shortened(text: str, width: int) -> str:
    if len(text) <= width:
        return text
    short = textwrap.shorten(text[: width + 1], width, placeholder="…")
    return short if len(short) > width * 0.7 and short.endswith("…") else text[: width - 1] + "…"


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _bare_identifier(text: str) -> str:
    """A DOI or an arXiv number, however it was pasted."""
    return re.sub(
        r"(?i)^(https?://(dx\.)?doi\.org/|https?://arxiv\.org/(abs|pdf)/|(doi|arxiv):\s*)", "", text
    )


def _addresses_in(record_id: str, names: Iterable[str]) -> list[str]:
    return [f"{record_id}/{name}" for name in names]


def _test_title(node_id: str) -> str:
    """`test_error_falls` is "Error falls"."""
    words = (
        re.split("::|/", function_of(node_id))[-1].removeprefix("test_").removesuffix(".py").replace("_", " ")
    )
    return words[:1].upper() + words[1:]


def _formulas_of(statement: StatementReport) -> list[str]:
    return list(dict.fromkeys(address for check in statement.checks for address in check.reads))


def _evidence_of(check: CheckReport) -> list[tuple[str, Evidence]]:
    """Each comparison with its case, those that failed first."""
    found = [
        (key.removeprefix(check.key), evidence)
        for key, result in check.results.items()
        for evidence in result["evidence"]
    ]
    return sorted(found, key=lambda item: item[1]["holds"])


@lru_cache(maxsize=256)
def _highlighted(source: str) -> Markup:
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import PythonLexer

    return Markup(highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)))
