"""The ways to give graphs. A type alone says what a value is: a `str` is always a SMILES, and never an id or a path."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _networkx, _rdkit, errors
from ._client import Client, encode
from ._decode import Json
from ._values import is_a, text_of, texts_of
from .records import Record
from .reports import ReadOptions

if TYPE_CHECKING:
    import networkx
    import pandas
    from rdkit import Chem


@dataclass(frozen=True)
class Id:
    """The stored record with this id. A search leaves it out of its own hits."""

    id: str


@dataclass(frozen=True)
class Smarts:
    """A SMARTS pattern, for `match` and `count`."""

    pattern: str


@dataclass(frozen=True)
class Entry:
    """A graph with an id and properties, which take the place of its own."""

    graph: "Structure"
    id: str | None = None
    props: Mapping[str, object] = field(default_factory=dict)


Structure: TypeAlias = "str | Id | Smarts | Entry | Record | os.PathLike[str] | Chem.Mol | networkx.Graph"
"""One graph. A Path may stand for several."""

Structures: TypeAlias = "Structure | Iterable[Structure] | Mapping[str, Structure] | pandas.Series | pandas.DataFrame"
"""One graph or many. The keys of a mapping and the index of a Series are their ids."""


def entries_of(source: Structures, id_field: str | None = None, graph_field: str | None = None) -> Iterator[Entry]:
    """Yields each graph of a source, with the id and the properties that the source gives it."""
    items: Any = source
    if is_a(source, "pandas", "DataFrame"):
        return _rows_of(items, id_field, graph_field)
    if isinstance(source, Mapping) or is_a(source, "pandas", "Series"):
        return (_entry(Entry(item, text_of(id))) for id, item in items.items())
    if isinstance(source, str | bytes) or is_a(source, "networkx", "Graph") or not isinstance(source, Iterable):
        items = [source]
    return (_entry(item) for item in items)


def _entry(item: Structure) -> Entry:
    """Returns an entry whose graph is no entry."""
    if not isinstance(item, Entry):
        return Entry(item)
    inner = _entry(item.graph)
    return Entry(inner.graph, text_of(item.id) or inner.id, {**inner.props, **item.props})


def id_column(frame: "pandas.DataFrame", chosen: str | None) -> object:
    """Returns the column that has the ids, or None for the index."""
    if chosen is not None:
        return None if chosen == frame.index.name and chosen not in frame.columns else _column(frame, chosen)
    for pattern in () if frame.index.name else ("id", "name", "title", ".*[ _]id"):
        for column in frame.columns:
            if re.fullmatch(pattern, str(column).strip(), re.IGNORECASE):
                return column
    return None


def refuse_row_numbers(source: object, id_field: str | None) -> None:
    """Raises an error if the ids of a table would be its unnamed index of integers, under which other records may be stored."""
    table: Any = source
    indexed = is_a(table, "pandas", "Series") or (is_a(table, "pandas", "DataFrame") and id_column(table, id_field) is None)
    if indexed and len(table) and table.index.name is None and table.index.inferred_type == "integer":
        raise errors.InputError(
            "the rows have only numbers to be stored under, and would replace any records with those ids: "
            'give id_field= or an index of ids; if the numbers are the ids, say so with .rename_axis("id")'
        )


def table_of(frame: "pandas.DataFrame", ids: object) -> Iterator[tuple[str | None, dict[object, Any]]]:
    """Yields the id and the cells of each row. Unlike with itertuples, a float32 stays one, and so keeps its digits."""
    if not frame.columns.is_unique:
        raise errors.InputError(f"the DataFrame has several columns named {frame.columns[frame.columns.duplicated()][0]!r}")
    for label, *values in zip(frame.index, *(frame[column].array for column in frame.columns), strict=True):
        cells = dict(zip(frame.columns, values, strict=True))
        yield text_of(label if ids is None else cells[ids]), cells


def _column(frame: "pandas.DataFrame", name: str) -> str:
    if name not in frame.columns:
        raise errors.InputError(f"the DataFrame has no column {name!r}, but has {list(frame.columns)}")
    return name


def _graph_column(frame: "pandas.DataFrame") -> object:
    def holds_graphs(column: object) -> bool:
        first = next((cell for cell in frame[column].array if not _is_missing(cell)), None) if frame.columns.is_unique else None
        return is_a(first, "rdkit.Chem", "Mol") or is_a(first, "networkx", "Graph")

    found = [column for column in frame.columns if holds_graphs(column)]
    found = found or [column for column in frame.columns if column == "smiles"]  # as to_pandas has it, perhaps beside a property
    found = found or [column for column in frame.columns if str(column).strip().lower() == "smiles"]
    found = found or [column for column in frame.columns if "smiles" in str(column).lower()]
    if len(found) != 1:
        raise errors.InputError(f"say with smiles_field= which column of the DataFrame has the graphs: {found or list(frame.columns)}")
    return found[0]


def _rows_of(frame: "pandas.DataFrame", id_field: str | None, graph_field: str | None) -> Iterator[Entry]:
    if len(frame) == 0:
        return
    graphs = _graph_column(frame) if graph_field is None else _column(frame, graph_field)
    for id, cells in table_of(frame, id_column(frame, id_field)):
        yield Entry(cells.pop(graphs), id, texts_of(cells))


def _is_missing(value: object) -> bool:
    return not is_a(value, "rdkit.Chem", "Mol") and not is_a(value, "networkx", "Graph") and text_of(value) is None


class Encoder:
    """Puts graphs in the terms of one database."""

    def __init__(self, client: Client, read_options: Callable[[], ReadOptions], id_field: str | None = None) -> None:
        self._client, self._read_options, self._id_field = client, read_options, id_field

    @cached_property
    def _options(self) -> ReadOptions:
        return self._read_options()

    def line(self, entry: Entry) -> Json:
        """Returns a line of JSON Lines. One for a missing graph has no structure, and so is a bad record."""
        graph: Any = entry.graph
        id, props, line = None, {}, {}
        if isinstance(graph, str):
            words = re.findall(r"\S+(?:\s\|.*\|)?", graph) or [""]  # a SMILES with its extension, and perhaps a name
            id, line = words[:2][-1], {"smiles": words[0]}
        elif isinstance(graph, Record):
            id, props, line = graph.id, graph.props, graph._structure()
        elif is_a(graph, "rdkit.Chem", "Mol"):
            id, props, line = entry.id or _rdkit.name_of(graph), _rdkit.properties_of(graph), _rdkit.structure_of(graph)
        elif is_a(graph, "networkx", "Graph"):
            props = texts_of({name: value for name, value in graph.graph.items() if not isinstance(value, dict)})
            id, line = props.pop("name", None) or props.get("id"), _networkx.structure_of(graph, self._options)
        elif not _is_missing(graph):
            raise TypeError(f"expected a SMILES, an RDKit molecule, a networkx graph or a Record, and got {type(graph).__name__}")
        props = {**props, **texts_of(entry.props)}
        return {**line, "id": entry.id or props.get(self._id_field or "") or id or "", "props": props}

    def record(self, entry: Entry, *, whole: bool = False) -> Json:
        """Returns a record of a request. A stored one is only named, unless it is wanted whole."""
        graph = entry.graph
        beside: Json = {"id": entry.id} if entry.id else {}
        if entry.props:
            beside["props"] = texts_of(entry.props)
        if _is_missing(graph) or (isinstance(graph, str) and not graph.strip()):
            raise errors.InputError(f"a graph is missing{f' at {entry.id!r}' if entry.id else ''}: there is {graph!r} in its place")
        if isinstance(graph, str):
            return {"smiles": graph, **beside}
        if isinstance(graph, Smarts):
            return {"smarts": graph.pattern, "id": entry.id or graph.pattern}
        if isinstance(graph, Id):
            return {"id": text_of(graph.id)}
        if isinstance(graph, Record) and graph._source().client.url == self._client.url and not whole:
            return graph._named()
        line = self.line(entry)
        return {"text": encode(line).decode(), "format": "jsonl", "name": "graph", **({"id": line["id"]} if line["id"] else {})}
