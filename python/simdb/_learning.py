"""Labelled pairs, and the model that learns from them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO

from . import _files, errors
from ._decode import Json, decode
from ._tables import Rows
from ._values import Costs, FilePath, costs_of, given, names
from ._writing import Writing
from .inputs import Structures
from .reports import Architecture, EvalReport, Job, LabelReport, LoadReport, Mode, PairKind, RecallReport, TrainReport
from .rows import Pair


class Learning(Writing):
    """The methods that label, train and judge. docs/training.md explains them."""

    def pairs(self) -> Rows[Pair]:
        """Returns the labelled pairs."""
        return self._collect(Pair, {"pairs": True}, "pair", lambda row: decode(Pair, row["pair"]))

    def put_pairs(self, pairs: Iterable[Pair]) -> None:
        """Stores labelled pairs of stored graphs, all or none."""
        self._all({"put_pairs": [vars(pair) for pair in pairs]}, write=True)

    def load_pairs(self, source: FilePath | IO[bytes], *, strict: bool = False) -> LoadReport:
        """Stores the pairs of a table with the columns `a`, `b`, and `ged` or `similarity`."""
        return self._load({"load_pairs": {"strict": strict}}, _files.parts_of(source))

    def clear_pairs(self) -> None:
        """Deletes all the labelled pairs."""
        self._all({"clear_pairs": True}, write=True)

    def label(
        self, n: int, *, costs: Costs | None = None, exclude: Iterable[str] = (), seed: int | None = None, timeout: float | None = None
    ) -> LabelReport:
        """Has the solver label `n` useful pairs, none with an id in `exclude`. After `timeout` seconds it keeps those so far."""
        members: Json = {}
        try:
            request = {"label": given(n=n, costs=costs_of(costs), exclude=names(exclude), seed=seed, timeout=timeout)}
            self._each(request, members.update, write=True)
        except errors.DeadlineError:
            errors.notify("the time ran out, so there are fewer pairs")
        return decode(LabelReport, members["label"])

    def train(
        self,
        *,
        budget: float | None = None,
        costs: Costs | None = None,
        exclude: Iterable[str] = (),
        seed: int | None = None,
        kind: PairKind | None = None,
        architecture: Architecture | None = None,
    ) -> TrainReport:
        """Labels pairs if there are too few, trains a model, and puts it to use. Searches go on meanwhile.

        Args:
            budget: The seconds to spend on labelling and training.
            costs: Those of the distances to learn. The model serves no search under others.
            exclude: Ids that take no part, such as those of test queries.
            seed: Repeats a run on the same machine, unless there is a budget.
            kind: The pairs to learn from, if there are both kinds.
            architecture: `paper` for the published one.
        """
        options = given(budget=budget, costs=costs_of(costs), exclude=names(exclude), seed=seed, kind=kind, architecture=architecture)
        return decode(TrainReport, self._all({"train": options}, write=True)["train"])

    def start_training(
        self,
        *,
        budget: float | None = None,
        costs: Costs | None = None,
        exclude: Iterable[str] = (),
        seed: int | None = None,
        kind: PairKind | None = None,
        architecture: Architecture | None = None,
    ) -> Job:
        """Starts `train` and returns at once. The job runs for as long as the server does; see `wait` and `cancel`."""
        options = given(budget=budget, costs=costs_of(costs), exclude=names(exclude), seed=seed, kind=kind, architecture=architecture)
        return decode(Job, self._all({"train": options, "detach": True}, write=True)["job"])

    def eval(self, queries: "Structures | None" = None, truth: Iterable[Pair] = (), *, costs: Costs | None = None) -> EvalReport:
        """Judges the model on the pairs that training held out; or on `queries`, by the `truth` of their pairs with stored graphs."""
        records = None if queries is None else list(self._queries(queries))
        options = given(queries=records, truth=[vars(pair) for pair in truth] or None, costs=costs_of(costs))
        return decode(EvalReport, self._all({"eval": options})["eval"])

    def recall(
        self,
        *,
        queries: int | None = None,
        ids: Iterable[str] = (),
        k: int | None = None,
        modes: Sequence[Mode] = (),
        efforts: Sequence[float] = (),
        costs: Costs | None = None,
        seed: int | None = None,
    ) -> RecallReport:
        """Measures how many of the `k` true neighbours each mode finds, for some stored `ids` or for so many random `queries`."""
        options = given(queries=queries, ids=names(ids) or None, k=k, modes=names(modes) or None, efforts=list(efforts) or None)
        return decode(RecallReport, self._all({"recall": given(**options, costs=costs_of(costs), seed=seed)})["recall"])

    def export_model(self, path: FilePath) -> None:
        """Writes the model to a file."""
        _files.save(path, self._open_client().download({"export_model": True, "export": "file"}))

    def import_model(self, source: FilePath | IO[bytes]) -> None:
        """Puts the model of a file to use, and embeds every graph with it."""
        self._all({"import_model": True}, _files.parts_of(source), write=True)

    def remove_model(self) -> None:
        """Deletes the model and its embeddings. The graphs and the labelled pairs stay."""
        self._all({"remove_model": True}, write=True)

    def use_builtin_model(self) -> None:
        """Puts to use the model for molecules that comes with simdb. It makes searches quicker, and adds the mode `fast`."""
        self.import_model(Path(__file__).with_name("molecules.model"))
        options = self.read_options()
        if "none" in (options.node_label, options.edge_label) or any("smiles" not in record.fields for record in self.scan(limit=1)):
            errors.notify("the built-in model knows molecules with their elements and bonds, and may rank these graphs poorly; use train")
