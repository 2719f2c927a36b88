"""MkDocs' log, in seedbook's voice."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import click


class _PlainLines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        for line in record.getMessage().splitlines():
            click.echo(prefix + line, err=True)


def show_log(*, narrate: bool = False) -> None:
    """Warnings and errors; with `narrate` also each build's summary, and what the server does."""
    logger = logging.getLogger("mkdocs")
    logger.handlers, logger.propagate = [_PlainLines()], False
    logger.setLevel(logging.WARNING)
    for name in ("mkdocs.plugins.seedbook", "mkdocs.livereload") if narrate else ():
        logging.getLogger(name).setLevel(logging.INFO)
    logging.getLogger("mkdocs.livereload").addFilter(_is_worth_showing)


def _is_worth_showing(record: logging.LogRecord) -> bool:
    """Leaves out the server's list of watched paths, most of which are git's own or do not exist."""
    return "Watching paths for changes" not in record.getMessage()


@contextmanager
def collected_errors(logger: logging.Logger) -> Iterator[list[str]]:
    """Holds back a logger's errors, which do not say what file they are about."""
    errors: list[str] = []

    def hold_back(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.ERROR:
            errors.append(record.getMessage())
        return record.levelno < logging.ERROR

    logger.addFilter(hold_back)
    try:
        yield errors
    finally:
        logger.removeFilter(hold_back)
