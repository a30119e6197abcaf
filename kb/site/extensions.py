"""Says what is wrong with a Markdown extension in `mkdocs.yml`, where MkDocs would give a traceback."""

from importlib.metadata import entry_points
from pkgutil import iter_modules
from typing import Any

import pymdownx
from markdown import Markdown

from kb.model.problems import nearest

_PACKAGES = ("pymdownx.", "markdown.extensions.")


def is_trusted(name: str) -> bool:
    """Any other name could be a module of the project."""
    return name in _registered() or name.startswith(_PACKAGES)


def suggestion(name: str) -> str:
    """An ending for a message about an unknown name."""
    known = _registered() + [module.name for module in iter_modules(pymdownx.__path__, _PACKAGES[0])]
    # Their shared prefix alone makes any two of pymdownx's names look alike.
    return nearest(name.removeprefix(_PACKAGES[1]), known, least=87)


def fault_of(name: str, options: Any, text: str = "") -> tuple[tuple[str, ...], str] | None:
    """If the extension cannot convert the text: the keys that lead to the fault, and its cause."""
    if not isinstance(options, dict):
        return (name,), f"the options of the extension '{name}' must be keys and values, not {options!r}"
    if (error := _failure(name, options, text)) is None:
        return None
    if bare := _failure(name, {}, text):
        if isinstance(bare, ImportError | AttributeError) and name not in _registered():
            return (name,), f"there is no Markdown extension '{name}'{suggestion(name)}"
        return (name,), f"the extension '{name}' failed: {bare}"
    for option, value in options.items():
        if alone := _failure(name, {option: value}, text):
            if isinstance(alone, KeyError) and alone.args == (option,):
                return (name, option), f"the extension '{name}' has no option '{option}'"
            return (name, option), f"the extension '{name}' cannot use `{option}: {value}`: {alone}"
    return (name,), f"the extension '{name}' cannot use these options: {error}"


def _failure(name: str, options: dict[str, Any], text: str) -> Exception | None:
    try:
        Markdown(extensions=[name], extension_configs={name: options}).convert(text)
    except Exception as error:  # An extension may raise anything.
        return error
    return None


def _registered() -> list[str]:
    return sorted(entry_points(group="markdown.extensions").names)
