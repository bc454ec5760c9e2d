"""The questions that start from a query: what is near it, what contains it, and how it differs from another."""

import collections
import contextlib
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from pathlib import Path
from typing import TypeVar

from . import _rdkit, errors
from ._decode import Json, decode
from ._progress import Meter
from ._reading import FIELDS, Reading, batches, explained, record_of, show
from ._tables import Rows
from ._values import Costs, Params, costs_of, filter_of, given, is_a, names
from .inputs import Encoder, Entry, Id, Smarts, Structure, Structures, entries_of
from .records import Origin, Record
from .reports import Mode, Progress
from .rows import Common, Comparison, Diff, Match, Result, Tally

C = TypeVar("C", bound=Comparison)


class Searching(Reading):
    """The methods that take queries."""

    def search(
        self,
        query: "Structure | None" = None,
        k: int | None = None,
        *,
        id: str | None = None,
        mode: Mode | None = None,
        within: float | None = None,
        costs: Costs | None = None,
        effort: float | None = None,
        timeout: float | None = None,
        where: str | None = None,
        params: Params | None = None,
        contains: str | None = None,
        exclude: Iterable[str] = (),
        partial: bool = False,
        after: str | None = None,
        fields: Sequence[str] = (),
    ) -> Result:
        """Returns the stored graphs that are the fewest edits from a query.

        Args:
            query: A SMILES, an RDKit molecule, a networkx graph, a Record, or the Path of a file.
            k: The number of hits: 10, or with `within` all.
            id: That of a stored graph, in place of `query`. It is left out of the hits.
            mode: By default `refined`. `exact` proves the answer, `fast` needs a model, and `wl` gives no distances.
            within: The greatest distance of a hit.
            costs: What each edit costs; by default 1.
            effort: Trades time for recall; by default 1.
            timeout: The seconds after which the best hits so far are returned, marked as incomplete.
            where: A filter, which is applied before the nearest are chosen.
            params: The values of its placeholders.
            contains: A SMARTS pattern that hits must match.
            exclude: Ids that may not be hits.
            partial: Lets a cluster answer without a shard that is down, marked as incomplete.
            after: The `next` of the previous page.
            fields: The computed fields that each hit is to come with. Without `smiles`, that is fetched when it is used.
        """
        if query is None and id is None:
            raise errors.InputError("the query is None, as from a MolFromSmiles that failed: give a graph, or the id= of a stored one")
        if query is not None and id is not None:
            raise errors.InputError("give a query, or the id= of a stored one, and not both")
        options = given(k=k, mode=mode, within=within, costs=costs_of(costs), effort=effort, timeout=timeout, contains=contains)
        options |= given(**filter_of(where, params), exclude=names(exclude) or None, partial=partial or None, after=after)
        return self._search([self._one(query if id is None else Id(id))], options, fields, None)[0]

    def search_many(
        self,
        queries: Structures,
        k: int | None = None,
        *,
        mode: Mode | None = None,
        within: float | None = None,
        costs: Costs | None = None,
        effort: float | None = None,
        timeout: float | None = None,
        where: str | None = None,
        params: Params | None = None,
        contains: str | None = None,
        exclude: Iterable[str] = (),
        partial: bool = False,
        fields: Sequence[str] = (),
    ) -> Rows[Result]:
        """Returns the result of `search` for each query, in order. They run on all cores, and `timeout` is for each.

        A bad query, or an id that is not stored, gives a Notice. Its result has no hits, and says why in `skipped`.
        """
        options = given(k=k, mode=mode, within=within, costs=costs_of(costs), effort=effort, timeout=timeout, contains=contains)
        options |= given(**filter_of(where, params), exclude=names(exclude) or None, partial=partial or None)
        total = len(queries) if isinstance(queries, Sized) and not isinstance(queries, str) else 0
        return self._search(self._lenient_queries(queries), options, fields, total)

    def match(
        self,
        patterns: "Structures | None" = None,
        *,
        smarts: str | Iterable[str] = (),
        limit: int | None = None,
        stereo: bool = False,
        partial: bool = False,
        timeout: float | None = None,
        where: str | None = None,
        params: Params | None = None,
        fields: Sequence[str] = FIELDS,
    ) -> Rows[Match]:
        """Returns the stored graphs that contain a pattern, once for each pattern that they contain.

        Args:
            patterns: One graph or many. A `str` is a SMILES. An RDKit query, a `Smarts` and the Path of a .smarts file are patterns.
            smarts: One SMARTS pattern or many.
            limit: The most graphs for each pattern.
            stereo: Makes the configurations that a pattern states count.
            partial: Lets a cluster answer without a shard that is down, marked as incomplete.
            timeout: The seconds after which the matches so far are returned, marked as incomplete.
        """
        options = given(**filter_of(where, params), limit=limit, stereo=stereo, partial=partial, timeout=timeout, records=True)
        return self._match(patterns, smarts, options, fields)[0]

    def count(
        self,
        patterns: "Structures | None" = None,
        *,
        smarts: str | Iterable[str] = (),
        limit: int | None = None,
        stereo: bool = False,
        partial: bool = False,
        timeout: float | None = None,
        where: str | None = None,
        params: Params | None = None,
    ) -> Rows[Tally]:
        """Returns, for each pattern, how many graphs `match` would find."""
        options = given(**filter_of(where, params), limit=limit, stereo=stereo, partial=partial, timeout=timeout, count=True)
        return self._match(patterns, smarts, options, ())[1]

    def diff(self, a: Structure, b: Structure, *, costs: Costs | None = None, timeout: float | None = 10) -> Diff:
        """Returns the cheapest edits that turn `a` into `b`, or the best that were found in `timeout` seconds."""
        return self._compare(Diff, "diff", a, b, given(costs=costs_of(costs), timeout=timeout))

    def common(
        self, a: Structure, b: Structure, *, connected: bool = False, whole_rings: bool = False, timeout: float | None = 10
    ) -> Common:
        """Returns the subgraph with the most edges that both graphs have, or the best that was found in `timeout` seconds.

        Args:
            connected: Asks for one piece.
            whole_rings: Admits an edge of a cycle only if it is on a cycle of the subgraph too.
        """
        return self._compare(Common, "common", a, b, given(connected=connected, whole_rings=whole_rings, timeout=timeout))

    def _lenient_queries(self, source: Structures) -> Iterator[Json]:
        """Is `_queries`, but for a bad one it yields why that is `skipped`."""
        encoder = Encoder(self._client, self.read_options)
        for entry in entries_of(source):
            if isinstance(entry.graph, os.PathLike):
                yield from self._queries(entry)
                continue
            try:
                yield encoder.record(entry)
            except errors.InputError as error:
                yield {"id": entry.id, "skipped": error}

    def _answers(self, queries: list[Json], request: Callable[[list[Json]], Json], take: Callable[[Json, Json], None]) -> None:
        """Hands over each query in order, with its row: a `result`, or the error for which it is `skipped`."""
        waiting = collections.deque(queries)

        def pass_skipped() -> None:
            while waiting and "skipped" in waiting[0]:
                query = waiting.popleft()
                take(query, query)

        def answer(row: Json) -> None:
            if "result" in row or "skipped" in row:
                pass_skipped()
                take(waiting.popleft(), row if "result" in row else {"skipped": errors.error_of(row["skipped"])})

        while good := [query for query in waiting if "skipped" not in query]:
            try:
                self._each(request(good), answer)
                break
            except errors.InputError as error:  # the server reads all the queries before it answers any
                if not (found := re.match(r'the request at "/search/queries/(\d+)": ', str(error))):
                    raise
                good[int(found[1])]["skipped"] = explained(error, good)
        pass_skipped()

    def _search(self, queries: Iterable[Json], options: Json, fields: Sequence[str], total: int | None) -> Rows[Result]:
        """With a total of None there is one query, and its fault is raised."""
        if options.get("k") == 0:
            raise errors.InputError("k must be at least 1")
        fields = names(fields)
        results = Rows._of(Result, fields)
        with contextlib.closing(Meter(self.progress)) as meter:

            def take(query: Json, row: Json) -> None:
                if "result" in row:
                    result = self._result(row["result"], query, options.get("costs"))
                elif total is None:
                    raise row["skipped"] from None
                else:
                    result = _skipped(query, str(row["skipped"]), options.get("mode", "refined"))
                result._fields = fields
                results.append(result)
                if total not in (None, 1):
                    meter.update(Progress(stage="search", done=len(results), total=total if total and total >= len(results) else 0))

            for batch in batches(queries):
                self._answers(batch, lambda good: {"search": {"queries": good, **options}, "show": show(fields)}, take)
        if skipped := [i for i, result in enumerate(results) if result.skipped]:
            first = f"the first, number {skipped[0]}, because of this: {results[skipped[0]].skipped}"
            errors.notify(f"{len(skipped):,} of the queries were skipped, and have no hits; {first}")
        if incomplete := sum(result.incomplete for result in results):
            results.incomplete = True
            errors.notify(f"graphs may have been missed in {incomplete:,} of the searches, which are marked as incomplete")
        return results

    def _result(self, members: Json, query: Json, costs: object) -> Result:
        result = decode(Result, members)
        result.query._origin = Origin(self._client, query)
        origin = Origin(self._client, request={"queries": [query], "costs": costs})
        for rank, hit in enumerate(result.hits, members["offset"] + 1):
            hit.query, hit.rank, hit._origin = result.query.id, rank, origin
            if not members["has_bounds"]:
                hit.lower = hit.upper = None
            if not members["has_distance"]:
                hit.distance = None
        return result

    def _match(
        self, source: "Structures | None", smarts: str | Iterable[str], options: Json, fields: Sequence[str]
    ) -> tuple[Rows[Match], Rows[Tally]]:
        if source is None and isinstance(smarts, tuple) and not smarts:
            raise errors.InputError("give patterns, or smarts=")
        entries = [pattern for entry in entries_of(() if source is None else source) for pattern in _as_patterns(entry)]
        patterns = list(self._queries([*entries, *map(Smarts, names(smarts))]))
        labels = [pattern.get("id") or pattern.get("smiles", "") for pattern in patterns]
        origins = [Origin(self._client, request={"patterns": [pattern], "stereo": options["stereo"]}) for pattern in patterns]
        matches, tallies = Rows._of(Match, names(fields)), Rows._of(Tally)

        def take(row: Json) -> None:
            if found := row.get("match"):
                matches.append(record_of(Match, {**found, "query": labels[found["pattern"]]}, origins[found["pattern"]]))
            elif "tally" in row:
                tallies.append(decode(Tally, {**row["tally"], "query": labels[len(tallies)]}))

        try:
            if patterns:
                self._each({"match": {"patterns": patterns, **options}, "show": show(fields)}, take)
        except errors.InputError as error:
            raise explained(error, patterns) from None
        for tally in tallies:
            if tally.warning:
                errors.notify(f"{tally.query}: {tally.warning}")
        if any(tally.incomplete for tally in tallies):
            matches.incomplete = tallies.incomplete = True
            errors.notify("the time ran out, so there may be more matches")
        return matches, tallies

    def _compare(self, kind: type[C], name: str, a: Structure, b: Structure, options: Json) -> C:
        pair = [self._one(a), self._one(b)]
        try:
            row = self._all({name: {"a": pair[0], "b": pair[1], **options}, "show": {"svg": "pair", **show(FIELDS)}})
        except errors.InputError as error:
            raise explained(error, pair) from None
        comparison = decode(kind, row["comparison"])
        comparison._svg = row["svg"]
        comparison.a._origin, comparison.b._origin = (Origin(self._client, record) for record in pair)
        return comparison


def _skipped(query: Json, reason: str, mode: Mode) -> Result:
    record = Record(id=query.get("id") or query.get("smiles", ""))
    return Result(query=record, mode=mode, incomplete=False, next="", unused_model="", skipped=reason)


def _as_patterns(entry: Entry) -> list[Entry]:
    """Returns the patterns of a .smarts file or of an RDKit query. Anything else is a graph, and stays as it is."""
    if isinstance(entry.graph, Path) and entry.graph.suffix.lower() in (".smarts", ".sma"):
        lines = [line.strip().split(maxsplit=1) for line in entry.graph.expanduser().read_text("utf-8-sig").splitlines()]
        return [Entry(Smarts(words[0]), words[-1]) for words in lines if words and not words[0].startswith("#")]
    smarts = _rdkit.smarts_of(entry.graph) if is_a(entry.graph, "rdkit.Chem", "Mol") else None
    return [Entry(Smarts(smarts), entry.id) if smarts else entry]
