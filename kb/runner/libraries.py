"""From the modules that a check imported to the distributions that it used."""

from collections import defaultdict
from functools import cache
from importlib.metadata import packages_distributions

from kb.reasoning.flow import reachable
from kb.store.inputs import installed

ALWAYS_LISTED = ("python", "proof-kb", "sympy", "mpmath", "numpy", "scipy", "z3-solver", "python-flint")
FOR_FORMULAS = ("sympy", "mpmath")
FOR_RELATIONS = (*FOR_FORMULAS, "z3-solver", "python-flint")

imports: defaultdict[str, set[str]] = defaultdict(set)
"""Among libraries, by top-level module. It outlives a job, as the libraries do."""

version = cache(installed)
_providers = cache(packages_distributions)


def behind(modules: set[str]) -> set[str]:
    """The distributions of these top-level modules, and of all that they have imported."""
    reached = reachable(modules, imports.get)
    return {name for module in reached for name in _distributions(module) if version(name)}


def _distributions(module: str) -> list[str]:
    """Most have their module's name, and asking every distribution is slow."""
    return [module] if version(module) else _providers().get(module, [])
