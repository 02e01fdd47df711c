"""The document model that views build, and that the CLI, the TUI and reports render."""

from collections.abc import Sequence
from typing import Literal, Protocol

from msgspec import Struct

type Tone = Literal["", "dim", "strong", "good", "warn", "bad", "water"]


class Cell(Struct, frozen=True, gc=False):
    text: str
    tone: Tone = ""


class Heading(Struct, frozen=True):
    text: str


class Paragraph(Struct, frozen=True):
    text: str
    tone: Tone = ""
    lead: str = ""  # A prefix for the first line. Later lines are indented by its width.


class Table(Struct, frozen=True):
    """`columns` has one letter per column: l (left), r (right) or w (left, and may wrap)."""

    columns: str
    rows: Sequence[Sequence[Cell] | Heading]
    headers: Sequence[str] = ()


class Gap(Struct, frozen=True):
    pass


type Block = Heading | Paragraph | Table | Gap
type Document = list[Block]


class View(Protocol):
    def build_document(self) -> Document: ...

    def build_data(self) -> object:
        """Return the result as a value that msgspec can encode as JSON."""
