"""What a Go fragment declares and imports, and where it was cut off."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Declaration:
    keyword: str
    """`func`, `method`, `type`, `var`, `const` or `field`."""
    name: str
    line: int
    owner: str | None = None
    """A method's receiver, or the type that holds a field, where the fragment shows it."""

    @property
    def full_name(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name


@dataclass(frozen=True, slots=True)
class Outline:
    declarations: tuple[Declaration, ...] = ()
