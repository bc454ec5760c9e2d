"""Writes a networkx graph as a line of JSON Lines, with the labels that its GraphML file would get."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from . import errors
from ._decode import Json
from ._values import text_of
from .reports import ReadOptions

if TYPE_CHECKING:
    import networkx

_NODE_LABELS = ("label", "type", "element", "symbol", "atom", "kind")
_EDGE_LABELS = ("label", "type", "bond", "order", "kind")


def structure_of(graph: "networkx.Graph", options: ReadOptions) -> Json:
    nodes, edges = dict(graph.nodes(data=True)), list(graph.edges(data=True))
    numbers, ids = {node: i for i, node in enumerate(nodes)}, [str(node) for node in nodes]
    vector = [name.strip() for name in options.node_vector.split(",") if name]
    edge_labels = _labels([data for _, _, data in edges], options.edge_label, _EDGE_LABELS, None)
    line = {
        "nodes": _labels(list(nodes.values()), options.node_label, [name for name in _NODE_LABELS if name not in vector], ids),
        "node_ids": ids,
        "edges": [[numbers[u], numbers[v], label] for (u, v, _), label in zip(edges, edge_labels, strict=True)],
        "directed": graph.is_directed(),
    }
    if vector:
        line["vectors"] = [[_number(node, data, name) for name in vector] for node, data in nodes.items()]
        line["vector_names"] = vector
    return line


def _labels(items: Sequence[Mapping[str, object]], chosen: str, usual: Sequence[str], ids: list[str] | None) -> list[str]:
    """Returns the values of the chosen attribute, or else of the first usual one that has any and does not repeat the ids."""
    for name in () if chosen == "none" else [chosen] if chosen else usual:
        labels = [text_of(item.get(name)) or "" for item in items]
        if any(labels) and (chosen or name != "label" or labels != ids):
            return labels
    if chosen not in ("", "none") and items:
        others = sorted({str(name) for item in items for name in item})
        raise errors.InputError(f"the graph has no attribute {chosen!r} to serve as its labels, but has {others}")
    return [""] * len(items)


def _number(node: object, data: Mapping[str, object], name: str) -> float:
    try:
        return float(text_of(data.get(name)) or "")
    except ValueError:
        raise errors.InputError(f"the node {node!r} has no number in {name!r}, which is a part of its vector") from None
