r"""What each `\ref` and `\cite` says in a record."""

import re
from collections.abc import Mapping

from kb.importers.readers.latex import blocks
from kb.importers.readers.latex.marks import MARK, Cite, Code, Marks, Ref, listed
from kb.importers.readers.latex.outline import Chapter, Outline, Section, Target

IN_FORMULAS = re.compile(
    r"\\(?P<command>(?:eq|auto|[cC])?ref|cite[tp]?)\*?\s*(?:\[(?P<at>[^\]]*)\])?\{(?P<labels>[^{}]*)\}"
)
_NUMBER_ONLY = ("ref", "eqref", "vref", "labelcref", "subref", "pageref")
_IN_A_SENTENCE = ("citet", "citealp", "citealt", "citeauthor", "textcite", "citeasnoun")
_NO_ANCHOR = re.compile(r"[\[\]|\\#$`]|.{100}")


class Links:
    def __init__(self, outline: Outline, marks: Marks, literature: Mapping[str, str]) -> None:
        """`literature` has a record's ID for each citation key, in small letters."""
        self._labels, self._marks, self._literature = outline.labels, marks, literature
        self.headings: dict[Section, str] = {}
        """The key in its record of each section, or of the one that holds it."""

    def citation(self, cite: Cite, following: str) -> str:
        names = []
        for key in cite.keys:
            if not (found := self._literature.get(key.lower())):
                self._marks.warn(cite.place, "unknown-reference", f"no bibliography has the key '{key}'")
            names.append(self._marks.verbatim(found) if found else blocks.escaped(key))
        words = f"{cite.before} {', '.join(filter(None, [*names, cite.after.strip()]))}".strip()
        if cite.command.lower() in _IN_A_SENTENCE:
            return words + " " * (following.isalnum() or following == "-")
        return f"[{words}]"

    def reference(self, ref: Ref, chapter: Chapter) -> str:
        words = []
        for label in ref.labels:
            if not (target := self._labels.get(label)):
                self._marks.warn(ref.place, "unknown-reference", f"nothing has the label '{label}'")
                words.append(self._marks.add(Code(ref.place, label, label)))
            elif target.kind == "equation":
                words.append(self._marks.verbatim(_equation(ref.command, label, target, chapter)))
            else:
                shown = self._named(target, with_kind=ref.command not in _NUMBER_ONLY)
                words.append(f"({shown})" if ref.command == "eqref" and "(" not in shown else shown)
        if "range" in ref.command or len(words) < 3:
            return (" to " if "range" in ref.command else " and ").join(words)
        return f"{', '.join(words[:-1])} and {words[-1]}"

    def _named(self, target: Target, *, with_kind: bool) -> str:
        if target.kind == "entry" and target.owners:
            return self._marks.verbatim(f"[[{target.owners[0].address}]]")
        if target.kind not in ("entry", "heading"):
            return f"{target.kind} " * (with_kind or not target.shown) + target.shown
        section = target.section
        heading = self.headings.get(section, "")
        place = section.chapter.id + f"#{heading}" * bool(heading and not _NO_ANCHOR.search(heading))
        kind = "Chapter" if section.heading and section.heading.level == 0 else "Section"
        kind = "Appendix" if section.number[:1].isalpha() else kind
        words = f"|{f'{kind} ' * with_kind}{section.number}" if section.number else ""
        return self._marks.verbatim(f"[[{place}{words}]]")

    def in_formula(self, tex: str, chapter: Chapter) -> str:
        """There only an equation can be linked. Anything else is named in words."""

        def spelt(found: re.Match[str]) -> str:
            command, labels = found["command"], found["labels"]
            if command.startswith("cite"):
                return rf"\text{{[{', '.join(filter(None, (labels.replace('_', ' '), found['at'])))}]}}"
            each = listed(labels) if "cref" in command.lower() else [labels.strip()]
            return ", ".join(self._as_tex(command, label, chapter) for label in each)

        return IN_FORMULAS.sub(spelt, tex)

    def _as_tex(self, command: str, label: str, chapter: Chapter) -> str:
        if not (target := self._labels.get(label)):
            words = re.sub(r"[\W_]+", " ", label)
        elif target.kind == "equation":
            return _equation(command, label, target, chapter)
        elif target.kind == "entry" and target.owners:
            entry = target.owners[0]
            words = f"{entry.theorem.name} " * (command not in _NUMBER_ONLY) + entry.number
        else:
            words = blocks.unescaped(MARK.sub("", target.shown)) or target.section.number
        return rf"\text{{{words}}}"


def _equation(command: str, label: str, target: Target, chapter: Chapter) -> str:
    home = target.owners[0].chapter if target.owners else target.section.chapter
    style = "ref" if command == "ref" else "eqref"
    label = label if home is chapter else f"{home.id}#{label}"
    return rf"\{style}{{{label}}}"
