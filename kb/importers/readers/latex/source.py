r"""A paper as one text that a parser can take: files joined, macros written out, and mathematics set aside.

A parser alone cannot do this, since `\newcommand{\be}{\begin{equation}}` changes what the text is.
"""

import os
import re
from bisect import bisect_right
from collections.abc import Collection
from pathlib import Path

from kb.importers.drafts import bad_file
from kb.importers.readers.latex.definitions import Definitions
from kb.importers.readers.latex.environments import Environments
from kb.importers.readers.latex.files import File, Folder
from kb.importers.readers.latex.marks import Code, Marks, Maths, Place, listed
from kb.importers.readers.latex.theorems import DECLARERS, Theorems
from kb.model.problems import KbError
from kb.notation import definitions
from kb.notation.conditions import Conditions
from kb.notation.equations import ENVIRONMENTS
from kb.notation.macros import Budget, OverBudgetError, apply
from kb.notation.tokens import LatexError, Tokens, is_command, tokenize, written

MAX_DEPTH = 60
"""Of groups, and of files within files."""
MAX_FAULTS = 1000

_DISPLAYS = {name + star for name in (*ENVIRONMENTS, "displaymath") for star in ("", "*")}
_CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_INPUTS = {r"\input", r"\include", r"\subfile", r"\import", r"\subimport", r"\InputIfFileExists"}
_SPACING = {r"\vskip", r"\hskip", r"\kern", r"\penalty"}
_LENGTH = re.compile(
    r"(?:(?:\s*(?:plus|minus))?\s*-?[\d.]+(?:\s*(?:pt|em|ex|cm|mm|in|fil+|\\baselineskip))?\b)*"
)
_FRONT_MATTER = {
    r"\title", r"\author", r"\date", r"\keywords", r"\abstract", r"\addbibresource", r"\bibliography",
    r"\graphicspath", r"\setcounter",
}  # fmt: skip


class Source:
    """Raises `KbError` for a paper that cannot be read."""

    def __init__(self, main: Path, protected: Collection[str]) -> None:
        """`protected` are the commands whose meaning to kb no definition changes."""
        self.marks, self.theorems, self.definitions = Marks(), Theorems(), Definitions()
        self.folder = Folder(main, self.marks)
        self._protected = protected
        self._conditions = Conditions(self.definitions.macros, in_mathematics=False)
        self._environments = Environments(self.theorems)
        self._files: list[File] = []
        self._open: list[tuple[str, Place]] = []
        self._pieces: list[str] = []
        self._starts: list[int] = []
        self._places: list[Place] = []
        self._length = self._faults = 0
        self._in_preamble = self._wants_only_preamble = False
        self._front: Tokens = []
        self._budget, self._budget_at = Budget(), -1
        self._total = Budget(1_000_000, 10_000_000)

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
        self._close_groups(0)
        return "".join(self._pieces)

    def place(self, offset: int) -> Place:
        """Of a position in the text."""
        return self._places[max(bisect_right(self._starts, offset) - 1, 0)]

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
                # Looking for what is missing may have read to the end.
                self._faults += 1
                if self._faults > MAX_FAULTS:
                    raise bad_file(
                        *place, "limit", f"more than {MAX_FAULTS} commands cannot be read: {error}"
                    ) from None
                file.give_back()
                if not self._in_preamble:
                    self._emit(self.marks.kept(place, token, f"{token} cannot be read ({error})"), place)
                elif file.path.suffix != ".sty" and token in definitions.DEFINERS | DECLARERS:
                    self.marks.warn(place, "macro", f"this {token} is passed over: {error}")
        self._files.pop()

    def _step(self, token: str, file: File, place: Place) -> None:
        if token[0] != "\\":
            return None if self._in_preamble else self._character(token, file, place)
        macro = None if token in self._protected else self.definitions.macros.get(token)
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
            self._budget, self._budget_at = Budget(), at
        self._total.spend(name, characters)
        self._budget.spend(name, characters)

    def _declaration(self, token: str, file: File, place: Place) -> bool:
        command = {r"\edef": r"\def", r"\xdef": r"\gdef"}.get(token, token)
        if command in definitions.DEFINERS:
            macro = definitions.read(command, file, self.definitions.macros)
            if (
                definitions.takes_effect(command, macro, self.definitions.macros)
                and macro.name not in self._protected
            ):
                self.definitions.define(macro, is_global=command == r"\gdef")
        elif token in DECLARERS:
            self.theorems.declare(token, file)
        elif token in (r"\newenvironment", r"\renewenvironment"):
            self._environments.declare(file)
        elif token in (r"\numberwithin", r"\counterwithin"):
            counter, within = file.word(), file.word()
            self.theorems.within[self.theorems.counter(counter)] = within
        elif token == r"\newaliascnt":
            alias, counter = file.word(), file.word()
            self.theorems.aliases[alias] = self.theorems.counter(counter)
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
            if os.path.realpath(path) not in self.folder.read and len(self._files) < MAX_DEPTH:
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
        elif token in _CLOSERS:
            self._mathematics(token, file, place)
        elif token == r"\xspace":
            self._emit("{} " if re.match(r"[\w$(\[]|\\\w", file.peek()) else "{}", place)
        elif token == r"\ensuremath":
            file.push([r"\(", *file.argument(), r"\)"])
        elif token in (r"\proof", r"\endproof"):
            file.push([r"\begin" if token == r"\proof" else r"\end", "{", "proof", "}"])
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
        elif command == r"\end":
            self._leave(name, place)
        elif name in _DISPLAYS or name == "math":
            self._mathematics(name, file, place)
        else:
            self._enter(name, place)

    def _character(self, token: str, file: File, place: Place) -> None:
        if token == "$":
            is_double = file.rest[-1:] == ["$"]
            self._mathematics("$" + (file.take() if is_double else ""), file, place)
        elif token == "{":
            self._enter(token, place)
        elif token == "}":
            self._leave("{", place)
        else:
            self._emit(token, place)

    def _enter(self, name: str, place: Place) -> None:
        if len(self._open) >= MAX_DEPTH:
            raise bad_file(*place, "limit", f"this is nested more than {MAX_DEPTH} deep, which is the limit")
        self._open.append((name, place))
        self.definitions.enter()
        self._emit(name if name == "{" else rf"\begin{{{name}}}", place)

    def _leave(self, name: str, place: Place) -> None:
        closer, names = "}" if name == "{" else rf"\end{{{name}}}", [each for each, _ in self._open]
        if name not in (names[-1:] if name == "{" else names):
            return self._emit(self.marks.kept(place, closer, f"this {closer} closes nothing"), place)
        self._close_groups(len(names) - names[::-1].index(name))
        self._open.pop()
        self.definitions.leave()
        return self._emit(closer, place)

    def _close_groups(self, depth: int) -> None:
        while len(self._open) > depth:
            name, place = self._open[-1]
            cause = "this { is never closed" if name == "{" else rf"this \begin{{{name}}} has no \end"
            # A statement would take in all that follows it.
            if name == "proof" or self.theorems.get(name):
                raise bad_file(*place, "syntax", cause)
            self.marks.warn(place, "syntax", cause)
            self._leave(name, place)

    def _mathematics(self, opener: str, file: File, place: Place) -> None:
        """`opener` is a delimiter or an environment's name."""
        tokens: Tokens = []
        depth, is_display = 0, opener not in ("$", r"\(", "math")
        while file and depth >= 0:
            token = file.take()
            if token == "$" and opener == "$$" and depth == 0 and file.rest[-1:] == ["$"]:
                token += file.take()
            if token == r"\end" and opener not in _CLOSERS:
                if (name := file.word()) == opener:
                    break
                tokens += [token, "{", name, "}"]
            elif depth == 0 and token == _CLOSERS.get(opener):
                break
            elif (token.count("\n") > 1 and not is_display) or (
                token == opener and depth == 0 and opener in _CLOSERS
            ):
                depth = -1
                tokens.append(token)
            elif token[0] != "\\" or token in self._protected or self.definitions.can_stay(token):
                depth += (token == "{") - (token == "}")
                tokens.append(token)
            elif (macro := self.definitions.macros[token]).is_alias:
                tokens += macro.body
            else:
                apply(macro, file, self._spend)
        else:
            if opener not in _CLOSERS or not file:
                raise bad_file(*place, "syntax", "the mathematics that starts here does not end")
            file.push(tokens)
            return self._emit(self.marks.kept(place, opener, f"this {opener} is never closed"), place)
        tex = self.marks.restored(written(r"\formula" if t == r"\kbformula" else t for t in tokens))
        if opener not in _CLOSERS and opener not in ("math", "displaymath"):
            tex = rf"\begin{{{opener}}}{tex}\end{{{opener}}}"
        tex = re.sub(r"\\l?eqno\s*(.*)", lambda number: rf"\tag*{{${number[1].strip()}$}}", tex)
        source = rf"\[{tex}\]" if is_display else f"${tex}$"
        return self._emit(self.marks.add(Maths(place, source, tex, is_display)), place)

    def _emit(self, text: str, place: Place) -> None:
        if not text or self._in_preamble:
            return
        if text[0].isalpha() and self._pieces and is_command(self._pieces[-1]):
            text = " " * self._pieces[-1][-1].isalpha() + text
        if not self._places or self._places[-1] != place:
            self._starts.append(self._length)
            self._places.append(place)
        self._pieces.append(text)
        self._length += len(text)
