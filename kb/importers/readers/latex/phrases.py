"""The words by which a paper says what a proof proves, and how much of an argument it is."""

import re

from kb.importers.drafts import NO_ARGUMENT
from kb.importers.readers.latex.marks import MARK, Cite, Code, Heading, Mark, Marks, Maths, Ref
from kb.importers.readers.latex.outline import Entry, Proof

_PROOF_OF = (
    r"(?:proofs?|preuve|d[eé]monstration|demostración|beweis|dimostrazione|sketch|deduction|derivation)"
    r"\s+(?:sketch\s+)?(?:of|for|du|de|von|des|del|di)\s+(?:the\s+|la\s+)?(?P<what>.*)"
)
TITLE = re.compile(rf"\W*(?:[\w-]+\s+){{0,3}}?{_PROOF_OF}", re.IGNORECASE)
HEADING = re.compile(
    r"\W*(?:appendix \w\W+)?(?:(?:the|a|complete|full|formal|detailed|omitted|deferred|missing) )*"
    + _PROOF_OF,
    re.IGNORECASE,
)
"""Not "Towards a proof of", nor "Why the proof of"."""
OPENING = re.compile(r"\W*(?:proof of|(?<=[(\[])of)\s+(?:the\s+)?(?P<what>.*)", re.IGNORECASE)
LEAD_IN = re.compile(
    r"(?:(?:^|[.\n])\W*proof of"
    r"|\b(?:now|ready|turn|finally|can|let us|next)\b[^.]{0,40}?\b(?:prove|proof of))"
    r"\s+(?:the\s+)?(?P<what>[^\n]{1,100})\s*$",
    re.IGNORECASE,
)
IMPLIES = re.compile(r"\b(?:implies|imply)\s+(?P<what>.*)")
RESTING_ON = re.compile(r"(?i)\b(?:by|from|appl\w+|us(?:e|ing)|invok\w+|with)\s+(?:[^\W\d]+\.?\s*)?$")
SET_BY_HAND = re.compile("(?:^|\n) *[\ue012\ue013](?:Theorem|Lemma|Proposition|Corollary|Claim|Fact)\\b")

_ONE_PART = r"\((?:[ivx]+|[a-z]|\d+)\)|\b(?:part|case|step|item)\b|\b(?:for|when) x\b"
_SOME_PART = re.compile(
    rf"{_ONE_PART}|\b(?:bound|direction|continu\w+|cont|end|completion|conclusion|necessity|sufficiency"
    r"|existence|uniqueness)\b",
    re.IGNORECASE,
)
_POINTER = re.compile(
    r"(?i)\W*(?:see|(?:the |a )?(?:\w+ )?proofs?|this|it|we|deferred|postponed|given|in)\b"
    r"(?=.*\b(?:appendi|supplement|defer|postpone|later|below|section))"
    r"(?!.*\b(?:follows?|immediate|consequence|by|from|since|us(?:e|ing)|appl\w+|same|similar\w*|analog\w+"
    r"|identical|as in|x)\b).{0,200}"
)
_ONLY_CITES = re.compile(
    r"(?i)(?:\W|\b(?:see|e\.?g|cf|for|a|the|this|it|is|was|can|be|found|proof|proved|proven|shown|given|in|by"
    r"|we|refer|reader|to|instance|example|also|and|or|of|result|standard|well|known|details|omitted"
    r"|theorem|lemma|proposition|corollary|section|chapter|thm|prop|page|p)\b|\d)*+"
)
_NOT_ITS_SOURCE = re.compile(
    r"(?i)improv|exten[ds]|generali[sz]|strengthen|conjectur|question|answer|analog|varia[nt]|compar|unlike"
)
_MARKS = rf"(?:{MARK.pattern}[\s,;]*)+"


def words(text: str, marks: Marks) -> str:
    """On one line with no emphasis. A formula is `x`, and a reference or a citation is still its mark."""

    def plain(match: re.Match[str]) -> str:
        match mark := marks.at(match):
            case Heading():
                return f"\n{words(mark.title, marks)}"
            case Code():
                return mark.text[:200].replace("\\", " ")
        return "x" if isinstance(mark, Maths) else match[0] * isinstance(mark, Ref | Cite)

    return re.sub("[\ue012-\ue01f]", "", MARK.sub(plain, text)).strip()


def _spelt(text: str, marks: Marks) -> str:
    def plain(mark: Mark) -> str:
        return (
            " ".join(mark.labels).replace("sec", "section ").replace("app", "appendix ")
            if isinstance(mark, Ref)
            else ""
        )

    return " ".join(marks.replaced(words(text[:1000], marks), plain).split())


def is_sketch(proof: Proof, marks: Marks) -> bool:
    opening = re.match(
        r"(?i)\W*(?:proof )?(?:sketch|idea|outline)(?: of (?:the )?proof)?[.:)]",
        _spelt(proof.block.body, marks),
    )
    return bool(opening or re.search(r"(?i)sketch|outline|\bidea|esquisse|skizze", proof.block.title))


def is_pointer(proof: Proof, marks: Marks) -> bool:
    """Such as "See the appendix."."""
    body = proof.block.body
    return not any(marks.within(body, Cite)) and bool(_POINTER.fullmatch(_spelt(body, marks)))


def is_promise(proof: Proof, marks: Marks) -> bool:
    """Nothing, or "TODO"."""
    body = proof.block.body
    is_blank = not re.search(r"\w|\ue010", words(body, marks)) and not marks.keys(body, "kbset")
    return is_blank or (bool(NO_ARGUMENT.fullmatch(_spelt(body, marks))) and not only_cites(body, marks))


def is_partial(proof: Proof, marks: Marks) -> bool:
    return names_a_part(words(proof.block.title, marks))


def names_a_part(title: str) -> bool:
    return bool(_SOME_PART.search(title))


def is_surely_partial(proof: Proof, marks: Marks) -> bool:
    return bool(re.search(_ONE_PART, words(proof.block.title, marks), re.IGNORECASE))


def says_more(title: str, marks: Marks) -> bool:
    """Than "Proof of Theorem 3"."""
    usual = (
        r"(?i:\b(?:proofs?|sketch|of|the|and|theorems?|lemmas?|propositions?|corollary)\b)|\b[A-Z]\b|[\W\d_]"
    )
    return any(marks.within(title, Cite)) or bool(re.sub(usual, "", MARK.sub("", words(title, marks))))


def only_cites(text: str, marks: Marks) -> bool:
    rest = marks.replaced(words(text, marks), lambda mark: " " if isinstance(mark, Cite) else "x")
    return any(marks.within(text, Cite)) and bool(_ONLY_CITES.fullmatch(rest))


def is_conjecture(entry: Entry) -> bool:
    return entry.theorem.name.lower().startswith(("conj", "verm", "cong"))


def attributions(entry: Entry, marks: Marks) -> list[Cite]:
    """In its title, or at either end of its text. One in the middle may be what the theorem is about."""
    title, body = words(entry.block.title, marks), words(entry.block.body, marks)
    lead = re.match(rf"\W*?(?:(?:[Ss]ee|cf|e\.g|[Bb]y|[Ff]rom)\W*?)*{_MARKS}", body[:200])
    tail = re.search(rf"(?:[.,;(]|\b(?:see|cf)\b)\W*?{_MARKS}\W*$", body[-200:])
    ends = ["" if _NOT_ITS_SOURCE.search(title) else title, *(end[0] for end in (lead, tail) if end)]
    return list(dict.fromkeys(cite for text in ends for cite in marks.within(text, Cite)))
