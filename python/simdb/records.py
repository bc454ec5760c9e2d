"""A record, which fetches from its database what it did not come with."""

import contextlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from . import errors
from ._client import Client
from ._decode import Json, decode
from ._tables import Cells, Property, Row

if TYPE_CHECKING:
    import networkx
    from rdkit import Chem


@dataclass(frozen=True)
class Origin:
    """Where a row came from, so that it can be drawn when that is asked for. It is not pickled, since it has a token."""

    client: Client
    unstored: Json | None = None
    """A record that is not in the database, as a request gives it."""
    request: Json | None = None
    """The one that found the row."""

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        return type(None), ()


class Drawable(Row):
    """A row that a notebook draws, for as long as its database is open."""

    _origin: Origin | None = None

    def svg(self) -> str:
        """Returns a picture."""
        return self._draw(self._source())

    def _draw(self, origin: Origin) -> str:
        raise NotImplementedError

    def _source(self) -> Origin:
        if self._origin is None:
            raise errors.ClosedError("a row that was pickled has no database; ask one for it by its id")
        return self._origin

    def _repr_svg_(self) -> str | None:
        with contextlib.suppress(errors.Error):
            return self.svg()
        return None


def row_with(origin: Origin, request: Json, name: str) -> Json | None:
    """Returns the last row of an answer that has a member."""
    found = None
    for row in list(origin.client.do(request)):
        if "skipped" in row:
            raise errors.error_of(row["skipped"])
        found = row if name in row else found
    return found


def _shown(origin: Origin, record: Json, show: Json) -> Json:
    row = row_with(origin, {"read": [record], "show": show}, "record")
    assert row
    return dict(row["record"])


@dataclass(kw_only=True)
class Graph:
    """A graph as it is compared: the label of each node, and edges of `(u, v)` or `(u, v, label)`."""

    nodes: list[str]
    edges: list[tuple[int | str, ...]] = field(default_factory=list)
    directed: bool = False
    vectors: list[list[float]] = field(default_factory=list)


@dataclass(kw_only=True)
class Record(Drawable):
    """A graph's id and properties. It can be given wherever a graph can, also to another database."""

    id: str
    props: dict[str, str] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)
    """Those of the fields asked for that it has, such as `smiles`, `formula` or `weight`."""

    def __post_init__(self) -> None:
        self._smiles: dict[str, str] | None = None  # the answer to asking for that field

    @property
    def smiles(self) -> str | None:
        """The field `smiles`, which is fetched unless it was asked for. A graph that is no molecule has none."""
        if self._lacks_smiles():
            self._smiles = _shown(self._source(), self._named(), {"fields": ["smiles"]}).get("fields", {})
        return (self._smiles or self.fields).get("smiles")

    def _lacks_smiles(self) -> bool:
        return self._smiles is None and "smiles" not in self.fields

    def graph(self) -> Graph:
        """Fetches the graph."""
        return decode(Graph, _shown(self._source(), self._named(), {"graph": True})["graph"])

    def to_rdkit(self) -> "Chem.Mol":
        """Fetches the molecule, with its stereo, its properties and its id as `_Name`."""
        from rdkit import Chem

        supplier = Chem.SDMolSupplier()
        supplier.SetData(self._export("sdf"))
        if (molecule := supplier[0]) is None:
            raise errors.InputError(f"RDKit rejects the molecule {self.id!r}")
        return molecule

    def to_networkx(self) -> "networkx.Graph":
        """Fetches the graph, as a MultiDiGraph if it is directed. Nodes and edges have a `label`, and nodes perhaps a `vector`."""
        import networkx

        graph = self.graph()
        result = networkx.MultiDiGraph() if graph.directed else networkx.Graph()
        result.graph.update(self.props, name=self.id)
        for node, label in enumerate(graph.nodes):
            result.add_node(node, label=label, **({"vector": graph.vectors[node]} if graph.vectors else {}))
        result.add_edges_from((u, v, {"label": label[0] if label else ""}) for u, v, *label in graph.edges)
        return result

    def _named(self) -> Json:
        """Returns the record as a request to its own database gives it."""
        return self._source().unstored or {"id": self.id}

    def _export(self, format: str) -> bytes:
        return b"".join(self._source().client.download({"read": [self._named()], "export": format}))

    def _structure(self) -> Json:
        return dict(json.loads(self._export("jsonl")))

    def _draw(self, origin: Origin) -> str:
        return str(_shown(origin, self._named(), {"svg": "plain"})["svg"])

    @classmethod
    def _columns(cls, fields: Sequence[str]) -> list[str]:
        return ["id", *fields]

    def _findings(self) -> Cells:
        return {"id": self.id}

    def _cells(self) -> Cells:
        cells = self._findings()
        for name, value in {**(self._smiles or {}), **self.fields, **self.props}.items():
            if name != "id" or value != self.id:
                cells[f"props.{name}" if name in cells else name] = Property(value)
        return cells
