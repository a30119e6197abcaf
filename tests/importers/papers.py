"""Small papers for the tests of the LaTeX import."""

from textwrap import dedent

from kb.importers.batch import import_paths

PREAMBLE = (
    r"\documentclass{article}\newcommand{\R}{\mathbb{R}}\newtheorem{theorem}{Theorem}[section]"
    + "".join(
        rf"\newtheorem{{{name}}}[theorem]{{{name.title()}}}"
        for name in ("lemma", "corollary", "conjecture", "definition", "remark")
    )
)


def imported(box, body, preamble="", path="paper/paper.tex", **options):
    """The report and the import's problems. The body starts on line 1."""
    text = rf"{PREAMBLE}{preamble}\begin{{document}}{dedent(body)}\end{{document}}"
    problems = import_paths(box.root, [box.write(path, text.encode())], **options).problems
    return box.load().report, problems


def edges(report):
    named = {
        s.name: [p.partition("/")[2] for p in report.premises(s.address)] for s in report.statements.values()
    }
    return {name: premises for name, premises in named.items() if premises}


def warnings(problems):
    return [(problem.line, problem.code) for problem in problems]
