"""The answers that tables and pictures show. Nodes are numbered from 0, in the order in which they were given."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, overload

from . import errors
from ._decode import Json
from ._tables import Cells, Property, Row, Rows, html_of
from .records import Drawable, Origin, Record, row_with
from .reports import Mode, PairKind, Stage

if TYPE_CHECKING:
    import pandas


def _only(id: str) -> Json:
    return {"where": "id = :id", "params": {"text": {"id": id}}}


@dataclass(kw_only=True)
class Hit(Record):
    """A record that a search found. Its picture marks the edits."""

    query: str = ""
    rank: int = 0
    """Counts from 1."""
    similarity: float
    distance: float | None
    """None in `wl`, and under a similarity of your own. In `fast` it is an estimate."""
    lower: float | None
    upper: float | None
    """With `lower`, bounds the edit distance, in `refined` and `exact`."""
    exact: bool
    """The bounds meet."""
    mapping: list[int] = field(default_factory=list, repr=False)
    """For each node of the query, the node that it becomes, or -1."""

    @classmethod
    def _complete(cls, rows: Sequence[Row]) -> None:
        """Fetches the SMILES of the hits in a table. A search leaves them out, since they can take as long as it does."""
        lacking = [(hit._origin, hit) for hit in rows if isinstance(hit, Hit) and hit._lacks_smiles()]
        for client, group in itertools.groupby(lacking, lambda item: item[0] and item[0].client):
            hits = [hit for _, hit in group]
            if not client or client.closed:
                errors.notify('the hits lack their SMILES, since their database is gone; search with fields=["smiles"] to keep them')
                continue
            answers = list(client.do({"get": [hit.id for hit in hits], "show": {"fields": ["smiles"], "props": []}}))
            for hit, row in zip(hits, answers, strict=True):
                hit._smiles = row.get("record", {}).get("fields", {})

    @classmethod
    def _columns(cls, fields: Sequence[str]) -> list[str]:
        return ["query", "rank", "id", "similarity", "distance", "lower", "upper", "exact", "smiles", *fields]

    def _findings(self) -> Cells:
        distance = {} if self.distance is None else {"distance": self.distance}
        bounds = {} if self.lower is None else {"lower": self.lower, "upper": self.upper, "exact": self.exact}
        return {"query": self.query, "rank": self.rank, "id": self.id, "similarity": self.similarity, **distance, **bounds}

    def _draw(self, origin: Origin) -> str:
        search = {**(origin.request or {}), **_only(self.id), "mode": "refined", "timeout": 0.25}
        row = row_with(origin, {"search": search, "show": {"svg": "marked"}}, "result")
        hits = row["result"].get("hits") if row else None
        return str(hits[0]["svg"]) if hits else super()._draw(origin)


@dataclass(kw_only=True)
class Result(Row, Sequence[Hit]):
    """The hits of one query, nearest first."""

    query: Record
    hits: list[Hit] = field(default_factory=list)
    mode: Mode
    incomplete: bool
    """Graphs may have been missed: the time ran out, or `refined` could not decide all that may lie within the distance."""
    next: str = field(repr=False)
    """The cursor of the next page, for `after`; or empty."""
    unused_model: str = field(repr=False)
    """If not empty, the costs that the model was trained for, which are not those of this search."""
    miss_chance: float | None = field(default=None, repr=False)
    """If the model guided the search, its estimate of the chance that a nearer graph was missed. It proves nothing."""
    stages: list[Stage] = field(default_factory=list, repr=False)
    skipped: str = ""
    """If not empty, why `search_many` could not search for this query."""

    def __post_init__(self) -> None:
        self._fields: Sequence[str] = ()  # that were asked for

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice) -> Rows[Hit]: ...
    def __getitem__(self, index: int | slice) -> Hit | Rows[Hit]:
        return self._rows()[index] if isinstance(index, slice) else self.hits[index]

    def __len__(self) -> int:
        return len(self.hits)

    def _rows(self) -> Rows[Hit]:
        rows = Rows._of(Hit, self._fields)
        rows += self.hits
        return rows

    def to_pandas(self) -> "pandas.DataFrame":
        """Returns a row for each hit, as `Rows.to_pandas` does."""
        return self._rows().to_pandas()

    @classmethod
    def _columns(cls, fields: Sequence[str]) -> list[str]:
        return Hit._columns(fields)

    def _lines(self) -> Iterator[Row]:
        return iter(self.hits)

    def _repr_html_(self) -> str:
        return html_of(self.hits, self.incomplete, "query")


@dataclass(kw_only=True)
class Match(Record):
    """A record that contains a pattern. Its picture marks the place."""

    query: str = ""
    pattern: int
    """The number of the pattern, from 0."""
    mapping: list[int] = field(default_factory=list, repr=False)
    """For each node of the pattern, the node that it lands on."""

    @classmethod
    def _columns(cls, fields: Sequence[str]) -> list[str]:
        return ["query", "id", *fields]

    def _findings(self) -> Cells:
        return {"query": self.query, "id": self.id}

    def _draw(self, origin: Origin) -> str:
        row = row_with(origin, {"match": {**(origin.request or {}), **_only(self.id)}, "show": {"svg": "marked"}}, "match")
        return str(row["match"]["svg"]) if row else super()._draw(origin)


@dataclass(kw_only=True)
class Tally(Row):
    """How many records contain a pattern."""

    query: str = ""
    count: int
    incomplete: bool
    slow: bool
    """The time ran out, and this pattern took far more work than is usual."""
    warning: str = ""
    """Why the pattern may not mean what was intended."""


@dataclass(kw_only=True)
class Edit:
    """A step of an edit path, on the node `u` or the edge from `u` to `v`. Inserted nodes are numbered after the others."""

    op: Literal["delete edge", "delete node", "relabel node", "relabel edge", "insert node", "insert edge", "move node"]
    u: int
    v: int
    from_: str
    to: str


@dataclass(kw_only=True)
class Edge:
    """An edge between two nodes."""

    u: int
    v: int
    label: str


@dataclass(kw_only=True)
class Comparison(Row):
    """Two graphs, with `lower` and `upper` bounds on what was asked. Its picture has them side by side."""

    a: Record
    b: Record
    lower: float
    upper: float
    exact: bool
    """The bounds meet."""
    mapping: list[int] = field(default_factory=list)
    """For each node of `a`, its node of `b`, or -1."""
    _svg = ""

    def svg(self) -> str:
        """Returns the picture."""
        return self._svg

    def _repr_svg_(self) -> str | None:
        return self._svg or None


@dataclass(kw_only=True)
class Diff(Comparison):
    """The cheapest edit path that was found from `a` to `b`."""

    edits: list[Edit] = field(default_factory=list)
    edit_costs: list[float] = field(default_factory=list)

    @property
    def distance(self) -> float:
        """The cost of the edits."""
        return self.upper


@dataclass(kw_only=True)
class Common(Comparison):
    """The common subgraph with the most edges that was found."""

    edges: list[Edge] = field(default_factory=list)
    """As `a` has them."""


@dataclass(kw_only=True)
class Group(Row):
    """Duplicates. A table has a row for each, with the `number` of its group."""

    number: int
    records: list[Record]

    @property
    def ids(self) -> list[str]:
        """Those of the records."""
        return [record.id for record in self.records]

    @classmethod
    def _columns(cls, fields: Sequence[str]) -> list[str]:
        return ["group", "id", *fields]

    def _lines(self) -> Iterator[Row]:
        for record in self.records:
            member = _Duplicate(**{name: getattr(record, name) for name in ("id", "props", "fields")}, group=self.number)
            member._origin = record._origin
            yield member

    def _repr_html_(self) -> str:
        return html_of([self], False)


@dataclass(kw_only=True)
class _Duplicate(Record):
    group: int

    def _findings(self) -> Cells:
        return {"group": self.group, "id": self.id}


@dataclass(kw_only=True)
class NearPair(Drawable):
    """Two records that a join found. Its picture has them side by side."""

    a: Record
    b: Record
    distance: float
    exact: bool
    difference: float | None = None
    change: str | None = None
    mapping: list[int] = field(default_factory=list, repr=False)

    @classmethod
    def _columns(cls, fields: Sequence[str]) -> list[str]:
        return ["a", "b", "distance", "exact", *(f"{side}.{name}" for side in "ab" for name in fields)]

    def _cells(self) -> Cells:
        asked = {name: value for name, value in (("difference", self.difference), ("change", self.change)) if value is not None}
        fields = {f"{side}.{name}": Property(value) for side, r in (("a", self.a), ("b", self.b)) for name, value in r.fields.items()}
        return {"a": self.a.id, "b": self.b.id, "distance": self.distance, "exact": self.exact, **asked, **fields}

    def _draw(self, origin: Origin) -> str:
        diff = {**(origin.request or {}), "a": self.a._named(), "b": self.b._named(), "timeout": 0.25}
        row = row_with(origin, {"diff": diff, "show": {"svg": "pair"}}, "svg")
        assert row
        return str(row["svg"])


@dataclass(kw_only=True)
class ClusterMember(Record):
    """A record, its cluster, and its `distance` from the centre of that."""

    cluster: int
    centre: bool
    distance: float

    @classmethod
    def _columns(cls, fields: Sequence[str]) -> list[str]:
        return ["id", "cluster", "centre", "distance", *fields]

    def _findings(self) -> Cells:
        return {"id": self.id, "cluster": self.cluster, "centre": self.centre, "distance": self.distance}


@dataclass(kw_only=True)
class Picked(Record):
    """A record of a diverse subset, and its `distance` to the nearest before it."""

    distance: float | None = None
    exact: bool

    @classmethod
    def _columns(cls, fields: Sequence[str]) -> list[str]:
        return ["id", "distance", "exact", *fields]

    def _findings(self) -> Cells:
        return {"id": self.id, "distance": self.distance, "exact": self.exact}


@dataclass(kw_only=True)
class Pair(Row):
    """Two ids with a label to learn from: bounds on their distance or similarity, which are equal if it is known."""

    a: str
    b: str
    lower: float
    upper: float
    kind: PairKind = "distance"
    computed: bool = False
    """The solver gave it, under these `costs`."""
    costs: str = ""
