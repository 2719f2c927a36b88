"""What is wrong with the user's input: one line each, naming the file and the cause."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path


class SeedbookError(Exception):
    """Bad input. Each argument is a line for the user."""

    def __str__(self) -> str:
        return "\n".join(self.args)


def describe(file: Path | str, cause: str, line: int | None = None) -> str:
    """`file:line: cause`, safe to print."""
    path = Path(file)
    shown = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    return printable(f"{shown}{f':{line}' if line else ''}: {cause}")


def describe_os_error(error: OSError) -> str:
    """One line that names the file and the cause of an error of the system."""
    cause = error.strerror or str(error)
    return describe(error.filename2 or error.filename, cause) if error.filename else cause


def printable(text: str) -> str:
    """Spell out control characters, so that users' text cannot break a line or drive the terminal."""
    return "".join(c if c.isprintable() or c == "\t" else ascii(c)[1:-1] for c in text)


@dataclass
class Problems:
    """Collects problems, so that one run reports them all."""

    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """What may surprise the user, and is no mistake."""

    def error(self, file: Path | str, cause: str, line: int | None = None) -> None:
        """Records what makes the command fail."""
        self.errors.append(describe(file, cause, line))

    def warn(self, file: Path | str, cause: str, line: int | None = None) -> None:
        """Records a mistake, which fails only `--strict`."""
        self.warnings.append(describe(file, cause, line))

    def notice(self, file: Path | str, cause: str, line: int | None = None) -> None:
        """Records a remark, which fails nothing."""
        self.notices.append(describe(file, cause, line))

    @contextmanager
    def collecting(self, file: Path) -> Iterator[None]:
        """Takes a failure of the work on one file for an error, so that the other files still get their turn."""
        try:
            yield
        except SeedbookError as error:
            self.errors += error.args
        except OSError as error:
            self.error(file, error.strerror or str(error))

    def extend(self, others: "Problems") -> None:
        """Takes over what another run has collected."""
        self.errors += others.errors
        self.warnings += others.warnings
        self.notices += others.notices

    def stop_on_errors(self, *, strict: bool = False) -> None:
        """Raises SeedbookError if there are errors or, with `strict`, warnings."""
        if fatal := self.errors + (self.warnings if strict else []):
            raise SeedbookError(*fatal)
