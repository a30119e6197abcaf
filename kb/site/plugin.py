"""Makes `mkdocs build` and `mkdocs serve` give the site that `kb build` gives."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer

from kb.model.problems import KbError
from kb.project import load
from kb.site.build import refuse_errors
from kb.site.publishing import Publisher
from kb.site.scaffold import LOG, Scaffold


class KbPlugin(Scaffold):  # type: ignore[no-untyped-call]
    def on_config(self, config: MkDocsConfig) -> None:
        """Runs before MkDocs empties its output folder, so a refusal here leaves the last site in place."""
        try:
            self.project = load(Path(config.config_file_path).parent)
            refuse_errors(self.project)
        except KbError as error:
            raise PluginError("\n".join(map(str, [*error.problems, error]))) from None
        if Path(config.site_dir).resolve() == self.project.root / "site":
            raise PluginError("mkdocs.yml: site/ is for hand-written pages; set `site_dir: build/site`")
        super().on_config(config)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        for notice in self.frame.notices:
            # A warning would stop a strict build.
            LOG.info(notice)
        Publisher(self.project, self.frame, Path(config.site_dir)).publish()

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: object) -> None:
        inputs = [self.project.root / name for name in ("records", "checks", "kb.lock", "build/results.json")]
        for path in [*inputs, *map(Path, filter(None, [self.config.manual]))]:
            if path.exists():
                server.watch(str(path))
