"""The TeX of one record that cannot be shown as it was meant."""

from collections.abc import Iterator, Sequence

from kb.model.problems import Finding, KeyPath, nearest
from kb.model.shapes import Filled
from kb.notation.conventions import Conventions, declared
from kb.notation.mathml import LatexError, LimitError
from kb.notation.scanning import mathematics
from kb.notation.spans import EQREF, without_code


def tex_findings(record_id: str, keys: Sequence[Filled], macros: tuple[str, ...]) -> Iterator[Finding]:
    conventions = Conventions(keys, macros)
    for path, role, text in keys:
        if role.kind == "prose" and ("$" in text or "\\" in text):
            for span in mathematics(text):
                yield from _typeset(record_id, path, conventions, span.tex)
            for found in EQREF.finditer(without_code(text)) if "ref" in text else ():
                if (
                    found["style"] == "eq"
                    and "#" not in (label := found["label"])
                    and label not in conventions.labels
                ):
                    message = f"no equation here has the label '{label}'{nearest(label, conventions.labels)}"
                    yield Finding(record_id, path, "warning", "tex", message, found[0])
        elif role.kind == "tex":
            yield from _typeset(record_id, path, conventions, text)
        elif role.kind == "macros" and (cause := declared(text)[1]):
            yield Finding(record_id, path, "error", "macro", f"these macros cannot be read: {cause}")


def _typeset(record_id: str, path: KeyPath, conventions: Conventions, tex: str) -> list[Finding]:
    try:
        conventions.expander.check(tex)
    except LatexError as error:
        start = tex.strip().partition("\n")[0]
        if isinstance(error, LimitError):
            return [Finding(record_id, path, "error", "limit", str(error), start[:40])]
        message = f"this TeX cannot be typeset, and is shown as source: {error}"
        return [Finding(record_id, path, "warning", "tex", message, start)]
    return []
