"""Lists of rows, as DataFrames and as tables in a notebook."""

import base64
import contextlib
import dataclasses
import html
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias, TypeVar, overload

from . import errors

if TYPE_CHECKING:
    import pandas

Cells: TypeAlias = dict[str, object]

_SHOWN_ROWS = 20
# Text that loses nothing as a number: not 007, and not a code of more digits than a float holds.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")


class Property(str):
    """The text of a property or a field, which a DataFrame may take for a number."""


class Row:
    """What a table can show. Its columns are by default its public attributes."""

    def _cells(self) -> Cells:
        return {name.rstrip("_"): value for name, value in vars(self).items() if not name.startswith("_")}

    @classmethod
    def _columns(cls, fields: Sequence[str]) -> list[str]:
        """Returns those of a table without rows, for which these fields were asked."""
        kind: Any = cls
        return [field.name.rstrip("_") for field in dataclasses.fields(kind)]

    @classmethod
    def _complete(cls, rows: Sequence["Row"]) -> None:
        """Fetches what only a table needs of rows of this class."""

    def _lines(self) -> Iterator["Row"]:
        """Yields the rows that stand for this one in a table."""
        yield self

    def _repr_svg_(self) -> str | None:
        return None


R = TypeVar("R", bound=Row)


class Rows(list[R]):
    """A list that a notebook draws."""

    incomplete = False
    """The time ran out, so there may be more."""
    total: int | None = None
    """Of a scan with a limit, how many records pass its filter; of a dedupe, how many were judged."""
    _columns: Sequence[str] = ()  # of its DataFrame, if it is empty

    @staticmethod
    def _of(kind: type[R], fields: Sequence[str] = ()) -> "Rows[R]":
        rows: Rows[R] = Rows()
        rows._columns = kind._columns(fields)
        return rows

    @overload
    def __getitem__(self, index: SupportsIndex) -> R: ...
    @overload
    def __getitem__(self, index: slice) -> "Rows[R]": ...
    def __getitem__(self, index: SupportsIndex | slice) -> "R | Rows[R]":
        if not isinstance(index, slice):
            return super().__getitem__(index)
        part = Rows(super().__getitem__(index))
        part.incomplete, part._columns = self.incomplete, self._columns
        return part

    def to_pandas(self) -> "pandas.DataFrame":
        """Returns a column for each finding, field and property. Properties whose values are all numbers become numbers."""
        return frame_of(self, self._columns)

    def _repr_html_(self) -> str:
        return html_of(self, self.incomplete)


def _table(lines: Sequence[Row]) -> list[Cells]:
    if lines:
        lines[0]._complete(lines)
    return [line._cells() for line in lines]


def frame_of(rows: Iterable[Row], if_empty: Sequence[str]) -> "pandas.DataFrame":
    import pandas

    table = _table([line for row in rows for line in row._lines()])
    for name in {name for cells in table for name in cells}:
        values = [cells[name] for cells in table if name in cells]
        numeric = all(isinstance(value, Property) and _NUMBER.fullmatch(value) for value in values)
        for cells in table:
            if isinstance(value := cells.get(name), Property):
                cells[name] = str(value) if not numeric else int(value) if value.lstrip("-").isdigit() else float(value)
    return pandas.DataFrame(table, columns=None if table else list(dict.fromkeys(if_empty)))


def html_of(rows: Iterable[Row], incomplete: bool, hidden: str | None = None) -> str:
    """Returns a table of the first rows, less a column. Text is escaped, and a picture is an image, in which nothing can run."""
    lines = [line for row in rows for line in row._lines()]
    shown = lines[:_SHOWN_ROWS]
    table, pictures = _table(shown), [_image(line) for line in shown]
    columns = list(dict.fromkeys(name for cells in table for name in cells if name != hidden))
    head = _tr("th", [""] * any(pictures) + [html.escape(name) for name in columns])
    body = "".join(
        _tr("td", [picture] * any(pictures) + [html.escape(_brief(cells.get(name, ""))) for name in columns])
        for picture, cells in zip(pictures, table, strict=True)
    )
    count = f"{len(lines):,} {'row' if len(lines) == 1 else 'rows'}"
    note = (f"The first {len(shown)} of {count}" if len(lines) > len(shown) else count) + ", and there may be more" * incomplete
    return f"<table><thead>{head}</thead><tbody>{body}</tbody></table><p>{note}.</p>"


def _tr(tag: str, cells: Sequence[str]) -> str:
    # The classes keep a notebook from taking the text between two dollars for a formula.
    return '<tr class="tex2jax_ignore mathjax_ignore">' + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"


def _brief(value: object) -> str:
    text = f"{value:.4g}" if isinstance(value, float) else "" if value is None else str(value)
    text = text.encode(errors="backslashreplace").decode()  # of bytes that were not UTF-8
    return text if len(text) <= 200 else text[:200] + "…"


def _image(row: Row) -> str:
    with contextlib.suppress(errors.Error):
        if svg := row._repr_svg_():
            source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode(errors="replace")).decode()
            return f'<img alt="" style="max-height:12em;max-width:none" src="{source}">'
    return ""
