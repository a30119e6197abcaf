"""Reads `mkdocs.yml` as data. MkDocs would run the Python that it names, and kb must not."""

from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from markupsafe import escape
from mkdocs.config.defaults import MkDocsConfig

from kb.model.problems import KbError
from kb.site import extensions
from kb.store.folders import read_file
from kb.store.yaml.aliases import require_bounded

_RUNS_CODE = ("hooks", "extra_templates", "INHERIT")
_EXTENSIONS = "markdown_extensions"


def look() -> dict[str, Any]:
    """The settings that make stock Material look like kb's site."""
    return dict(yaml.safe_load((files("kb.site") / "look.yml").read_text(encoding="utf-8")))


def read_config(root: Path, output: Path, empty: Path) -> tuple[MkDocsConfig, dict[str, Any], list[str]]:
    """The configuration with no plugin, the options of kb's plugin, and warnings.

    `empty` is a folder to stand in for `site/` when there is none.
    """
    file = root / "mkdocs.yml"
    settings = _settings(file)
    plugins = _by_name(settings.pop("plugins", None), file, "plugins")
    options = plugins.pop("kb", None) or {}
    if not isinstance(options, dict):
        raise KbError(
            f"{place(file, 'plugins', 'kb')}: plugins: kb: expected keys and values, not {options!r}"
        )
    ignored: dict[tuple[str, ...], str] = {
        (key,): f"'{key}'" for key in _RUNS_CODE if settings.pop(key, None)
    }
    ignored |= {("plugins", name): f"the plugin '{name}'" for name in plugins if name != "search"}
    warnings = [
        f"{place(file, *keys)}: {what} could run code, so only `mkdocs build` uses it"
        for keys, what in ignored.items()
    ]
    named = _by_name(settings.get(_EXTENSIONS), file, _EXTENSIONS)
    trusted = {name: named[name] or {} for name in named if extensions.is_trusted(name)}
    settings[_EXTENSIONS] = trusted
    warnings += [
        f"{place(file, _EXTENSIONS, name)}: no Markdown extension '{name}' is installed, "
        f"so only `mkdocs build` tries it{extensions.suggestion(name)}"
        for name in named
        if name not in trusted
    ]

    theme = settings.get("theme") or {}
    settings["theme"] = {"name": "material", **theme} if isinstance(theme, dict) else theme
    pages = root / "site" if (root / "site").is_dir() else empty
    config = MkDocsConfig(config_file_path=str(file))
    config.load_dict({"site_name": str(escape(root.name)), "docs_dir": str(pages)})
    config.load_dict(settings | {"site_dir": str(output), "plugins": [], "strict": False})
    errors, remarks = config.validate()
    if _EXTENSIONS in dict(errors) and (fault := extension_fault(trusted, file)):
        raise KbError(fault)
    if errors:
        raise KbError("; ".join(f"{place(file, key)}: {key}: {error}" for key, error in errors))
    return config, options, warnings + [f"{place(file, key)}: {key}: {remark}" for key, remark in remarks]


def extension_fault(named: dict[str, Any], file: Path | str, text: str = "") -> str:
    """Where and why a Markdown extension, with its options, fails on the text. Empty if none does."""
    for name, options in named.items():
        if fault := extensions.fault_of(name, options, text):
            return f"{place(file, _EXTENSIONS, *fault[0])}: {fault[1]}"
    return ""


def place(file: Path | str, *keys: str) -> str:
    """`mkdocs.yml:LINE`, for as many of these nested keys or list entries as the file has."""
    found = Path(file).name
    with suppress(OSError, ValueError, yaml.YAMLError):
        node = yaml.compose(read_file(Path(file)).decode("utf-8-sig"), yaml.SafeLoader)
        for key in keys:
            name, node = next((pair for pair in _children(node) if pair[0].value == key), (None, None))
            if name:
                found = f"{Path(file).name}:{name.start_mark.line + 1}"
    return found


def _children(node: yaml.Node | None) -> list[tuple[Any, Any]]:
    if isinstance(node, yaml.SequenceNode):
        return [pair for e in node.value for pair in (e.value if e.id == "mapping" else [(e, None)])]
    return list(node.value) if isinstance(node, yaml.MappingNode) else []


def _settings(file: Path) -> dict[str, Any]:
    try:
        text = read_file(file).decode("utf-8-sig") if file.exists() else ""
        settings = yaml.safe_load(require_bounded(text))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = (
            "; only `mkdocs build` reads tags" if isinstance(error, yaml.constructor.ConstructorError) else ""
        )
        raise KbError(f"mkdocs.yml:{line}: {error.problem}{hint}") from None
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise KbError(f"mkdocs.yml: {error}") from None
    if not isinstance(settings, dict | None):
        raise KbError("mkdocs.yml:1: expected keys and values")
    return settings or {}


def _by_name(entries: object, file: Path, key: str) -> dict[str, Any]:
    """MkDocs takes a mapping, or a list of names and mappings."""
    found: dict[str, Any] = {}
    for entry in entries if isinstance(entries, list) else [entries or {}]:
        if not isinstance(entry, str | dict):
            raise KbError(f"{place(file, key)}: {key}: expected a name, not {entry!r}")
        found |= {entry: None} if isinstance(entry, str) else {str(name): entry[name] for name in entry}
    return found
