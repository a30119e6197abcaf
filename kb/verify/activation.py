"""The pytest entry point. It loads in every pytest run on the machine, so it only looks and leaves."""

from pathlib import Path

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    if root := _project_under_test(early_config):
        from kb.runner.pytest_plugin import attend

        attend(early_config, root)


def _project_under_test(config: pytest.Config) -> Path | None:
    """The project whose `checks/` this run may collect."""
    here = config.invocation_params.dir.resolve()
    options = config.known_args_namespace
    if "kb" in options.plugins and (here / "records").is_dir():
        return here
    targets = options.file_or_dir or (config.getini("testpaths") if here == config.rootpath else []) or ["."]
    for target in targets:
        path: Path = (here / target.partition("::")[0]).resolve()
        if (path / "records").is_dir() and (path / "checks").is_dir():
            return path
        for folder in (path, *path.parents):
            if folder.name == "checks" and (folder.parent / "records").is_dir():
                return folder.parent
    return None
