"""What MkDocs builds: the theme's files, the navigation, the hand-written pages and the manual."""

import logging
import os
import re
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import extract_tb
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from mkdocs.commands.build import build
from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, MkDocsException, PluginError
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.theme import Theme
from mkdocs.utils import nest_paths

from kb.model.problems import KbError
from kb.notation.html import plain
from kb.project import Project
from kb.site import hosts
from kb.site.config import extension_fault, look, place, read_config
from kb.site.content import sections
from kb.site.frame import Frame, add_skip_link
from kb.site.search import Excerpt
from kb.site.typesetter import Typesetter
from kb.store.folders import is_shown, walk

LOG = logging.getLogger("mkdocs.plugins.kb")
_WRAPPER = '<div id="kb-page" class="kb-written"><div id="kb-actions"></div>{}</div>'
_MOST_PATHS = 20


class Options(base.Config):  # type: ignore[no-untyped-call]
    manual = config_options.Optional(config_options.Dir(exists=True))
    """A folder of Markdown to publish under `manual/`."""


class Scaffold(BasePlugin[Options]):  # type: ignore[no-untyped-call]
    """Set `project` before the build, and take `frame` after it."""

    project: Project
    frame: Frame
    _converting: tuple[str, MkDocsConfig] | None = None

    def on_config(self, config: MkDocsConfig) -> None:
        if config.theme.name != "material":
            raise PluginError(f"{place(config.config_file_path, 'theme')}: kb's pages need `theme: material`")
        _require_an_end(Path(config.docs_dir))
        settings, stock = look(), Theme("material")
        for key, value in settings["theme"].items():
            if config.theme.get(key) == stock.get(key):
                config.theme[key] = value
        # kb's pages hide the sidebar, so without its tabs they would have no navigation.
        config.theme["features"] = list(dict.fromkeys([*settings["theme"]["features"], *_features(config)]))
        if not config.site_url:
            # Its links are absolute, and would be wrong under a prefix.
            config.theme.static_templates.discard("404.html")
        config.use_directory_urls = True
        config.extra_css[:0] = settings["extra_css"]
        for script in settings["extra_javascript"]:
            config.extra_javascript.append(module := config_options.ExtraScriptValue(script["path"]))
            module.type = script["type"]
        extensions = [*config.markdown_extensions, *settings["markdown_extensions"], "pymdownx.arithmatex"]
        config.markdown_extensions = list(dict.fromkeys(extensions))
        config.mdx_configs["pymdownx.arithmatex"] = {"generic": True}
        self._entries: list[Excerpt] = []
        self._notices = list(hosts.called_by_settings(config))
        self._typesetter = Typesetter(self.project.report.conventions(""))
        self._converting = None

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        if introduction := files.get_file_from_path("index.md"):
            files.remove(introduction)
        written, ours = files.documentation_pages(), sections(self.project)
        for file in written:
            if (url := file.url.removeprefix("./")) in ours or url[:-1] in self.project.report.groups:
                raise PluginError(f"site/{file.src_uri}: kb makes the page /{url} itself; rename this file")
        navigation: list[Any] = [{title: f"{url}index.md"} for url, title in ours.items()]
        for url in ours:
            files.append(File.generated(config, f"{url}index.md", content=""))
        theirs = config.nav or nest_paths(file.src_uri for file in written)  # type: ignore[no-untyped-call]
        navigation += [entry for entry in theirs if not _is_home(entry)]
        if manual := self._add_manual(files, config):
            navigation.append({"Manual": manual})
        config.nav = navigation

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        self._navigation = nav
        self._typesetter.navigation(nav.items)

    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        self._converting = (markdown, config)

    def on_page_content(self, content: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        self._converting = None
        content = self._typesetter.page(page, content)
        if content:
            self._entries.append(Excerpt(page.url, "", plain(str(page.title)), plain(content)))
            source = os.path.relpath(page.file.abs_src_path or page.file.src_uri, self.project.root)
            self._notices += hosts.called_by_page(Path(source).as_posix(), content, config)
        if page.is_top_level and "toc.integrate" not in config.theme["features"]:
            page.meta.setdefault("hide", ["navigation"])
        add_skip_link(page)
        return _WRAPPER.format(content)

    def on_build_error(self, *, error: Exception) -> None:
        """The theme and the extensions take their settings unchecked, and fail on the page that needs one."""
        # Jinja puts each template in the traceback under its own name.
        in_theme = any(step.filename.endswith(".html") for step in extract_tb(error.__traceback__))
        if isinstance(error, MkDocsException) or not (in_theme or self._converting):
            return
        fault = f"mkdocs.yml: a setting or an override of the theme is at fault: {error}"
        if self._converting:
            text, config = self._converting
            named = {name: config.mdx_configs.get(name, {}) for name in config.markdown_extensions}
            fault = extension_fault(named, config.config_file_path, text) or (
                f"mkdocs.yml: the Markdown extensions fail together: {error}"
            )
        LOG.error(fault)
        raise Abort("The site was not built.")

    def on_env(self, env: jinja2.Environment, /, *, config: MkDocsConfig, files: Files) -> jinja2.Environment:
        # A project's theme overrides are templates, which could otherwise reach all of Python.
        loader = hosts.WithoutRepositoryFacts(env.loader)
        sandbox = SandboxedEnvironment(loader=loader, extensions=list(env.extensions), auto_reload=False)
        sandbox.filters |= env.filters
        sandbox.globals |= env.globals
        self.frame = Frame(config, sandbox, files, self._navigation, self._entries, self._notices)
        return sandbox

    def _add_manual(self, files: Files, config: MkDocsConfig) -> list[str]:
        """Its pages, in the order in which its index links to them."""
        if not self.config.manual:
            return []
        folder = Path(self.config.manual)
        names = sorted(
            file.relative_to(folder).as_posix() for file in folder.rglob("[!.]*") if file.is_file()
        )
        for name in names:
            files.append(File.generated(config, f"manual/{name}", abs_src_path=str(folder / name)))
        index = (folder / "index.md").read_text("utf-8-sig", "replace") if "index.md" in names else ""
        ordered = dict.fromkeys(["index.md", *re.findall(r"\]\(([^)#]+)", index), *names])
        return [f"manual/{name}" for name in ordered if name in names and name.endswith(".md")]


def _features(config: MkDocsConfig) -> list[str]:
    features = config.theme["features"] or []
    if not isinstance(features, list | dict | str):
        where = place(config.config_file_path, "theme", "features")
        raise PluginError(f"{where}: theme: features: expected a list of names, not {features!r}")
    return features.replace(",", " ").split() if isinstance(features, str) else list(map(str, features))


def _require_an_end(pages: Path) -> None:
    """MkDocs follows every link in this folder, and reads whatever it finds there."""

    def refuse(path: Path, fault: str = "links lead round to this folder again and again") -> None:
        raise PluginError(f"{path.relative_to(pages.parent).as_posix()}: {fault}; remove it")

    for folder, names in walk(pages, most=_MOST_PATHS, on_loop=refuse):
        for name in filter(is_shown, names):
            if not (folder / name).is_file():
                refuse(folder / name, "this is not an ordinary file, or a link to one")


def _is_home(entry: object) -> bool:
    return entry == "index.md" or (isinstance(entry, dict) and "index.md" in entry.values())


def scaffold(project: Project, output: Path) -> tuple[Frame, list[str]]:
    """Run MkDocs into `output`, without running any of the project's code. Also returns its warnings."""
    plugin, log, heard = Scaffold(), logging.getLogger("mkdocs"), BufferingHandler(capacity=10_000)
    plugin.project = project
    heard.setLevel(logging.WARNING)
    log.addHandler(heard)
    try:
        with TemporaryDirectory(prefix="kb-empty-") as empty:
            config, options, warnings = read_config(project.root, output, Path(empty))
            errors, remarks = plugin.load_config(options, config.config_file_path)
            for key, fault in errors + remarks:
                where = place(config.config_file_path, "plugins", "kb", key)
                raise KbError(f"{where}: plugins: kb: {key}: {fault}")
            config.plugins["kb"] = plugin
            build(config)
    except (MkDocsException, jinja2.TemplateError, UnicodeError) as error:
        causes = [record.getMessage() for record in heard.buffer if record.levelno >= logging.ERROR]
        raise KbError("; ".join(causes) or f"the site's theme or settings are at fault: {error}") from None
    finally:
        log.removeHandler(heard)
    return plugin.frame, warnings + [record.getMessage() for record in heard.buffer]
