"""Reads `mkdocs.yml` as data. MkDocs would run the Python that it names, and kb must not."""

from importlib.metadata import entry_points
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from markupsafe import escape
from mkdocs.config.defaults import MkDocsConfig

from kb.model.problems import KbError
from kb.store.folders import read_file
from kb.store.yaml.aliases import require_bounded

_RUNS_CODE = ("hooks", "extra_templates", "INHERIT")


def look() -> dict[str, Any]:
    """The settings that make stock Material look like kb's site."""
    return dict(yaml.safe_load((files("kb.site") / "look.yml").read_text(encoding="utf-8")))


def read_config(root: Path, output: Path, empty: Path) -> tuple[MkDocsConfig, dict[str, Any], list[str]]:
    """The configuration with no plugin, the options of kb's plugin, and warnings.

    `empty` is a folder to stand in for `site/` when there is none.
    """
    settings = _settings(root / "mkdocs.yml")
    plugins = _by_name(settings.pop("plugins", None), "plugins")
    options = plugins.pop("kb", None) or {}
    if not isinstance(options, dict):
        raise KbError(f"mkdocs.yml: plugins: kb: expected keys and values, not {options!r}")
    extensions = _by_name(settings.get("markdown_extensions"), "markdown_extensions")
    unknown = [name for name in extensions if not _is_installed(name)]
    settings["markdown_extensions"] = [{n: extensions[n] or {}} for n in extensions if n not in unknown]
    ignored = [f"'{key}'" for key in _RUNS_CODE if settings.pop(key, None)]
    ignored += [f"the plugin '{name}'" for name in plugins if name != "search"]
    ignored += [f"the extension '{name}'" for name in unknown]
    warnings = [f"mkdocs.yml: {what} could run code, so only `mkdocs build` uses it" for what in ignored]

    theme = settings.get("theme") or {}
    settings["theme"] = {"name": "material", **theme} if isinstance(theme, dict) else theme
    pages = root / "site" if (root / "site").is_dir() else empty
    config = MkDocsConfig(config_file_path=str(root / "mkdocs.yml"))
    config.load_dict({"site_name": str(escape(root.name)), "docs_dir": str(pages)})
    config.load_dict(settings | {"site_dir": str(output), "plugins": [], "strict": False})
    errors, remarks = config.validate()
    if errors:
        raise KbError("; ".join(f"mkdocs.yml: {key}: {error}" for key, error in errors))
    return config, options, warnings + [f"mkdocs.yml: {key}: {remark}" for key, remark in remarks]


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


def _by_name(entries: object, key: str) -> dict[str, Any]:
    """MkDocs takes a mapping, or a list of names and mappings."""
    found: dict[str, Any] = {}
    for entry in entries if isinstance(entries, list) else [entries or {}]:
        if not isinstance(entry, str | dict):
            raise KbError(f"mkdocs.yml: {key}: expected a name, not {entry!r}")
        found |= {entry: None} if isinstance(entry, str) else {str(name): entry[name] for name in entry}
    return found


def _is_installed(extension: str) -> bool:
    registered = entry_points(group="markdown.extensions").names
    return extension in registered or extension.startswith(("pymdownx.", "markdown.extensions."))
