/-
Says what each name in a request rests on, and has the kernel check it again. Prints one line of JSON.

The project's modules are read as data and never imported, so none of their commands, macros or
initializers can run here. Names arrive as lists of strings, and are never parsed.
-/
import Lean
open Lean

structure Request where
  names : Array (Array String)
  /-- The project's modules that Lake has just built, each with its `.olean`. -/
  modules : Array (Array String × String)
  /-- Where the toolchain and the pinned packages are. -/
  libraries : Array String
  deriving FromJson

abbrev Constants := Std.HashMap Name ConstantInfo
abbrev Names := Std.HashSet Name

def nameOf (parts : Array String) : Name := parts.foldl .str .anonymous

def partsOf (name : Name) : Json :=
  toJson <| name.components.map fun | .num _ n => toJson n | part => toJson part.getString!

def shown (name : Name) : String := toString ((privateToUserName? name).getD name)

def reach (start : Array Name) (next : Name → Array Name) : Names := Id.run do
  let mut seen : Names := {}
  let mut waiting := start
  while !waiting.isEmpty do
    let name := waiting.back!
    waiting := waiting.pop
    unless seen.contains name do
      seen := seen.insert name
      waiting := waiting ++ next name
  return seen

/-- The last part of a `module` has the proofs. -/
def readWhole (file : String) : IO ModuleData := do
  let files : Array System.FilePath := #[file, file ++ ".server", file ++ ".private"]
  let some (data, _) := (← readModuleDataParts (← files.filterM (·.pathExists))).back?
    | throw (.userError s!"{file} cannot be read")
  return data

def companions : ConstantInfo → Array Name
  | .inductInfo info => (info.all ++ info.ctors).toArray
  | _ => #[]

def used (info : ConstantInfo) : Array Name :=
  let value := (info.value? (allowOpaque := true)).map (·.getUsedConstants)
  info.type.getUsedConstants ++ value.getD #[] ++ companions info

/-! What a statement says, as a hash of its term and of the project's definitions beneath it. -/

abbrev Hashing := StateM (Std.HashMap Expr UInt64 × Array Name)

def levelled (info : ConstantInfo) (e : Expr) : Expr :=
  e.instantiateLevelParams info.levelParams ((List.range info.levelParams.length).map (.param <| .num `u ·))

/-- Proofs, and the names of bound variables and of Lean's own helpers, do not count. -/
partial def hashOf (own : Constants) (env : Kernel.Environment) (e : Expr) : Hashing UInt64 := do
  if let some known := (← get).1[e]? then return known
  let go := hashOf own env
  if let .mdata _ inner := e then return ← go inner
  let text ← if (e.getAppFn.constName?.bind env.find?) matches some (.thmInfo _) then pure "proof" else
    match e with
    | .const name levels =>
      if let (some info@(.defnInfo helper), true) := (own[name]?, name.isInternalDetail) then
        pure s!"helper {← go (levelled info info.type)} {← go (levelled info helper.value)} {levels}"
      else
        if own.contains name then modify fun (known, names) => (known, names.push name)
        pure s!"const {name} {levels}"
    | .app f a => pure s!"app {← go f} {← go a}"
    | .lam _ type body _ => pure s!"fun {← go type} {← go body}"
    | .forallE _ type body _ => pure s!"all {← go type} {← go body}"
    | .letE _ type value body _ => pure s!"let {← go type} {← go value} {← go body}"
    | .proj _ field value => pure s!"field {field} {← go value}"
    | leaf => pure s!"{leaf.ctorName} {leaf}"
  modify fun (known, names) => (known.insert e (hash text), names)
  return hash text

def meaning (own : Constants) (env : Kernel.Environment) (info : ConstantInfo) (isProof : Bool) : String :=
  let said (info : ConstantInfo) (isProof : Bool) : List UInt64 × Array Name :=
    let value := if isProof then none else info.value? (allowOpaque := true)
    let terms := (info.type :: value.toList).map (levelled info)
    let (hashes, _, names) := (terms.mapM (hashOf own env)).run ({}, (companions info).filter own.contains)
    (hashes, names)
  let (hashes, names) := said info isProof
  let beneath := (reach names fun name => (said own[name]! false).2).toArray
  let lines := beneath.map fun name => s!"{name} {(said own[name]! false).1}"
  toString (hash s!"{hashes} {lines.qsort (· < ·)}")

/-! The verdicts. -/

/-- For each constant, the axioms beneath it and what else must be reported. One walk serves all names. -/
def marksBeneath (find : Name → Option ConstantInfo) (roots : Array Name) :
    Std.HashMap Name (Array (String × Name)) := Id.run do
  let mut users : Std.HashMap Name (Array Name) := {}
  let mut marks := #[]
  for name in reach roots fun name => ((find name).map used).getD #[] do
    let some info := find name | continue
    if info matches .axiomInfo _ then marks := marks.push ("axioms", name)
    if info.isUnsafe || info.isPartial then marks := marks.push ("unsafe", name)
    let premises := used info
    if premises.contains ``sorryAx then marks := marks.push ("sorries", name)
    for premise in premises do
      users := users.alter premise fun others => some ((others.getD #[]).push name)
  let mut found := {}
  for mark in marks do
    let above := reach #[mark.2] (users.getD · #[])
    for root in roots.filter above.contains do
      found := found.insert root ((found.getD root #[]).push mark)
  return found

def judge (own : Constants) (base : Environment) (roots : Array Name) : IO (Std.HashMap Name Json) := do
  let find name := own[name]? <|> base.toKernelEnv.find? name
  let marks := marksBeneath find roots
  let mut env := base
  let mut checked : Names := {}
  let mut verdicts := {}
  for root in roots do
    let some info := find root | continue
    let marked kind := (marks.getD root #[]).filterMap fun mark => if mark.1 == kind then mark.2 else none
    let axioms := marked "axioms"
    let (standard, others) := axioms.partition [``propext, ``Classical.choice, ``Quot.sound].contains
    let mut verdict := [
      ("name", partsOf root), ("term", toJson (toString info.type)),
      ("isAxiom", toJson (info matches .axiomInfo _)),
      ("standard", toJson (standard.map toString)), ("axioms", toJson (others.map toString)),
      ("sorries", toJson ((marked "sorries").map shown)), ("unsafe", toJson ((marked "unsafe").map shown))]
    if others.isEmpty && (marked "unsafe").isEmpty then
      let isNew name := own.contains name && !checked.contains name
      let new := (reach #[root] fun name => if isNew name then used own[name]! else #[]).toArray.filter isNew
      try
        env ← env.replay (new.foldl (fun all name => all.insert name own[name]!) {})
        checked := checked.insertMany new
        -- The kernel takes a theorem only if its type is a proposition.
        let isProof := env.toKernelEnv.addDeclCore 0 0 (cancelTk? := none) <| .thmDecl {
          name := .num `kb 0, levelParams := info.levelParams, type := info.type
          value := .const root (info.levelParams.map .param) }
        let said := meaning own env.toKernelEnv info isProof.toBool
        verdict := ("isProof", toJson isProof.toBool) :: ("meaning", toJson said) :: verdict
      catch error => verdict := ("refusal", toJson (toString error)) :: verdict
    verdicts := verdicts.insert root (Json.mkObj verdict)
  return verdicts

/-! Finding the names. -/

abbrev Modules := Std.HashMap Name ModuleData

def importsOf (modules : Modules) (module : Name) : Array Name :=
  ((modules[module]?).map (·.imports.map (·.module))).getD #[]

/-- The modules that import a leftover `.olean`, which Lake does not keep up to date, each with its name. -/
def leftovers (modules : Modules) : IO (Std.HashMap Name Name) := do
  let mut found := {}
  for name in reach modules.keysArray (importsOf modules) do
    if modules.contains name || (← (← searchPathRef.get).findModuleWithExt "olean" name).isSome then continue
    for module in modules.keys do
      if (reach #[module] (importsOf modules)).contains name then found := found.insert module name
  return found

/-- Each module that declares a wanted name, with the name as it is there. A private one is a last resort. -/
def homesOf (modules : Modules) (wanted : Array Name) : Array (Array (Name × Name)) := Id.run do
  let mut found : Std.HashMap Name (Array (Name × Name)) := .ofList (wanted.toList.map (·, #[]))
  for (module, data) in modules do
    for info in data.constants do
      found := found.modify ((privateToUserName? info.name).getD info.name) (·.push (module, info.name))
  return wanted.map fun name =>
    let exact := found[name]!.filter (·.2 == name)
    if exact.isEmpty then found[name]! else exact

/-- The constants of these modules, the libraries under them, and the modules that reuse a name. -/
def gather (modules : Modules) (tops : Array Name) (everyLibrary : Bool) :
    IO (Constants × Environment × Names) := do
  let beneath := (reach tops (importsOf modules)).toArray.qsort Name.lt
  let libraries := if everyLibrary then (reach modules.keysArray (importsOf modules)).toArray else beneath
  let base ← importModules ((#[`Init] ++ libraries.filter (!modules.contains ·)).map ({ module := · })) {}
  let mut own : Constants := {}
  let mut clashing : Names := {}
  for module in beneath do
    let some data := modules[module]? | continue
    for info in data.constants do
      match own[info.name]? <|> base.toKernelEnv.find? info.name, info with
      -- The first keeps its name, so no module can put its own `propext` in the place of Lean's.
      | none, _ => own := own.insert info.name info
      | some (.thmInfo other), .thmInfo this => if other != this then clashing := clashing.insert module
      | _, _ => clashing := clashing.insert module
  return (own, base, clashing)

def answer (request : Request) : IO Json := do
  searchPathRef.set (request.libraries.toList.map (⟨·⟩))
  let mut all : Modules := {}
  for (parts, file) in request.modules do
    all := all.insert (nameOf parts) (← readWhole file)
  let outdated ← leftovers all
  let modules := all.filter fun module _ => !outdated.contains module
  let wanted := request.names.map nameOf
  let homes := homesOf modules wanted
  -- A name with no home may be a library's.
  let places := (homes.zip wanted).map fun | (#[home], _) => home | (_, name) => (.anonymous, name)
  let tops := (places.map (·.1)).toList.eraseDups.toArray
  -- Names whose modules cannot be loaded together are numbered, to be asked for in groups.
  let apart (group : Name → Nat) := Json.mkObj [("apart", toJson (places.map (group ·.1)))]
  let (own, base, clashing) ← try gather modules (tops.filter modules.contains) (tops.contains .anonymous)
    catch error => if tops.size > 1 then return apart tops.idxOf else throw error
  if !clashing.isEmpty && tops.size > 1 then
    let clashes top := (reach #[top] (importsOf modules)).toArray.any clashing.contains
    return apart (if tops.all clashes then tops.idxOf else (clashes · |>.toNat))
  let verdicts ← judge own base (places.map (·.2)).toList.eraseDups.toArray
  let found : Array Json := (homes.zip places).map fun (home, _, name) =>
    if home.size > 1 then Json.mkObj [("homes", toJson (home.map fun (module, _) => s!"{module}"))]
    else verdicts.getD name Json.null
  let known := if found.any (·.isNull) then modules.valuesArray.flatMap (·.constNames) else #[]
  return Json.mkObj [
    ("version", toJson versionString), ("verdicts", toJson found),
    ("imports", toJson ((tops.filter modules.contains ++ base.header.imports.map (·.module)).map partsOf)),
    ("known", toJson ((known.filter (!·.isInternalDetail)).map toString)),
    ("leftovers", toJson (outdated.toArray.map fun (module, name) => (partsOf module, toString name)))]

def main (arguments : List String) : IO Unit := do
  let request ← IO.ofExcept (Json.parse (← IO.FS.readFile arguments.head!) >>= fromJson?)
  IO.println (← answer request).compress
