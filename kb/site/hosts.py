"""Keeps pages from calling another host, and says so where the project has asked that they do."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import jinja2
from mkdocs.config.defaults import MkDocsConfig

from kb.site.config import place

_OUTSIDE = r"(?:https?:)?//([^/\s\"'?#]+)"
_EMBEDDED = re.compile(rf"<(?:\w+\b[^<>]*\ssrc|link\b[^<>]*\shref)=[\"']?{_OUTSIDE}", re.IGNORECASE)
_DIAGRAM = '<pre class="mermaid"'


class WithoutRepositoryFacts(jinja2.BaseLoader):
    """Material asks GitHub or GitLab for the stars of `repo_url`. Unmarked, its link is only a link."""

    def __init__(self, loader: Any) -> None:
        self.loader = loader

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str | None, Callable[[], bool] | None]:
        source, file, is_current = self.loader.get_source(environment, template)
        return source.replace(' data-md-component="source"', ""), file, is_current


def called_by_settings(config: MkDocsConfig) -> Iterator[str]:
    """A notice for each setting that makes every page call another host."""
    alternates = [entry.get("link") for entry in _listed(config.extra.get("alternate"), dict)]
    urls = {
        ("theme", "logo"): [config.theme.get("logo")],
        ("theme", "favicon"): [config.theme.get("favicon")],
        ("extra_css",): config.extra_css,
        ("extra_javascript",): config.extra_javascript,
        ("extra", "polyfills"): _listed(config.extra.get("polyfills"), str),
        ("extra", "alternate"): alternates,
    }
    hosts = {keys: [m[1] for url in urls[keys] if (m := re.match(_OUTSIDE, str(url)))] for keys in urls}
    if config.theme.get("font") is not False:
        hosts["theme", "font"] = ["fonts.googleapis.com", "fonts.gstatic.com"]
    if isinstance(analytics := config.extra.get("analytics"), dict) and analytics.get("provider") == "google":
        hosts["extra", "analytics"] = ["www.googletagmanager.com"]
    for keys, called in hosts.items():
        if others := _others(called, config):
            yield f"{place(config.config_file_path, *keys)}: {'.'.join(keys)} makes every page call {others}"


def called_by_page(name: str, content: str, config: MkDocsConfig) -> Iterator[str]:
    if others := _others(_EMBEDDED.findall(content) + ["unpkg.com"] * (_DIAGRAM in content), config):
        yield f"{name}: an image, script or diagram makes this page call {others}"


def _others(hosts: list[str], config: MkDocsConfig) -> str:
    own = re.findall(_OUTSIDE, config.site_url or "")[:1]
    return " and ".join(host for host in dict.fromkeys(hosts) if host not in own)


def _listed(value: object, kind: type) -> list[Any]:
    return [entry for entry in value if isinstance(entry, kind)] if isinstance(value, list) else []
