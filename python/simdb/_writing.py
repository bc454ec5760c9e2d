"""Loading, changing and deleting records."""

import dataclasses
import io
import itertools
import json
import os
import typing
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, TYPE_CHECKING, Any

from . import _files, _given, errors
from ._decode import Json, decode
from ._http import Part
from ._reading import Reading, batches, explained
from ._values import FilePath, given, is_a, names, text_of, texts_of
from .inputs import Encoder, Entry, Id, Structures, entries_of, id_column, refuse_row_numbers, table_of
from .reports import LoadReport, ReadOptions, Rejection

if TYPE_CHECKING:
    import pandas


class Writing(Reading):
    """The methods that write records. What they have written is on disk when they return."""

    def load(
        self,
        source: "FilePath | IO[bytes] | Reading | Structures",
        *,
        format: str | None = None,
        id_field: str | None = None,
        smiles_field: str | None = None,
        whole_names: bool = False,
        replace: bool = False,
        strict: bool = False,
        node_label: str | None = None,
        edge_label: str | None = None,
        node_vector: Sequence[str] | None = None,
        directed: bool | None = None,
        self_loops: bool = False,
        as_drawn: bool = False,
        parent: bool = False,
        standardize: bool = False,
    ) -> LoadReport:
        """Stores many graphs. Bad ones are reported, and one that is stored already changes nothing.

        The first load fixes the options from `node_label` on, and later ones inherit them.

        Args:
            source: The path of a file or a folder, an open file, another database, a DataFrame, or graphs. A `str` by
                itself is a path. In a list it is a SMILES, so several files are a list of `Path`.
            format: That of a file, if neither its name nor its content tells.
            id_field: The column or the property that has the ids.
            smiles_field: The column that has the graphs.
            whole_names: Lets the name after a SMILES in a file hold blanks.
            replace: Overwrites a different record that has the same id. Otherwise the new one is renamed.
            strict: Raises the error of the first bad record. Those before it stay.
            node_label: The attribute of a network's nodes that gives their labels, or "none".
            edge_label: That of its edges.
            node_vector: The numeric attributes that are each node's vector.
            directed: Makes direction, loops and parallel edges count. By default it is set if the first graph of an
                empty database is a directed one of networkx.
            self_loops: Makes the loops of a node a part of its label.
            as_drawn: Keeps the bonds of a molecule as they are given.
            parent: Compares molecules without counter-ions and solvent.
            standardize: Gives one graph to resonance forms, and to the ways of drawing a salt or a complex.
        """
        self._check_writable()
        if replace:
            refuse_row_numbers(source, id_field)
        vector = None if node_vector is None else ",".join(names(node_vector))
        options = given(format=format, id_field=id_field, smiles_field=smiles_field, whole_names=whole_names, directed=directed)
        options |= given(node_label=node_label, edge_label=edge_label, node_vector=vector, self_loops=self_loops)
        options |= given(as_drawn=as_drawn, parent=parent, standardize=standardize, replace=replace, strict=strict)
        upload = self._upload(source, options)
        report = self._load({"load": options}, upload)
        if report.notes.directed and directed is None and not self.read_options().directed:
            errors.notify("the direction of edges is ignored; to make it count, load into a new database with directed=True")
        return report

    def put(self, graphs: Structures, *, id_field: str | None = None, smiles_field: str | None = None) -> None:
        """Stores graphs, all or none, in place of any records with their ids. The options name the columns of a DataFrame."""
        refuse_row_numbers(graphs, id_field)
        entries = list(entries_of(graphs, id_field, smiles_field))
        if any(isinstance(entry.graph, Id) for entry in entries):
            raise TypeError("put takes graphs, and an Id has none: give db[id]")
        if any(_is_directed(entry) for entry in entries) and not len(self):
            raise errors.InputError("the first load fixes whether direction counts, so load a directed graph before you put one")
        records = list(self._given(entries, whole=True))
        if any("text" in record and "id" not in record for record in records):
            raise errors.InputError("a graph has no name to be stored under: give {id: graph}, or an Entry")
        try:
            self._all({"put": records}, write=True)
        except errors.InputError as error:
            raise explained(error, records) from None

    def update(self, changes: "Mapping[str, Mapping[str, object]] | pandas.DataFrame", *, id_field: str | None = None) -> None:
        """Sets properties, for all the ids or none: `{"aspirin": {"price": 7.5, "note": None}}`.

        None removes a property. In a DataFrame, whose ids are found as in `load`, a missing cell leaves it as it is.
        """
        if isinstance(changes, Mapping):
            request = [
                {"id": text_of(id), "set": texts_of(props), "remove": [name for name, value in props.items() if value is None]}
                for id, props in changes.items()
            ]
        else:
            ids = id_column(changes, id_field)
            request = [{"id": id, "set": texts_of({**cells, ids: None})} for id, cells in table_of(changes, ids)]
        self._all({"update": request}, write=True)

    def delete(self, ids: str | Iterable[str]) -> None:
        """Deletes records with their pairs: all, or none if one is not found."""
        self._all({"delete": names(ids)}, write=True)

    def _load(self, request: Json, upload: list[Part]) -> LoadReport:
        rows: list[Json] = []
        self._each(request, rows.append, upload, write=True)
        report = load_report(rows)
        if report.rejections:
            errors.notify(f"{report.rejected:,} of the records were rejected, the first because of this: {report.rejections[0].message}")
        if report.new_ids:
            old, new = report.new_ids[0]
            errors.notify(f"{report.renamed:,} of the records were renamed, since their ids were taken; the first from {old!r} to {new!r}")
        for warning in report.notes.warnings:
            errors.notify(warning)
        return report

    def _upload(self, source: "FilePath | IO[bytes] | Reading | Structures", options: Json) -> list[Part]:
        """Returns the files that stand for a source, and makes the options of their load fit them."""
        anything: Any = source
        if isinstance(source, str | os.PathLike | io.IOBase) or (hasattr(type(source), "read") and not isinstance(source, Reading)):
            parts = _files.parts_of(anything, options.get("format"))
            if not parts:
                raise errors.InputError(f"the folder {source} holds no file")
            if parts[0].role != "file":
                options["name"] = os.path.basename(os.path.abspath(anything))
            return parts
        if isinstance(source, Reading):
            options.update({name: value for name, value in vars(source.read_options()).items() if value and not options.get(name)})
            return [Part("file", "database.jsonl", source._open_client().download({"scan": {}, "export": "jsonl"}))]
        entries = entries_of(anything, options.get("id_field"), options.get("smiles_field"))
        first = list(itertools.islice(entries, 1))
        if first and isinstance(first[0].graph, os.PathLike):
            return _files.parts_of_several(typing.cast(FilePath, entry.graph) for entry in (*first, *entries))
        id_field, options["format"] = options.pop("id_field", None), "jsonl"
        if "directed" not in options and any(map(_is_directed, first)) and not len(self):
            options["directed"] = True

        def read_options() -> ReadOptions:
            return dataclasses.replace(self.read_options(), **{name: options[name] for name in _LABELS if options.get(name)})

        name = _given.ROWS if is_a(source, "pandas", "DataFrame") or is_a(source, "pandas", "Series") else _given.ITEMS
        return [Part("file", name, _lines(Encoder(self._client, read_options, id_field), itertools.chain(first, entries)))]


_LABELS = ("node_label", "edge_label", "node_vector")


def load_report(rows: Sequence[Json]) -> LoadReport:
    report = decode(LoadReport, next(row["load"] for row in reversed(rows) if "load" in row))
    report.rejections = [decode(Rejection, _given.reworded(row["rejected"])) for row in rows if "rejected" in row]
    report.new_ids = [(row["name"], row["renamed"]) for row in rows if "renamed" in row]
    return report


def _lines(encoder: Encoder, entries: Iterable[Entry]) -> Iterator[bytes]:
    for batch in batches(entries, 64):
        try:
            yield "".join(json.dumps(encoder.line(entry), ensure_ascii=False) + "\n" for entry in batch).encode()
        except UnicodeEncodeError as cause:
            raise errors.InputError("an id, a label or a property is not valid Unicode") from cause


def _is_directed(entry: Entry) -> bool:
    return is_a(entry.graph, "networkx", "DiGraph")
