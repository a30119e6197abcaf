r"""The project as a LaTeX document, and its formulas as a package that defines `\kbformula`."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from kb.exporters.folders import export_folder
from kb.exporters.latex.document import Document
from kb.exporters.latex.package import package
from kb.exporters.latex.prose import Prose
from kb.model.problems import KbError
from kb.project import Project

_PACKAGE = "kbformulas.sty"


class Exported(NamedTuple):
    document: Path
    package: Path
    as_source: Counter[str]
    """For each record, how many of its formulas are printed as they were typed."""


def export_latex(project: Project, output: Path) -> Exported:
    """`output` is a folder, or the document itself if it ends in `.tex`."""
    if str(output) == "-":
        raise KbError("a LaTeX export is several files; give --output a folder or a .tex file")
    is_document = output.suffix.lower() == ".tex"
    document = output if is_document else output / "records.tex"
    with export_folder(project, document.parent, shared=is_document) as folder:
        prose = Prose(project.report, project.root / "site")
        text = Document(prose).written(project.root.name)
        folder.add({document.name: text.encode(), _PACKAGE: package(project.report).encode(), **prose.images})
    return Exported(document, document.with_name(_PACKAGE), prose.as_source)
