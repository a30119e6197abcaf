"""From what Lean answered to a result, with its message."""

import re
from typing import Any

from kb.model.digests import digest
from kb.model.lean import Declaration, name_parts
from kb.model.problems import nearest
from kb.model.results import Result, blank
from kb.reasoning.statements import some_of
from kb.runner.lean.build import Build, dotted
from kb.runner.lean.programs import excerpt
from kb.runner.lean.questions import Answer

_NATIVE = re.compile(r"\._native\.|^Lean\.(ofReduceBool|ofReduceNat|trustCompiler)$")
_LONGEST = 10_000


def result_of(answer: Answer, build: Build) -> Result:
    name, verdict = answer.name, answer.verdict
    if verdict is None:
        return blank("broken", _missing(answer, build))
    if homes := verdict.get("homes"):
        return blank("broken", f"{name} is declared more than once, in {some_of(sorted(homes))}")
    fault = _fault(name, verdict)
    result = blank("broken", fault) if fault else blank("passed", _passed(verdict)) | {"method": "lean"}
    result["declaration"] = Declaration(
        statement=_cut(answer.statement),
        term=_cut(verdict["term"]),
        is_proof=verdict.get("isProof", False),
        meaning="" if fault else digest(verdict["meaning"]),
    )
    result["versions"] = {"Lean": answer.version}
    return result


def _fault(name: str, verdict: dict[str, Any]) -> str:
    if verdict["isAxiom"]:
        return f"{name} is an axiom, and so is assumed and not proved"
    axioms = sorted(axiom for axiom in verdict["axioms"] if axiom != "sorryAx")
    native = list(filter(_NATIVE.search, axioms))
    grounds = [f"the axiom {axiom}" for axiom in axioms if axiom not in native]
    if native:
        grounds.insert(0, f"compiled code, as with native_decide ({some_of(native)})")
    if verdict["unsafe"]:
        grounds.insert(0, f"unsafe code ({some_of(sorted(verdict['unsafe']))})")
    if "sorryAx" in verdict["axioms"]:
        grounds.insert(0, f"sorry (in {some_of(sorted(verdict['sorries']))})")
    if grounds:
        return f"{name} rests on {some_of(grounds, 12)}"
    if "refusal" in verdict:
        return f"Lean's kernel refuses {name}, although it builds:\n{excerpt(verdict['refusal'])}"
    return ""


def _passed(verdict: dict[str, Any]) -> str:
    axioms = ", ".join(sorted(verdict["standard"]))
    what = "proof" if verdict["isProof"] else "definition"
    return f"Lean's kernel accepted the {what}, with no axiom{f' beyond {axioms}' if axioms else ''}."


def _missing(answer: Answer, build: Build) -> str:
    if cause := build.why_missing(answer.name):
        return f"{answer.name} cannot be checked, as {cause}"
    # The likeliest slip is a namespace left out.
    last = name_parts(answer.name)[-1:]
    namesakes = [name for name in answer.known if name_parts(name)[-1:] == last]
    hint = f"; did you mean '{min(namesakes, key=len)}'?" if namesakes else nearest(answer.name, answer.known)
    unread = some_of(sorted(map(dotted, build.faults)))
    return f"missing: there is no declaration {answer.name} in a `lean_lib`{hint}" + (
        f"\nThese modules do not build, and were not searched: {unread}" if unread else ""
    )


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]} …"
