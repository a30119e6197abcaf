"""Small conversions of a value into what a page prints."""

import json
import re
import textwrap
from collections import Counter
from functools import lru_cache

from markupsafe import Markup, escape

from kb.model.results import Evidence, function_of
from kb.notation.plurals import counted
from kb.reasoning.check_reports import CheckReport
from kb.reasoning.statements import StatementReport

_RESOLVER = re.compile(r"^(https?://((dx\.)?doi\.org|arxiv\.org/(abs|pdf))/|(doi|arxiv):\s*)", re.IGNORECASE)


def shortened(text: str, width: int) -> str:
    if len(text) <= width:
        return text
    short = textwrap.shorten(text[: width + 1], width, placeholder="…")
    return short if len(short) > width * 0.7 and short.endswith("…") else text[: width - 1] + "…"


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def message(text: str) -> Markup:
    """Lines after the first may be a table, whose columns need letters of one width."""
    first, _, rest = text.partition("\n")
    return escape(first) + (Markup('<span class="kb-rows">{}</span>').format(rest) if rest else "")


def bare_identifier(text: str) -> str:
    """A DOI or an arXiv number, however it was pasted."""
    return _RESOLVER.sub("", text)


def headings(html: str) -> list[tuple[str, Markup]]:
    """The id and the HTML of each, which holds no link."""
    found = re.findall(r'<h2 id="([^"]+)">(.*?)(?:<span class="kb-count"|</h2>)', html, re.DOTALL)
    return [(key, Markup(text.strip())) for key, text in found]


def check_title(node_id: str) -> str:
    """`test_error_falls` is "Error falls"."""
    name = re.split("::|/", function_of(node_id))[-1]
    words = name.removeprefix("test_").removesuffix(".py").replace("_", " ")
    return words[:1].upper() + words[1:]


def evidence_of(check: CheckReport) -> list[tuple[str, Evidence]]:
    """Each comparison with its case, those that failed first."""
    found = [
        (key.removeprefix(check.key), evidence)
        for key, result in check.results.items()
        for evidence in result["evidence"]
    ]
    return sorted(found, key=lambda item: item[1]["holds"])


@lru_cache(maxsize=256)
def highlighted(source: str, language: str = "python") -> Markup:
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import get_lexer_by_name

    return Markup(highlight(source, get_lexer_by_name(language), HtmlFormatter(nowrap=True)))


def checks_in_words(statement: StatementReport) -> str:
    """Such as "2 passed (symbolic, numeric), 1 counterexample that drops an assumption"."""
    methods = dict.fromkeys(c.method for c in statement.checks if c.method and c.verdict == "passed")
    counts = Counter(
        "dropped" if c.without and c.outcome == "passed" else c.verdict for c in statement.checks
    )

    def phrase(word: str, count: int) -> str:
        if word == "dropped":
            return f"{counted(count, 'counterexample')} that {'drop' if count > 1 else 'drops'} an assumption"
        if word == "counterexample":
            return f"{counted(count, word)} to it as it stands"
        return f"{count} {word}" + f" ({', '.join(methods)})" * (word == "passed")

    return ", ".join(phrase(word, count) for word, count in counts.items())
