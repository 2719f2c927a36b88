"""What Go text declares and imports, whether it is a fragment or a whole file."""

from dataclasses import dataclass

from seedbook.core.model import LineRange


@dataclass(frozen=True, slots=True)
class Declaration:
    """A name, and where it is declared."""

    keyword: str
    """`func`, `method`, `type`, `var`, `const`, `field`, or `value` for a const or var whose keyword was cut off."""
    name: str
    line: int
    owner: str | None = None
    """A method's receiver, or the type that holds a field, where the text shows it."""
    extent: LineRange | None = None
    """From its doc comment to its last line. Only a whole file tells."""

    @property
    def full_name(self) -> str:
        """`Parse` or `Budget.Take`."""
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @property
    def label(self) -> str:
        """`func Parse` or `Budget.Take`."""
        return f"{self.keyword} {self.name}" if self.keyword in ("func", "type", "var", "const") else self.full_name


@dataclass(frozen=True, slots=True)
class Import:
    """One imported package."""

    path: str
    line: int
    alias: str | None = None
