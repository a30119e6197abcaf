r"""A paper as one text that a parser can take: files joined, macros written out, and mathematics set aside.

A parser alone cannot do this, since `\newcommand{\be}{\begin{equation}}` changes what the text is.
"""

import os
import re
from pathlib import Path

from kb.importers.drafts import bad_file
from kb.importers.readers.latex import environments, mathematics
from kb.importers.readers.latex.definitions import Definitions
from kb.importers.readers.latex.files import File, Folder
from kb.importers.readers.latex.flat import MAX_DEPTH, Flat
from kb.importers.readers.latex.marks import Code, Marks, Maths, Place, listed
from kb.importers.readers.latex.theorems import DECLARERS, Theorems
from kb.importers.readers.latex.vocabulary import ACCENTS, PROTECTED
from kb.model.problems import KbError
from kb.notation import definitions
from kb.notation.conditions import Conditions
from kb.notation.macros import Budget, OverBudgetError, apply
from kb.notation.tokens import LatexError, Tokens, tokenize, written
from kb.store.folders import real

MAX_FAULTS = 1000

_INPUTS = {r"\input", r"\include", r"\subfile", r"\import", r"\subimport", r"\InputIfFileExists"}
_SPACING = {
    r"\vskip",
    r"\hskip",
    r"\kern",
    r"\penalty",
    r"\parindent",
    r"\parskip",
    r"\itemsep",
    r"\looseness",
}
_LENGTH = re.compile(
    r"(?:\s*=)?(?:(?:\s*(?:plus|minus))?\s*-?[\d.]+(?:\s*(?:pt|em|ex|cm|mm|in|fil+|\\baselineskip))?\b)*"
)
_FRONT_MATTER = {
    r"\title", r"\author", r"\date", r"\keywords", r"\abstract", r"\addbibresource", r"\bibliography",
    r"\graphicspath", r"\setcounter",
}  # fmt: skip


class Source:
    """Raises `KbError` for a paper that cannot be read."""

    def __init__(self, main: Path) -> None:
        self.marks, self.theorems, self.definitions = Marks(), Theorems(), Definitions()
        self.folder, self._flat = Folder(main, self.marks), Flat(self.marks, self.definitions, self.theorems)
        self.place = self._flat.place
        self._conditions = Conditions(self.definitions.macros, in_mathematics=False)
        self._environments = environments.Environments(self.theorems)
        self._files: list[File] = []
        self._in_preamble = self._wants_only_preamble = False
        self._front: Tokens = []
        self._total, self._faults = Budget(1_000_000, 10_000_000), 0
        self._budget, self._budget_at = Budget(), -1

    def borrow_preamble(self, path: Path) -> None:
        self._wants_only_preamble = True
        self._read(path)
        self._in_preamble = self._wants_only_preamble = False
        self._file_of(self._front, path)

    def text(self, path: Path, *, has_preamble: bool = False) -> str:
        self._in_preamble = has_preamble
        self._read(path)
        if self._in_preamble:
            raise bad_file(str(path), 1, "syntax", r"there is a \documentclass, and no \begin{document}")
        return self._flat.text()

    def _file_of(self, tokens: Tokens, path: Path) -> None:
        file = File(path, "", self.marks)
        file.push(tokens)
        self._run(file)

    def _read(self, path: Path) -> None:
        self._run(self.folder.open(path))

    def _run(self, file: File) -> None:
        self._files.append(file)
        while file:
            token = file.take()
            place = file.place
            file.note()
            try:
                self._step(token, file, place)
            except OverBudgetError as error:
                if not self._in_preamble or self._total.is_spent:
                    raise bad_file(*place, "limit", str(error)) from None
                del file.rest[file.unread :]
                self.marks.warn(place, "macro", f"{token} is passed over: {error}")
            except LatexError as error:
                self._pass_over(token, error, file, place)
        self._files.pop()

    def _pass_over(self, token: str, error: LatexError, file: File, place: Place) -> None:
        # Looking for what is missing may have read to the end.
        self._faults += 1 + file.give_back() // 1000
        if self._faults > MAX_FAULTS:
            raise bad_file(*place, "limit", f"too many commands cannot be read, and this is one: {error}")
        if not self._in_preamble:
            self._flat.keep(token, f"{token} cannot be read ({error})", place)
        elif file.path.suffix != ".sty" and token in definitions.DEFINERS | DECLARERS:
            self.marks.warn(place, "macro", f"this {token} is passed over: {error}")

    def _step(self, token: str, file: File, place: Place) -> None:
        if token[0] != "\\":
            return None if self._in_preamble else self._character(token, file, place)
        macro = None if token in PROTECTED else self.definitions.macros.get(token)
        if macro and token[1:] in ACCENTS and "".join(macro.body).lstrip("{").startswith(r"\math"):
            macro = None  # Then only formulas can mean the macro.
        if macro and macro.is_alias:
            token, macro = macro.body[0], None
            if token[0] != "\\":
                return file.push([token])
        if macro and self._in_preamble:
            if self.definitions.declares(token) and not self.definitions.is_opaque(token):
                apply(macro, file, self._spend)
        elif macro and not self.definitions.is_opaque(token):
            apply(macro, file, self._spend)
        elif not self._declaration(token, file, place) and not self._expansion(token, file, place):
            self._command(token, file, place)
        return None

    def _spend(self, name: str, characters: int) -> None:
        """Each use of a macro in a file has a budget of its own, and the paper has one too."""
        if self._budget_at != (at := self._files[-1].unread):
            self._budget, self._budget_at = Budget(within=self._total), at
        self._budget.spend(name, characters)

    def _declaration(self, token: str, file: File, place: Place) -> bool:
        command = {r"\edef": r"\def", r"\xdef": r"\gdef"}.get(token, token)
        if command in definitions.DEFINERS:
            macro = definitions.read(command, file, self.definitions.macros)
            if definitions.takes_effect(command, macro, self.definitions.macros):
                self.definitions.define(macro, is_global=command == r"\gdef")
        elif token in DECLARERS:
            self.theorems.declare(token, file)
        elif token in environments.DECLARERS:
            self._environments.declare(token, file)
        elif token in (r"\documentclass", r"\documentstyle"):
            self._in_preamble = True
        elif token in (r"\usepackage", r"\RequirePackage"):
            file.optional()
            for path in filter(None, (self.folder.find(name, [".sty"]) for name in listed(file.word()))):
                self._package(path, place)
        else:
            return False
        return True

    def _package(self, path: Path, place: Place) -> None:
        was, self._in_preamble = self._in_preamble, True
        try:
            if real(path) not in self.folder.read and len(self._files) < MAX_DEPTH:
                self._read(path)
        except KbError as error:
            self.marks.warn(place, "macro", f"the macros of {path.name} are passed over: {error}")
        self._in_preamble = was

    def _expansion(self, token: str, file: File, place: Place) -> bool:
        """The few of TeX's own commands that authors' macros rest on."""
        if token == r"\csname":
            file.push(tokenize("\\" + written(file.until(r"\endcsname")).strip()))
        elif token == r"\expandafter":
            file.skip_spaces()
            first = file.single()
            if (second := file.peek()) in (r"\csname", r"\else", r"\fi"):
                file.skip(second)
                self._expansion(second, file, place)
            file.push([first])
        elif token in _SPACING:
            length = _LENGTH.match(written(file.rest[:-30:-1]))
            for _ in tokenize(length[0] if length else ""):
                file.take()
            self._emit(" " * (token != r"\penalty"), place)
        else:
            return self._conditions.follow(token, file) is not None
        return True

    def _command(self, token: str, file: File, place: Place) -> None:
        if token in _INPUTS:
            self._input(token, file, place)
        elif token == r"\endinput":
            file.rest.clear()
        elif token in (r"\begin", r"\end"):
            self._environment(token, file.word(), file, place)
        elif self._in_preamble:
            if token in _FRONT_MATTER and file.path.suffix != ".sty":
                # Its macros may be defined further on.
                file.optional()
                count = 2 if token == r"\setcounter" else 1
                self._front += [token, *(t for _ in range(count) for t in ("{", *file.argument(), "}"))]
        elif token in mathematics.CLOSERS:
            self._mathematics(token, file, place)
        elif token == r"\xspace":
            self._emit("{} " if re.match(r"[\w$(\[]|\\\w", file.peek()) else "{}", place)
        elif token == r"\ensuremath":
            file.push([r"\(", *file.argument(), r"\)"])
        elif token in (r"\proof", r"\endproof"):
            file.push([r"\begin" if token == r"\proof" else r"\end", "{", "proof", "}"])
        elif token in (r"\verb", r"\lstinline"):
            # Here its argument came from a macro.
            file.push([r"\texttt", "{", *file.until("}" if (fence := file.single()) == "{" else fence), "}"])
        else:
            self._emit(token, place)

    def _input(self, command: str, file: File, place: Place) -> None:
        is_braced = file.peek() == "{"
        file.skip_spaces()
        name = file.word() if is_braced else written(file.until(" "))
        name = os.path.join(name, file.word()) if "import" in command else name  # noqa: PTH118
        name = self._plain(name).strip('"')
        if not (path := self.folder.find(name, [".tex", ""], [file.path.parent])):
            cause = self.folder.why_not(name)
        elif any(path.samefile(each.path) for each in self._files) or len(self._files) >= MAX_DEPTH:
            cause = f"'{name}' includes itself, or lies more than {MAX_DEPTH} files deep"
        else:
            self._emit("\n\n" * (command == r"\include"), place)
            return self._read(path)
        if self._in_preamble:
            return self.marks.warn(place, "missing-file", f"{cause}, so its macros are unknown")
        self.marks.warn(place, "missing-file", f"{cause}, so it is not read")
        return self._emit(self.marks.add(Code(place, source := f"{command}{{{name}}}", source)), place)

    def _plain(self, name: str) -> str:
        r"""A path may start with a macro, as in `\input{\sections/one}`."""
        macros = self.definitions.macros
        return "".join("".join(macros[t].body) if t in macros else t for t in tokenize(name))

    def _environment(self, command: str, name: str, file: File, place: Place) -> None:
        if name == "document":
            self._in_preamble = self._wants_only_preamble
            if command == r"\end" or self._wants_only_preamble:
                file.rest.clear()
            else:
                file.push(self._front)
                self._front = []
        elif self._in_preamble or self._environments.replace(command, name, file, self._spend):
            return
        elif not re.fullmatch(r"[\w* .-]+", name):
            self._flat.keep(
                f"{command}{{{self.marks.restored(name)}}}", "this is no environment's name", place
            )
        elif command == r"\end":
            self._flat.leave(name, place)
        elif name in mathematics.OWN_ENVIRONMENTS:
            self._mathematics(name, file, place)
        else:
            self._flat.enter(name, place)
            if name == "proof" and r"\proofname" in self.definitions.macros and file.peek() != "[":
                file.push(tokenize(r"[{\proofname}]"))

    def _character(self, token: str, file: File, place: Place) -> None:
        if token == "$":
            is_double = file.rest[-1:] == ["$"]
            self._mathematics("$" + (file.take() if is_double else ""), file, place)
        elif token == "{":
            self._flat.enter(token, place)
        elif token == "}":
            self._flat.leave("{", place)
        else:
            self._emit(token, place)

    def _mathematics(self, opener: str, file: File, place: Place) -> None:
        """`opener` is a delimiter or an environment's name."""
        try:
            tex, after = mathematics.read(opener, file, self.definitions, self._spend, self._flat.open)
        except LatexError as error:
            if opener in mathematics.CLOSERS or isinstance(error, OverBudgetError):
                raise
            raise bad_file(*place, "syntax", str(error)) from None
        tex, is_display = self.marks.restored(tex), opener not in mathematics.IN_A_LINE
        source = rf"\[{tex}\]" if is_display else f"${tex}$"
        self._emit(self.marks.add(Maths(place, source, tex, is_display)), place)
        file.push(after)

    def _emit(self, text: str, place: Place) -> None:
        if not self._in_preamble:
            self._flat.add(text, place)
