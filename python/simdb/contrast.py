"""The answer of `Database.contrast`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ._tables import Cells, Row, frame_of, html_of
from .records import Origin, Record
from .rows import Match

if TYPE_CHECKING:
    import pandas


@dataclass(kw_only=True)
class ContrastPattern(Row):
    """Graphs in which at least `times` nodes have this subtree pattern are more or less common in one class."""

    text: str
    smarts: str = ""
    """For molecules, the pattern with the rings that it closes in the first example."""
    round: int
    times: int
    class_: int
    """An index of the report's `classes`."""
    support: list[int] = field(default_factory=list)
    """The number of those graphs in each class."""
    odds_ratio: float
    difference: float = 0
    """Of numbers, the mean of those graphs less that of the others."""
    p: float
    corrected: float
    """The p-value that holds for all the tests together."""
    examples: list[Record] = field(default_factory=list, repr=False)
    centres: list[list[int]] = field(default_factory=list, repr=False)
    """For each example, the nodes that have the pattern."""

    def __post_init__(self) -> None:
        self._classes: list[str] = []

    def _cells(self) -> Cells:
        return {**super()._cells(), "class": self._classes[self.class_], "examples": [example.id for example in self.examples]}

    def _repr_svg_(self) -> str | None:
        if not self.examples or not (origin := self.examples[0]._origin):
            return None
        match = Match(id=self.examples[0].id, pattern=0)
        match._origin = Origin(origin.client, request={"patterns": [{"smarts": self.smarts}]})
        return (match if self.smarts else self.examples[0])._repr_svg_()


@dataclass(kw_only=True)
class Contrast:
    """The patterns that tell classes apart, by rising p-value. There are none if nothing is significant."""

    classes: list[str] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    split: float | None = None
    missing: int
    not_numbers: int
    unread: int
    """With `missing` and `not_numbers`, the records that were left out: here, because the time ran out."""
    tests: int
    patterns: list[ContrastPattern] = field(default_factory=list)
    more: bool
    """The list ends at a limit."""

    def to_pandas(self) -> "pandas.DataFrame":
        """Returns a row for each pattern."""
        return frame_of(self.patterns, ContrastPattern._columns(()))

    def _repr_html_(self) -> str:
        return html_of(self.patterns, self.more or self.unread > 0, "centres")
