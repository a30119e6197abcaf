"""A seeded blueprint, laid out as leanblueprint lays one out."""

import random
from pathlib import Path

from corpus import write

_PREAMBLE = r"""\documentclass{report}
\usepackage{amsmath, amsthm, mathtools, blueprint}
\newtheorem{theorem}{Theorem}[chapter]
\newtheorem{lemma}[theorem]{Lemma}
\newtheorem{definition}[theorem]{Definition}
\newcommand{\E}{\mathbb{E}}
\newcommand{\ent}[2][]{H_{#1}[#2]}
\DeclareMathOperator*{\argmin}{arg\,min}
\DeclarePairedDelimiter{\abs}{\lvert}{\rvert}
\title{A generated blueprint}
"""
_INLINE = (
    r"$\ent{X_%d} \le \log \abs{S}$",
    r"$\E\abs*{\frac{X}{%d}} < \infty$",
    r"\(x \in \argmin_y f_{%d}(y)\)",
    r"$\{n : \text{$n$ divides $%d$}\}$",
)
_DISPLAYED = (
    r"\[ \sum_{\substack{i < %d \\ i \ne j}} \ent[\mu]{X_i} \]",
    "\\begin{align}\n  a_%d &= b \\\\[2pt]\n  &\\le c \\nonumber\n\\end{align}",
    r"\begin{equation} \begin{split} f(%d) &= \begin{cases} 1 & \mbox{if $p$} \end{cases}"
    r"\end{split} \end{equation}",
)


def write_blueprint(folder: Path, statements: int = 200, files: int = 12) -> dict[str, set[str]]:
    """Returns the labels that each statement uses, by its own."""
    chance = random.Random(0)
    uses: dict[str, set[str]] = {}

    def prose(sentences: int) -> str:
        text = [
            f"We have {chance.choice(_INLINE) % n}, as is \\emph{{easily}} seen." for n in range(sentences)
        ]
        return "\n".join([*text, chance.choice(_DISPLAYED) % sentences])

    def premises(label: str) -> str:
        chosen = chance.sample([each for each in uses if each != label], min(len(uses) - 1, 2))
        uses[label].update(chosen)
        return f"\\uses{{{', '.join(chosen)}}}"

    for file in range(files):
        text = f"\\chapter{{Part {file}}}\n{prose(10)}\n"
        for number in range(file * statements // files, (file + 1) * statements // files):
            kind = chance.choice(("definition", "lemma", "lemma", "theorem"))
            uses[label := f"{kind[:3]}:s{number}"] = set()
            text += (
                f"\n\\begin{{{kind}}}[Step {number}]\\label{{{label}}}\\lean{{Project.s{number}}}\\leanok\n"
            )
            text += f"{premises(label)}\n{prose(3)}\n\\end{{{kind}}}\n"
            if kind != "definition" and chance.random() < 0.8:
                text += f"\\begin{{proof}}\n{premises(label)}\n{prose(6)}\n\n{prose(6)}\n\\end{{proof}}\n"
        write(folder / "chapter" / f"part{file}.tex", text)
    write(folder / "content.tex", "".join(f"\\input{{chapter/part{file}}}\n" for file in range(files)))
    write(folder / "web.tex", _PREAMBLE + "\\begin{document}\n\\input{content}\n\\end{document}\n")
    return uses
