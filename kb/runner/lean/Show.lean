/-
Writes declarations in the project's own notation, as a list in JSON.

Notation is the project's code, so this runs apart from `Judge.lean`, and decides nothing.
-/
import Lean
open Lean

structure Request where
  names : Array (Array Json)
  imports : Array (Array Json)
  answer : String
  deriving FromJson

def nameOf (parts : Array Json) : Name :=
  parts.foldl (init := .anonymous) fun
    | name, .str part => .str name part
    | name, part => .num name (part.getNat?.toOption.getD 0)

/-- These read as the definition was written, which its compiled recursion does not. -/
def equations (name : Name) : MetaM (Array Name) :=
  try return (← Meta.getEqnsFor? name).getD #[] catch _ => return #[]

def written (name : Name) : MetaM String := do
  let info ← getConstInfo name
  let signature := (← PrettyPrinter.ppSignature name).fmt
  let text ← match info with
    | .thmInfo _ => pure f!"theorem {signature}"
    | .axiomInfo _ => pure f!"axiom {signature}"
    | .defnInfo _ =>
      (← equations name).foldlM (init := f!"def {signature}") fun text equation => do
        Meta.forallTelescope (← getConstInfo equation).type fun _ body =>
          return f!"{text}\n  {Format.nest 4 (← Meta.ppExpr body)}"
    | .inductInfo { ctors, .. } =>
      ctors.foldlM (init := f!"inductive {signature}") fun text ctor =>
        return f!"{text}\n  | {(← PrettyPrinter.ppSignature ctor).fmt}"
    | _ => pure signature
  return text.pretty 80

unsafe def main (arguments : List String) : IO Unit := do
  let request : Request ← IO.ofExcept (Json.parse (← IO.FS.readFile arguments.head!) >>= fromJson?)
  enableInitializersExecution
  let env ← importModules (request.imports.map ({ module := nameOf · })) {} (loadExts := true)
  let texts ← request.names.mapM fun parts => do
    try return (← (written (nameOf parts)).run'.toIO { fileName := "", fileMap := default } { env }).1
    catch _ => return ""
  IO.FS.writeFile request.answer (toJson texts).compress
