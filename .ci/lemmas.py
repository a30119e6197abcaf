"""Prints the manual's list of lemmas. `make lemmas` runs it."""

from kb.kernel.table import table

kinds: dict[str, list[str]] = {}
for name, kind in table()["variables"].items():
    kinds.setdefault(kind, []).append(f"`{name}`")

print("""# Lemmas

These are the [kernel's](trust.md) axioms. Each holds for all values of the variables' types that meet its
condition and at which its sides have values. A sum, integral, limit or expectation on the left of `==` is
said to exist. The space of vectors may be one of matrices. A lemma that mentions `I`, `z` or `w` is
[read as complex](inline-checks.md#real-or-complex). Each topic names the classical results that it draws
on. `make lemmas` writes this page from `kb/kernel/lemmas.toml`.

| variables | type |
|---|---|""")
for kind, names in kinds.items():
    print(f"| {', '.join(names)} | {kind} |")
for topic in table()["topics"]:
    print(f"\n## {topic['title']}\n\n{topic['source']}.\n\n| name | holds | if |\n|---|---|---|")
    for name, entry in topic["lemmas"].items():
        print(f"| {name} | `{entry['holds']}` | {'`' + entry['if'] + '`' if 'if' in entry else ''} |")
