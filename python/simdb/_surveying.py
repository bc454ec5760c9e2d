"""The questions about a whole collection."""

import itertools
from collections.abc import Sequence
from typing import IO, Literal, TypeVar

from . import errors
from ._decode import Json, decode
from ._http import Part
from ._reading import FIELDS, Reading, record_of, show
from ._tables import Rows
from ._values import Costs, FilePath, Params, costs_of, filter_of, given
from ._writing import Writing
from .contrast import Contrast
from .inputs import Structures
from .records import Origin, Record
from .reports import Mode
from .rows import ClusterMember, Group, NearPair, Picked

R = TypeVar("R", bound=Record)


class Surveying(Writing):
    """The methods that look at all the records, or at those that pass `where`.

    After `timeout` seconds each returns the rows so far, marked as incomplete.
    """

    def dedupe(
        self,
        *,
        same: Literal["graph", "molecule", "parent", "tautomer"] | None = None,
        within: float | None = None,
        costs: Costs | None = None,
        timeout: float | None = None,
        where: str | None = None,
        params: Params | None = None,
        fields: Sequence[str] = FIELDS,
    ) -> Rows[Group]:
        """Returns the groups of duplicates, and deletes nothing.

        Args:
            same: By default isomorphic graphs. `molecule` counts charges, isotopes and stereo too, `parent` first drops
                counter-ions and solvent, and `tautomer` also lets hydrogens move.
            within: Groups graphs that are linked by chains of pairs at no more than this distance.
        """
        options = given(**filter_of(where, params), same=same, within=within, costs=costs_of(costs), timeout=timeout)
        origin, numbers = Origin(self._client), itertools.count(1)

        def group(row: Json) -> Group:
            stored = {record["id"]: record for record in row.get("records", ())}
            return Group(number=next(numbers), records=[record_of(Record, stored.get(id, {"id": id}), origin) for id in row["group"]])

        return self._collect(Group, {"dedupe": options, "show": show(fields)}, "group", group)

    def join(
        self,
        other: "Reading | FilePath | IO[bytes] | Structures | None" = None,
        *,
        within: float | None = None,
        k: int | None = None,
        mode: Mode | None = None,
        costs: Costs | None = None,
        change: bool = False,
        difference: str | None = None,
        at_least: float | None = None,
        timeout: float | None = None,
        where: str | None = None,
        params: Params | None = None,
        fields: Sequence[str] = FIELDS,
    ) -> Rows[NearPair]:
        """Returns every pair `within` a distance, or each graph with its `k` nearest.

        Args:
            other: Where `b` comes from, if not from this database: another, or anything that `load` takes.
            change: Gives each pair the fragment that becomes another, as in `Cl*>>C*`.
            difference: A field; gives each pair that number of `b`, less that of `a`.
            at_least: Keeps the pairs that differ by so much, either way.
        """
        options = given(**filter_of(where, params), within=within, k=k, mode=mode, costs=costs_of(costs), timeout=timeout)
        options |= given(change=change, difference=difference, at_least=at_least)
        origin = Origin(self._client, request={"costs": options.get("costs")})

        def pair(row: Json) -> NearPair:
            found = decode(NearPair, row["near_pair"])
            found._origin = found.a._origin = found.b._origin = origin
            if other is not None:
                found.b = self._unstored(row["near_pair"]["b"])
            return found

        shown = {**show(fields), "graph": other is not None}
        return self._collect(NearPair, {"join": options, "show": shown}, "near_pair", pair, self._second(other))

    def cluster(
        self,
        within: float,
        *,
        costs: Costs | None = None,
        timeout: float | None = None,
        where: str | None = None,
        params: Params | None = None,
        fields: Sequence[str] = FIELDS,
    ) -> Rows[ClusterMember]:
        """Returns each record with its Taylor-Butina cluster, in which it is `within` a distance of the centre."""
        options = given(**filter_of(where, params), within=within, costs=costs_of(costs), timeout=timeout)
        return self._members(ClusterMember, "cluster_member", {"cluster": options, "show": show(fields)}, None)

    def pick(
        self,
        n: int,
        *,
        avoid: "Reading | FilePath | IO[bytes] | Structures | None" = None,
        seed: int | None = None,
        effort: float | None = None,
        costs: Costs | None = None,
        timeout: float | None = None,
        where: str | None = None,
        params: Params | None = None,
        fields: Sequence[str] = FIELDS,
    ) -> Rows[Picked]:
        """Returns a diverse subset: again and again, the record that is farthest from its nearest pick.

        Args:
            avoid: Graphs that count as picked already: another database, or anything that `load` takes.
            seed: Chooses the first, unless there are graphs to avoid.
        """
        options = given(**filter_of(where, params), n=n, seed=seed, effort=effort, costs=costs_of(costs), timeout=timeout)
        return self._members(Picked, "picked", {"pick": options, "show": show(fields)}, self._second(avoid))

    def contrast(
        self,
        by: str,
        *,
        classes: bool = False,
        split: float | None = None,
        rounds: int | None = None,
        alpha: float | None = None,
        limit: int | None = None,
        all: bool = False,
        timeout: float | None = None,
        where: str | None = None,
        params: Params | None = None,
    ) -> Contrast:
        """Returns the Weisfeiler-Lehman patterns that best tell a field's classes apart, as `patterns --by` does.

        Args:
            by: The field. Numbers fall into `low` and `high`, at the median.
            classes: Makes each value a class.
            split: The greatest number that is low.
            rounds: The depth of the deepest patterns; by default 3.
            alpha: Bounds the chance of listing any pattern that has nothing to do with the classes; by default 0.05.
            limit: The most patterns; by default 20.
            all: Lists those too that a better one explains.
            timeout: Studies the largest random sample that can be done in so many seconds.
        """
        options = given(**filter_of(where, params), by=by, classes=classes, split=split, alpha=alpha, limit=limit, all=all)
        options |= given(rounds=-1 if rounds == 0 else rounds, timeout=timeout)  # the protocol takes 0 for the default
        report = decode(Contrast, self._all({"contrast": {**options, "records": True}})["contrast"])
        for pattern in report.patterns:
            pattern._classes = report.classes
            for example in pattern.examples:
                example._origin = Origin(self._client)
        if report.unread:
            errors.notify(f"the time ran out, so {report.unread:,} of the records were not studied")
        return report

    def _members(self, kind: type[R], member: str, request: Json, upload: list[Part] | None) -> Rows[R]:
        origin = Origin(self._client)
        return self._collect(
            kind, request, member, lambda row: record_of(kind, {**row.get("records", [{}])[0], **row[member]}, origin), upload
        )

    def _second(self, source: "Reading | FilePath | IO[bytes] | Structures | None") -> list[Part] | None:
        """Returns the upload of a second collection."""
        if isinstance(source, Reading) and (theirs := source.read_options()) != (ours := self.read_options()) and len(source):
            raise errors.SchemaError(f"the databases were loaded with different options: {ours} and {theirs}")
        return None if source is None else self._upload(source, {})
