"""The Jinja environment, and all that templates may call."""

import re
from collections.abc import Callable
from functools import cache, partial
from types import CodeType
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from kb.model.address import join, name_of, record_of, relative
from kb.model.status import DOUBTFUL, MARKS, STANDINGS, STATUSES, VERIFICATIONS, tone
from kb.notation import html
from kb.notation.plurals import counted
from kb.old_wordings import OldWordings, Passage
from kb.reasoning.trust import trouble
from kb.site import (
    assumption_matrix,
    catalogue,
    declarations,
    graphs,
    grounds,
    proofs,
    statuses,
    urls,
    wording,
)
from kb.site.catalogue import Catalogue
from kb.site.prose import Prose
from kb.site.traits import FEW_IMPLICATIONS

_FUNCTIONS: tuple[Callable[..., object], ...] = (
    quote, join, name_of, record_of, relative, trouble, html.plain, html.typeset, graphs.caption_lines,
    catalogue.by_origin, catalogue.is_remainder, catalogue.kind_title, statuses.among,
    wording.checks_in_words,
    urls.anchor, urls.figure_url, urls.has_page, urls.href, urls.kind_url, urls.page_url, urls.place_of,
    urls.reading_url, urls.tag_url, urls.trait_url, proofs.lemma_topics,
    wording.as_text, wording.bare_identifier, wording.check_title, counted, wording.evidence_of,
    wording.headings, wording.highlighted, wording.message, wording.shortened,
)  # fmt: skip
_OF_A_REPORT: tuple[Callable[..., object], ...] = (
    assumption_matrix.matrix,
    declarations.called,
    declarations.definition,
    declarations.formulas_of,
    declarations.letter,
    declarations.sides,
    declarations.type_words,
    graphs.draw,
    grounds.grounds,
    proofs.proof_rows,
    statuses.one_word,
    statuses.status_words,
    statuses.tally,
    urls.url_of,
)
"""Templates call these without their first argument."""


def environment(prose: Prose, found: Catalogue, old: OldWordings | None = None) -> jinja2.Environment:
    """`old` is needed only to show a statement that is suspect."""
    report = prose.report
    of_prose = (
        prose.advice, prose.block, prose.formula, prose.inline, prose.label, prose.link, prose.linked,
        prose.remembered, prose.words,
    )  # fmt: skip
    result = _blank(_Compiled())
    result.globals |= {function.__name__: function for function in (*_FUNCTIONS, *of_prose)}
    result.globals |= {function.__name__: partial(function, report) for function in _OF_A_REPORT}
    result.globals |= {"report": report, "catalogue": found, "whatif": found.whatif}
    result.globals |= {"deductions": report.deductions, "traits": found.traits}
    result.globals |= {
        "old_wordings": old,
        "passage_html": _passage_html,
        "tone_of": tone,
        "DOUBTFUL": DOUBTFUL,
        "MARKS": MARKS,
        "STANDINGS": STANDINGS,
        "STATUSES": STATUSES,
        "VERIFICATIONS": VERIFICATIONS,
        "DEDUCTIONS": urls.DEDUCTIONS,
        "IMPLICATIONS": urls.IMPLICATIONS,
        "FEW_IMPLICATIONS": FEW_IMPLICATIONS,
        "LEMMAS": proofs.LEMMAS,
        "STATEMENT": graphs.STATEMENT,
        "ROUTE": graphs.ROUTE,
    }
    return result


def _passage_html(passage: Passage) -> Markup:
    """With the formulas of its own version, and with no links, as their targets may be gone."""
    prose, record_id = Prose(passage.report), record_of(passage.address)
    words = prose.label(passage.text, record_id)
    formal = prose.formula(passage.condition, record_id) if passage.condition else passage.facts
    return Markup("{} ({})").format(words, formal) if formal else words


def _blank(loader: jinja2.BaseLoader) -> jinja2.Environment:
    result = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    result.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return result


class _Compiled(jinja2.BaseLoader):
    """A live site makes a new environment at each edit, and compiling would cost more than its page."""

    def load(self, environment: jinja2.Environment, name: str, globals: Any = None) -> jinja2.Template:
        # Each import walks the globals, which is several times quicker in a dict than in Jinja's ChainMap.
        return environment.template_class.from_code(environment, _code(name), dict(globals))


@cache
def _code(name: str) -> CodeType:
    loader = jinja2.PackageLoader("kb.site")
    compiler = _blank(loader)
    source, file, _ = loader.get_source(compiler, name)
    # Indentation would be a third of a page's size.
    source = "\n".join(line.lstrip() for line in source.splitlines())
    # Optional phrases, one to a line, keep a space between them.
    return compiler.compile(re.sub(r"(?<=.)(\{% endif %\})\n", r"\1 \n", source), name, file)
