"""Reading records, by id, by filter, or from what the caller gives."""

import array
import base64
import io
import itertools
import os
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from . import _files, errors
from ._decode import Json, decode
from ._handle import Handle
from ._tables import Rows
from ._values import FilePath, Params, filter_of, given, names
from .inputs import Encoder, Structures, entries_of
from .records import Origin, Record
from .reports import ReadOptions, Stats

if TYPE_CHECKING:
    import numpy
    import numpy.typing

T = TypeVar("T")
R = TypeVar("R", bound=Record)

FIELDS = ("smiles",)
BATCH = 256  # records in one request, where there may be any number
_FORMATS = {".jsonl": "jsonl", ".sdf": "sdf", ".smi": "smiles", ".csv": "csv", ".zip": "gexf"}


def batches(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(itertools.islice(rest, size)):
        yield batch


def show(fields: Sequence[str]) -> Json:
    return {"fields": names(fields)} if fields else {}


def record_of(kind: type[R], members: Json, origin: Origin) -> R:
    record = decode(kind, members)
    record._origin = origin
    return record


def explained(error: errors.InputError, records: Sequence[Json]) -> errors.InputError:
    """Names the record that a request was refused for, in place of its position."""
    found = re.match(r'the request at "[^"]*/(\d+|a|b)": ', str(error))
    if not found:
        return error
    record, reason = records[int(found[1]) if found[1].isdigit() else "ab".index(found[1])], str(error)[found.end() :]
    if "smiles" not in record:
        return type(error)(f"{record['id']}: {reason}" if "id" in record else reason, error.details)
    advice = "A str is read as a SMILES; for a stored record give simdb.Id(id), and for a file a pathlib.Path"
    return type(error)(f"{reason}. {advice}", error.details)


class Reading(Handle):
    """The methods that read records."""

    def stats(self) -> Stats:
        """Returns the size of the database, its model, and in a cluster its replicas."""
        members = self._all({"stats": True})
        return decode(Stats, {**members["stats"], "replicas": members.get("replicas", [])})

    def read_options(self) -> ReadOptions:
        """Returns the options that the first load fixed."""
        return decode(ReadOptions, self._all({"read_options": True})["read_options"])

    def fields(self) -> list[str]:
        """Returns `id` and the name of each stored property."""
        return [row["name"] for row in self._ask({"fields": True}) if "name" in row]

    def ids(self, prefix: str = "") -> list[str]:
        """Returns the ids that start with a prefix."""
        return [row["name"] for row in self._ask({"ids": prefix}) if "name" in row]

    def get(self, ids: Iterable[str], *, fields: Sequence[str] = FIELDS) -> Rows[Record]:
        """Returns the records of some ids, or raises NotFoundError. For one, there is `db[id]`."""
        return self._records({"get": names(ids), "show": show(fields)})

    def scan(
        self,
        where: str | None = None,
        *,
        params: Params | None = None,
        sample: int | None = None,
        sort: str | None = None,
        descending: bool = False,
        offset: int = 0,
        limit: int | None = None,
        fields: Sequence[str] = FIELDS,
    ) -> Rows[Record]:
        """Returns the records that pass a filter. To go through many without holding them, iterate over the database.

        Args:
            where: A filter, such as `"weight < 300 and use contains 'pain'"`.
            sample: Keeps so many, drawn at random. The same records give the same sample.
            sort: The field that gives the order.
            fields: The computed fields that each record is to have.
        """
        scan = given(**filter_of(where, params), sample=sample, sort=sort, descending=descending, offset=offset, limit=limit)
        return Rows._of(Record, names(fields)) if limit == 0 or sample == 0 else self._records({"scan": scan, "show": show(fields)})

    def read(
        self,
        source: Structures,
        *,
        format: str | None = None,
        id_field: str | None = None,
        smiles_field: str | None = None,
        whole_names: bool = False,
        fields: Sequence[str] = FIELDS,
    ) -> Rows[Record]:
        """Returns graphs as the database would read them, and stores nothing. The options are those of `load`."""
        rows = Rows._of(Record, names(fields))
        given_records = self._given(source, given(format=format, id_field=id_field, smiles_field=smiles_field, whole_names=whole_names))
        for batch in batches(given_records):
            rows += self._read(batch, {"graph": True, **show(fields)})
        return rows

    def embed(self, graphs: Structures) -> "numpy.typing.NDArray[numpy.float32]":
        """Returns the model's embedding of each graph, as the rows of a matrix."""
        return self._matrix({"read": batch} for batch in batches(self._queries(graphs)))[1]

    def embeddings(
        self, where: str | None = None, *, params: Params | None = None
    ) -> "tuple[list[str], numpy.typing.NDArray[numpy.float32]]":
        """Returns the ids of the records that pass a filter, and a matrix with the embedding of each."""
        return self._matrix([{"scan": filter_of(where, params)}])

    def export(self, path: FilePath, *, ids: Iterable[str] | None = None, where: str | None = None, params: Params | None = None) -> None:
        """Writes all the records, those of some ids, or those that pass a filter.

        The name ends in .jsonl, .sdf, .smi or .csv, and perhaps .gz; or in .zip, for a GEXF file of each.
        """
        format = _FORMATS.get(os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1])
        if not format:
            raise errors.InputError(f"the name {path} does not tell the format: end it in one of {', '.join(_FORMATS)}")
        if ids is not None and where:
            raise errors.InputError("give ids or where, and not both")
        request: Json = {"scan": filter_of(where, params)} if ids is None else {"get": names(ids)}
        _files.save(path, self._open_client().download({**request, "export": format}))

    def __len__(self) -> int:
        return self.stats().graphs

    def __getitem__(self, id: str) -> Record:
        return self.get([id])[0]

    def __contains__(self, id: object) -> bool:
        return isinstance(id, str) and "record" in self._all({"get": [id]})

    def __iter__(self) -> Iterator[Record]:
        origin = Origin(self._client)
        return (record_of(Record, row["record"], origin) for row in self._ask({"scan": {}, "show": show(FIELDS)}) if "record" in row)

    def _records(self, request: Json) -> Rows[Record]:
        origin = Origin(self._client)
        return self._collect(Record, request, "record", lambda row: record_of(Record, row["record"], origin))

    def _unstored(self, members: Json) -> Record:
        """Returns a record that came with its graph, and keeps that to name it by."""
        whole: Json = {name: members[name] for name in ("id", "props", "graph", "source") if name in members}
        return record_of(Record, members, Origin(self._client, whole))

    def _read(self, records: list[Json], shown: Json) -> Rows[Record]:
        try:
            return self._collect(Record, {"read": records, "show": shown}, "record", lambda row: self._unstored(row["record"]))
        except errors.InputError as error:
            raise explained(error, records) from None

    def _given(self, source: Structures, options: Json | None = None, *, whole: bool = False) -> Iterator[Json]:
        """Yields the records of a request. That of a file stands for all its graphs, and has the options for reading it."""
        options = options or {}
        encoder = Encoder(self._client, self.read_options, options.get("id_field"))
        for entry in entries_of(source, options.get("id_field"), options.get("smiles_field")):
            if isinstance(entry.graph, os.PathLike):
                yield {**_file(entry.graph, options.get("format")), **options, **given(id=entry.id)}
            else:
                yield encoder.record(entry, whole=whole)

    def _queries(self, source: Structures) -> Iterator[Json]:
        """Yields a record of a request for each graph, also for each of a file."""
        for record in self._given(source):
            if "bytes" in record:
                yield from (read._named() for read in self._read([record], {"graph": True}))
            else:
                yield record

    def _one(self, graph: Structures) -> Json:
        if isinstance(graph, str) and graph.strip():  # the commonest, and the quickest
            return {"smiles": graph}
        found = list(itertools.islice(self._queries(graph), 2))
        if len(found) != 1:
            raise errors.InputError(f"expected one graph, and got {'several' if found else 'none'}; search_many takes any number")
        return found[0]

    def _matrix(self, requests: Iterable[Json]) -> "tuple[list[str], numpy.typing.NDArray[numpy.float32]]":
        import numpy

        ids: list[str] = []
        numbers = array.array("f")

        def take(row: Json) -> None:
            if "skipped" in row:
                raise errors.error_of(row["skipped"])
            if record := row.get("record"):
                ids.append(record["id"])
                numbers.extend(map(float, record["embedding"]))

        for request in requests:
            try:
                self._each({**request, "show": {"embedding": True, "props": []}}, take)
            except errors.InputError as error:
                raise explained(error, request.get("read", ())) from None
        return ids, numpy.frombuffer(numbers, numpy.float32).reshape(len(ids), -1 if ids else 0)


def _file(path: FilePath, format: str | None) -> Json:
    """Returns a file as a record of a request. A folder goes as a zip."""
    parts = _files.parts_of(path, format)
    if len(parts) == 1 and parts[0].role == "file":
        content = b"".join(parts[0].content)
    else:
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for part in parts:
                content = b"".join(part.content)
                if part.role != "unreadable":
                    archive.writestr(part.name, content)
                else:
                    archive.writestr(part.name, b"")  # or a TU set would seem whole without it
                    errors.notify(f"{part.name} was left out: {content.decode()}")
        content = packed.getvalue()
    return {"bytes": base64.b64encode(content).decode(), "name": os.path.basename(path)}
