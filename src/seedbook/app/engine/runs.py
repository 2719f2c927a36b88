"""Runs MkDocs as its own commands would."""

import errno
from pathlib import Path

from mkdocs.commands import build, serve
from mkdocs.exceptions import Abort

from seedbook.app.engine.messages import show_log
from seedbook.app.engine.options import PLUGIN, load_config
from seedbook.app.engine.plugin import LOCKED, SeedbookPlugin
from seedbook.base.core.files import sole_writer_of
from seedbook.base.core.problems import SeedbookError, describe
from seedbook.base.core.project import LOCK
from seedbook.site.build.pipeline import BuildResult


def build_site(config_file: Path, *, strict: bool, locked: bool, offline: bool) -> tuple[BuildResult, Path]:
    """Builds the site, and returns its book and its folder."""
    show_log()
    config = load_config(config_file, strict=strict or None, use_directory_urls=False if offline else None)
    if offline:
        config.theme["font"] = False
    # Not told to the plugin itself, which in one of Material's groups is not there yet.
    config[LOCKED] = locked
    config.plugins.on_startup(command="build", dirty=False)
    try:
        with sole_writer_of(config_file.parent / LOCK):
            build.build(config)
    except Abort as abort:
        raise _explained(abort, config_file) from abort
    finally:
        config.plugins.on_shutdown()
    plugin = config.plugins[PLUGIN]
    assert isinstance(plugin, SeedbookPlugin)
    return plugin.made, Path(config.site_dir)


def serve_site(config_file: Path, address: str | None) -> None:
    """Previews the site until it is interrupted."""
    show_log(narrate=True)
    config = load_config(config_file, dev_addr=address)
    try:
        serve.serve(str(config_file), dev_addr=address)
    except Abort as abort:
        raise _explained(abort, config_file) from abort
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EADDRNOTAVAIL):
            raise
        raise SeedbookError(f"{config.dev_addr}: {error.strerror}; choose another with -a HOST:PORT") from error


def _explained(abort: Abort, config_file: Path) -> SeedbookError:
    """A build error has been logged already; only strict mode stops without saying why."""
    return SeedbookError(*([describe(config_file, abort.message)] if "strict" in abort.message else []))
