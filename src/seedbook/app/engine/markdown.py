"""A site's own Markdown, for commands that build no site."""

from functools import cache
from pathlib import Path

from markdown import Markdown
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.utils.meta import get_data

from seedbook.app.engine.extension import EXTENSION
from seedbook.app.engine.options import read_config
from seedbook.base.core.problems import SeedbookError
from seedbook.history.citations.reader import Renderer


def site_renderer(config_file: Path) -> Renderer:
    """Renders a page's source as the site would. Its extensions are loaded only when that is first asked for."""
    config = cache(lambda: read_config(config_file, with_markdown=True))
    return lambda source: page_html(without_metadata(source)[0], config())


def without_metadata(source: str) -> tuple[str, dict[str, object]]:
    """A page's Markdown and its metadata. Left alone, MkDocs would take a URL on the first line for a setting."""
    source = source.removeprefix("\ufeff").replace("\r\n", "\n")
    return (source, {}) if source.startswith(("http://", "https://")) else get_data(source)


def page_html(markdown: str, config: MkDocsConfig) -> str:
    """Markdown without front matter, rendered with the site's extensions."""
    extensions = list(dict.fromkeys([*config.markdown_extensions, EXTENSION]))
    try:
        return Markdown(extensions=extensions, extension_configs=config.mdx_configs).convert(markdown)
    except Exception as error:
        raise SeedbookError(f"a Markdown extension failed: {error}") from error
