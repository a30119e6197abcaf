"""Prose and TeX in the Markdown that a notebook shows. Whatever a record says stays text or mathematics."""

import re
from collections.abc import Callable

from markdown_it.token import Token

from kb.notation import dialect, markdown
from kb.notation.macros import expand
from kb.notation.mathml import LatexError, mathml
from kb.notation.scanning import running_text
from kb.notation.spans import CODE_OR_MATH, EQREF, FORMULA, Span, span_of
from kb.notation.tokens import tokenize, written

_MARK = re.compile("\ue000(\\d{1,9})\ue001")
_SET_ASIDE = re.compile(f"{CODE_OR_MATH.pattern}|{FORMULA.pattern}|{EQREF.pattern}", re.DOTALL)
_MARKUP = re.compile(r"[\\`*_\[\]<>&$~|#=\n]|^\s*[-+]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def literal(text: str) -> str:
    """The tags keep MathJax from finding a delimiter in what Markdown leaves."""
    coded = _MARKUP.sub(lambda found: f"{found[0][:-1]}&#{ord(found[0][-1])};", text)
    return re.sub("&#(?:36|92);", r"<span>\g<0></span>", coded)


def code(text: str) -> str:
    return f"<code>{literal(text)}</code>"


def mathematics(tex: str, *, display: bool = False) -> str:
    """With what LaTeX's packages define written out. Raises `LatexError`."""
    mathml(tex, display=display)
    tex = " ".join(written(expand(tokenize(tex), dialect.packages())).split())
    # The spaces change no mathematics, and leave no tag or link for a reader that misses the dollars.
    tex = re.sub(r"<(?=[A-Za-z/!?])|\](?=\()", r"\g<0> ", tex) + "{}" * tex.endswith("\\")
    return tex and (f"$${tex}$$" if display else f"${tex}$")


def prose(text: str, written_out: Callable[[Span], str]) -> str:
    """`written_out` gives a span's TeX. One for which it raises `LatexError` is shown as it was typed."""
    spans: list[Span] = []
    pieces, end = [], 0
    for match in _SET_ASIDE.finditer(running_text(text)):
        bare = Span(*match.span(), match[0], False) if match["name"] or match["label"] else None
        if span := span_of(match) or bare:
            pieces += [text[end : span.start], f"\ue000{len(spans)}\ue001"]
            spans.append(span)
            end = span.end

    def filled(marked: str, *, typeset: bool) -> str:
        parts = _MARK.split(marked)
        for at, part in enumerate(parts):
            if at % 2 == 0 or int(part) >= len(spans):
                parts[at] = literal(part)
                continue
            span = spans[int(part)]
            parts[at] = typed = literal(text[span.start : span.end])
            try:
                parts[at] = mathematics(written_out(span), display=span.display) if typeset else typed
            except LatexError:
                parts[at] = f"<code>{typed}</code>"
        return "".join(parts)

    def shown(token: Token) -> str:
        """kb's own parser has read the Markdown, and the notebook's gets only tags and coded text."""
        match token.type:
            case "inline":
                return "\n\n" + "".join(map(shown, token.children or ())) + "\n\n"
            case "text" | "image":
                return filled(token.content, typeset=token.type == "text")
            case "code_inline":
                return f"<code>{filled(token.content, typeset=False)}</code>"
            case "fence" | "code_block":
                return f"\n\n<pre><code>{filled(token.content, typeset=False)}</code></pre>\n\n"
            case "softbreak":
                return " "
            case "footnote_ref" | "footnote_reference_open":
                return f"<sup>{literal(token.meta['label'])}</sup>"
        if token.tag in ("", "p", "a"):  # A link may be to a page of the site, which a notebook lacks.
            return ""
        return f"<{'/' * (token.nesting < 0)}{token.tag}>"

    tokens = markdown.parser().parse(markdown.with_bars_kept("".join(pieces) + text[end:]))
    return re.sub("\n{3,}", "\n\n", "".join(map(shown, tokens))).strip()
