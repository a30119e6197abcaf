import os
import re
import shutil
import subprocess
from io import BytesIO

import pytest
import yaml
from PIL import Image


@pytest.fixture
def pdflatex():
    """Compiles a file and returns the log. Without pdflatex the test is skipped, except in CI."""
    if not shutil.which("pdflatex"):
        message = (
            "pdflatex is not on the PATH: install texlive-latex-recommended and lmodern to run this test"
        )
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)

    def compiled(file, *, runs=2, errors=()):
        command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", file.name]
        for _ in range(runs):
            subprocess.run(
                command,
                cwd=file.parent,
                capture_output=True,
                env=os.environ | {"max_print_line": "999"},
                timeout=300,
            )
        log = file.with_suffix(".log").read_text("utf-8", "replace")
        assert re.findall(r"^! (.*)", log, re.MULTILINE) == list(errors), log[log.find("\n! ") :][:2000]
        assert "Output written" in log
        assert not re.findall(
            r".*(?:Missing character|multiply.defined|eference .* undefined|in math mode).*", log
        )
        return log

    return compiled


TEXT = r"\input{absent} 100% #1 a_b ^^5cundefined \write18{touch x} {{ ~ & ] -- \end{document} 中 😀 é ≤ x̂ α²"

PROSE = r"""
[x] starts it. See [[NOTE-2#Prose|the prose]], [[NOTE-2#é_1]], NOTE-2/gap,
\eqref{eq:é_~^^a} and \eqref{NOTE-2#eq:é_~^^a}.[^1]
A [link $$x$$](https://example.org/a_b%20c?d=1&e=~2#f), `\verb|^^M %`, *one **two***, and a break\
[here]. ![dot](dot.png) ![bad](bad.png) ![outside](../outside.png) ![far](https://example.org/a.png)

\begin{align}
\E X &= 1 \label{eq:é_~^^a} \label{twice} \\
[a] &\le \vec{b} \tag{$\star$} \label{star}
\end{align}

$$\cancel{x} \label{lost}$$ is \eqref{lost}, unlike \eqref{twice} and \eqref{star}.

# Heading $$y$$[^1]

| $\|x\|$ | b |
|--:|---|
| [1] | $$\begin{align} a &= b \label{cell} \end{align}$$ |
| * | \eqref{cell} |

- [ ] a
  - b
    - c
      - d
        - e
          > f
          > 1. g
-
- ```
  \end{verbatim} ^^M
  ```
- | a |
  |---|
  | b |

7. seven

> [!note] Title
> ~~~
> plain % code
> ~~~

---

[^1]: A note[^2] with $$z$$

    ```
    code %
    ```

    | a |
    |---|
    | b |

[^2]: Within.
[^3]: Unused.
"""


@pytest.fixture
def awkward(box):
    """Records that are hard on the LaTeX export."""
    for number, macro in ((1, "E"), (2, "F")):
        record = {
            "title": TEXT + r" $\begin{pmatrix} a \\ b \end{pmatrix}$",
            "summary": TEXT,
            "tags": [TEXT, "a, b"],
            "authors": ["Erdős, P.", "Ng"],
            "url": "https://example.org/~a_b#c%20",
            "source": ["NOTE-2/gap"] if number == 1 else [],
            "macros": [rf"\newcommand{{\E}}{{\mathbb{{{macro}}}}}", r"\renewcommand{\vec}{\mathbf}"],
            "sections": {"Prose": PROSE, TEXT: TEXT},
            "symbols": {"x": "real", "θ": "positive", "w": {"tex": r"\input{absent}"}},
            "formulas": {"gap": "x + θ", "é_2": "x**2", "odd": "w"},
            "assumes": ["shared"],
            "assumptions": {
                "shared": {"at": "p. 1"},
                "weak": "- a list",
                "strong_": {"text": TEXT, "condition": "x > 1", "implies": ["weak"], "at": TEXT},
            },
            "definitions": {"d.1": {"title": "[0, 1]", "text": "$$x$$"}},
            "results": {
                "é_1": {
                    "text": TEXT,
                    "title": TEXT,
                    "assumes": ["strong_"],
                    "support": [{"by": "citation", "cites": ["LIT-é_a"]}],
                },
                "中": {"text": "| a |\n|---|\n| b |", "withdrawn": TEXT},
            },
            "claims": {
                "C1": {
                    "text": r"$2\formula{gap}$",
                    "parts": ["é_1", "中"],
                    "sharpens": ["NOTE-1/d.1"],
                    "formerly": ["old_1"],
                    "checks": [
                        {"lean": "Nat.α_le'", "complete": True},
                        {"lean": "needs_it", "without": "shared"},
                    ],
                    "support": [
                        {"by": "proof", "uses": ["é_1", "d.1"], "discharges": ["strong_"], "text": "[sic]"},
                        {"by": "sketch", "uses": ["NOTE-2/中"], "assumes": ["é_1"], "inferred": True},
                        {"by": "plan"},
                    ],
                },
            },
            "bearings": {"b": {"target": "NOTE-1/C1", "text": "```\n%\n```\n\n$$x \\label{b}$$ \\eqref{b}"}},
            "promote_when": TEXT,
        }
        box.record(f"NOTE-{number}", yaml.safe_dump(record, sort_keys=False).encode())
    box.record("LIT-é_a", "title: A paper\nyear: 2020\nplaceholder: true")
    Image.new("P", (3, 2)).save(png := BytesIO(), "PNG")
    box.write("site/dot.png", png.getvalue())
    box.write("site/bad.png", png.getvalue()[:30])
    Image.new("P", (5, 5)).save(box.root / "outside.png")
