"""The answers that are plain values. Times are in seconds."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Mode: TypeAlias = Literal["wl", "fast", "refined", "exact"]
PairKind: TypeAlias = Literal["distance", "similarity"]
Architecture: TypeAlias = Literal["", "paper"]


@dataclass(kw_only=True)
class Progress:
    """How far a stage has come. `total` is 0 if it is not known. The rest is set while a network trains."""

    stage: str
    done: int
    total: int
    loss: float = 0
    validation_loss: float = 0
    remaining: float = 0


@dataclass(kw_only=True)
class Rejection:
    """A bad record. `record` counts from 0 and `line` from 1."""

    message: str
    reason: str = ""
    file: str = ""
    record: int = 0
    line: int = 0


@dataclass(kw_only=True)
class Notes:
    """What a load made of networks: the attributes that gave the labels, the others, and the edges of special kinds."""

    node_label: str
    edge_label: str
    node_attrs: list[str] = field(default_factory=list)
    edge_attrs: list[str] = field(default_factory=list)
    directed: int
    parallel: int
    self_loops: int
    warnings: list[str] = field(default_factory=list)


@dataclass(kw_only=True)
class LoadReport:
    """What a load did. Of the records that were `stored`, some may be `renamed` or `completed`."""

    read: int
    stored: int
    unchanged: int
    renamed: int
    completed: int
    rejected: int
    pairs: int
    notes: Notes = field(repr=False)
    rejections: list[Rejection] = field(default_factory=list, repr=False)
    new_ids: list[tuple[str, str]] = field(default_factory=list, repr=False)
    """For each record that was renamed, the id that was taken and the one that it got."""


@dataclass(kw_only=True)
class ReadOptions:
    """The options that the first load fixed, with which all graphs are read."""

    node_label: str
    edge_label: str
    node_vector: str
    directed: bool
    self_loops: bool
    as_drawn: bool
    parent: bool
    standardize: bool


@dataclass(kw_only=True)
class ModelStats:
    """The model in use. Its `generation` rises with each new one."""

    architecture: Architecture
    kind: PairKind
    costs: str
    generation: int
    embedding_bytes: int
    fast_only: bool = False
    """Training did not show that it helps a `refined` search, which so goes without it."""
    checksum: str = ""
    """Of its file: the same in all databases that have this model."""
    unembedded: bool = False
    """Its training had no time to embed every graph, so `fast` is slower until `check(rebuild=True)`."""


@dataclass(kw_only=True)
class ReplicaStats:
    """One copy of a shard of a cluster, or of its catalogue."""

    shard: str
    node: str
    state: str
    """`serving`, `read-only`, `no quorum`, `catching up`, `moving`, `diverged` or `down`."""
    graphs: int
    lag: int
    """In entries of the shard's log, behind the furthest replica."""


@dataclass(kw_only=True)
class Stats:
    """The size of a database."""

    graphs: int
    nodes: int
    edges: int
    pairs: int
    disk_bytes: int
    model: ModelStats | None = None
    replicas: list[ReplicaStats] = field(default_factory=list)
    """Those of a cluster. One database has none."""


@dataclass(kw_only=True)
class CheckReport:
    """How much was verified, and what is wrong with it."""

    graphs: int
    pairs: int
    problems: list[str] = field(default_factory=list)


@dataclass(kw_only=True)
class Stage:
    """A step of a search, with the candidates that went in and came out."""

    name: str
    in_: int
    out: int
    time: float


@dataclass(kw_only=True)
class LabelReport:
    """The pairs that were `added`, how many of those are `proven`, and how many there are now."""

    added: int
    proven: int
    total: int


@dataclass(kw_only=True)
class Metrics:
    """How well predicted similarities agree with true ones."""

    mse: float
    spearman: float
    kendall: float
    precision_at10: float
    precision_at20: float


@dataclass(kw_only=True)
class EvalReport:
    """The metrics of each network, and of the WL score."""

    queries: int
    pairs: int
    teacher: Metrics
    student: Metrics
    wl: Metrics


@dataclass(kw_only=True)
class RecallRow:
    """The share of the true neighbours that a mode finds at an effort, and the time of a query."""

    mode: Mode
    effort: float
    recall: float
    time: float


@dataclass(kw_only=True)
class RecallReport:
    """Recall against `exact`."""

    k: int
    queries: int
    rows: list[RecallRow] = field(default_factory=list)


@dataclass(kw_only=True)
class CurvePoint:
    """The losses at a step of training."""

    stage: str
    step: int
    steps: int
    loss: float
    validation_loss: float
    remaining: float


@dataclass(kw_only=True)
class Verdict:
    """The recall of the default search with a new model and without, and the solver's `work` with it, as a ratio."""

    queries: int
    with_: float
    without: float
    work: float
    helps: bool
    """If not, only `fast` uses the model."""


@dataclass(kw_only=True)
class TrainReport:
    """What a training run learned from, and how well. `pandas.DataFrame(report.curve)` is ready to plot."""

    labelled: int
    excluded: int
    train_pairs: int
    validation_pairs: int
    teacher: Metrics
    student: Metrics
    baseline_mse: float = 0.0
    """Of the best constant, on the validation pairs: a useful student has less."""
    recall: RecallReport | None = None
    previous_recall: float | None = None
    """That of `fast` on the same queries with the model that was replaced, which may have learned from them."""
    verdict: Verdict | None = None
    unjudged: str = ""
    """Why there is no verdict, or one on too few queries to count: similarity, time, graphs or error."""
    unembedded: bool = False
    """The budget was too short to embed every graph: see `ModelStats.unembedded`."""
    curve: list[CurvePoint] = field(default_factory=list, repr=False)


@dataclass(kw_only=True)
class Job:
    """A load, a labelling, a training run, the import of a model or a rebuild. `Database.wait` raises its error."""

    id: str
    kind: str
    state: str
    """One of running, done, failed and canceled."""
    started: str
    seconds: float
    progress: Progress | None = None
