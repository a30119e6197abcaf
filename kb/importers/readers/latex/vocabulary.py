"""The commands and environments of LaTeX's text that kb knows, and the arguments that each takes.

As pylatexenc spells them: `{` is an argument, `[` an optional one, and `*` a star.
"""

from kb.importers.readers.latex.theorems import LEVELS


def _each(arguments: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), arguments)


HEADINGS = dict.fromkeys((*LEVELS, "part"), "*[{")
REFERENCES = _each(
    "*{", "ref eqref cref Cref autoref Autoref vref Vref nameref labelcref thref subref pageref"
)
BY_KIND = [f"{kind}ref" for kind in ("theorem", "lemma", "corollary", "definition", "assumption", "remark")]
BY_KIND += [f"{kind}ref" for kind in ("equation", "figure", "table", "section", "appendix", "pretty", "zc")]
"""Those of the JMLR class, and others that print the kind of thing. A paper's own definitions come first."""
REFERENCES |= dict.fromkeys(BY_KIND, "*[{")
REFERENCES |= _each("*{{", "crefrange Crefrange")
CITATIONS = _each(
    "*[[{",
    "cite Cite citep Citep citet Citet citealp citealt citeauthor citeyear citeyearpar citenum parencite "
    "textcite Textcite autocite footcite fullcite shortcite citeasnoun onlinecite citen newcite "
    "cites Citealt citeyearNP",
)
KEYS = {
    **_each("{", "uses proves lean kbrecord bibliography graphicspath nocite abstract"),
    **_each("[{", "title author date addbibresource icmltitle"),
    **_each("{{", "kbset setcounter icmlauthor"),
    **_each("", "appendix"),
}
"""They say something of the paper or of what holds them."""
REFERENCE_KEYS = ("uses", "assumes", "discharges", "cites", "parts", "sharpens", "implies", "source")
"""Those that `\\kbset` gives labels."""
REMARKS = _each(
    "[{",
    "thanks address curraddr email urladdr affiliation affil institute institution keywords subjclass "
    "dedicatory subtitle orcid city country state postcode streetaddress authornote "
    "discussion home github dochome",
)
"""They go under `extra`."""

ITALIC, BOLD, CODE = "\ue012", "\ue013", "\ue014"
STYLES = {
    **_each(ITALIC, "emph textit textsl underline uline"),
    **_each(BOLD, "textbf"),
    **_each(CODE, "texttt path nolinkurl"),
}
SWITCHES = {
    **_each(ITALIC, "em it sl itshape slshape"),
    **_each(BOLD, "bf bfseries"),
    **_each(CODE, "tt ttfamily"),
}

LAST_ARGUMENT = {
    **_each(
        "{", "text textrm textsf textsc textup textnormal textmd mbox hbox fbox centerline MakeUppercase"
    ),
    **_each("{", "acks doi etalchar lowercase MakeLowercase textsuperscript textsubscript hl"),
    **_each("[{{", "textcolor colorbox scalebox rotatebox foreignlanguage hyperlink hypertarget"),
    **_each("{[[{", "raisebox"),
    **_each("*{{{", "resizebox"),
    **_each("[", "twocolumn"),
    **_each("[[{", "makebox framebox subfloat"),
    **_each("[{", "makecell shortstack subcaption"),
    **_each("[[[{{", "parbox"),
    **_each("{[{[{", "multirow"),
}
"""Only that is text."""
LAYOUT = {
    **_each(
        "",
        "noindent indent centering raggedright raggedleft maketitle tableofcontents listoffigures "
        "listoftables printbibliography printindex makeatletter makeatother frontmatter mainmatter "
        "backmatter newpage clearpage cleardoublepage smallskip medskip bigskip smallbreak medbreak "
        "bigbreak vfill relax protect xspace unskip ignorespaces leavevmode nobreak allowbreak sloppy fussy "
        "qed qedhere qedsymbol tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge rm "
        "sf sc normalfont upshape rmfamily sffamily scshape mdseries boldmath hline phantomsection "
        "begingroup endgroup global long leanok notready mathlibok onecolumn FloatBarrier strut null "
        "samepage onehalfspacing doublespacing singlespacing bgroup egroup endhead endfirsthead endfoot "
        "endlastfoot nonumber notag / - @ !",
    ),
    **_each(
        "[", "pagebreak nopagebreak nolinebreak toprule midrule bottomrule addlinespace allowdisplaybreaks"
    ),
    **_each("[", "footnotemark"),
    **_each("", "hrule balance Halmos"),
    **_each("{", "stepcounter refstepcounter newcounter"),
    **_each("[{{", "rule"),
    **_each("*{", "vspace enlargethispage"),
    **_each("[{", "color index rowcolor cellcolor captionsetup"),
    **_each(
        "{",
        "bibliographystyle pagestyle thispagestyle pagenumbering theoremstyle cline noalign vphantom "
        "hphantom phantom selectlanguage hypersetup markright includeonly linespread usetikzlibrary kbnote",
    ),
    **_each("{{", "setlength addtolength addtocontents markboth addtocounter"),
    **_each("{{{", "addcontentsline crefname Crefname"),
}
"""They give no text. kb believes no `\\leanok`, and computes what `\\kbnote` says."""
WORDS = {
    **_each(" ", "hfill hfil quad qquad enspace enskip space newblock thinspace nobreakspace ; : ,"),
    **_each("\n\n", "par"),
    **{logo: logo for logo in ("TeX", "LaTeX", "BibTeX")},
    **{sign: sign for sign in "%&#_${}"},
    **{" ": " ", "\n": " ", "\t": " ", "slash": "/", "LaTeXe": "LaTeX2e", "textbackslash": "\\"},
    **{"S": "§", "P": "¶", "dag": "†", "ddag": "‡", "dots": "…", "ldots": "…", "pounds": "£", "cprime": "ʹ"},
    **{"textasciicircum": "^", "textasciitilde": "~"},
    **{"proofname": "Proof", "today": "(today)", "bysame": "———"},
    **{"and": "\ue015", "And": "\ue015", "AND": "\ue015", "newline": "\ue016"},
}
AND, LINE_BREAK = WORDS["and"], WORDS["newline"]
ACCENTS = dict.fromkeys("\"'`^~=.uvHtcdbrk", "{")
OTHERS = {
    **_each("[", "item linebreak"),
    **_each("[{", "label footnote footnotetext bibitem hyperref"),
    **_each("*[{", "caption includegraphics"),
    **_each("*{", "hspace enquote"),
    **_each("*[", "\\"),
    **_each("{", "kbformula url"),
    **_each("{{", "texorpdfstring href"),
    **_each("{{{", "multicolumn"),
}
MACROS = {
    **HEADINGS, **REFERENCES, **CITATIONS, **KEYS, **REMARKS, **LAST_ARGUMENT, **LAYOUT, **ACCENTS, **OTHERS,
    **dict.fromkeys(STYLES, "{"),
}  # fmt: skip
PROTECTED = frozenset(
    f"\\{name}"
    for name in (
        *HEADINGS, *REFERENCES, *CITATIONS, *KEYS, *OTHERS, "begin", "end", "input", "include", "emph",
        "proof", "endproof", "leanok", "notready", "mathlibok", "kbnote", "maketitle", "qed", "qedhere",
        "and", "And", "AND", "thanks", "par", "small", "footnotesize", "normalsize", "large", "Large",
        "discussion", "home", "github", "dochome",
    )
    if name not in BY_KIND
)  # fmt: skip
"""Classes and style files define these for the printed page, and a blueprint defines `\\uses` as nothing."""

PROOFS = ("proof", "proof*", "Proof", "pf", "IEEEproof", "appendixproof", "proofEnd", "proofsketch")
ASIDES = ("todo", "sout", "st", "deleted", "marginpar")
"""What is in one is no part of the paper."""
LISTS = _each(
    "[", "itemize enumerate description compactitem compactenum inparaenum asparaenum enumerate* itemize*"
)
QUOTATIONS = ("quote", "quotation", "verse", "displayquote")
FLOATS = {**_each("[", "figure figure* table table*"), **_each("[{[{", "wrapfigure wraptable")}
TABLES = {**_each("[{", "tabular longtable"), **_each("{[{", "tabular* tabularx")}
SUMMARIES = ("abstract", "kbsummary")
TRANSPARENT = {
    **_each("", "center flushleft flushright small footnotesize sloppypar samepage frontmatter subequations"),
    **_each("", "appendices appendix framed acknowledgements acknowledgments ack acks keywords keyword"),
    **_each("", "widetext titlepage IEEEkeywords toappendix"),
    **_each("[", "mdframed tcolorbox"),
    **_each("{", "multicols spacing adjustbox otherlanguage"),
    **_each("[[[{", "minipage subfigure"),
}
ENVIRONMENTS = {
    **dict.fromkeys(PROOFS, "["), **LISTS, **FLOATS, **TABLES, **TRANSPARENT,
    **dict.fromkeys(QUOTATIONS, ""), "thebibliography": "{", "restatable": "[{{", "restatable*": "[{{",
}  # fmt: skip
