"""Graphs that are given as objects travel as a file. Its rejections are put back in the caller's terms."""

from ._decode import Json

ROWS, ITEMS = "<row>/graph.jsonl", "<item>/graph.jsonl"
_NOUNS = {ROWS: "row", ITEMS: "item"}


def reworded(failure: Json) -> Json:
    """Returns a failure of the protocol, which names the position of a graph in place of a line of that file."""
    if not (noun := _NOUNS.get(failure.get("file", ""))):
        return failure
    place, reason = f"{noun} {failure.get('record', 0)}", failure["reason"]
    if reason.startswith("expected a graph"):  # of the line that stands for a missing one
        reason, message = "it has no molecule or graph", f"{place} has no molecule or graph"
    else:
        message = f"{place}: {reason}"
    return {**failure, "message": message, "reason": reason, "file": "", "line": 0}
