"""Plain values, as the server takes them."""

import json
import numbers
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from . import errors
from ._decode import Json

Costs: TypeAlias = str | Mapping[str, float | str | Mapping[str, float] | Mapping[str, Mapping[str, float]]] | os.PathLike[str]
"""`"unit"`, `"chem"`, `"node-relabel=0.5"`, `{"node-relabel": 0.5}`, or the Path of a costs file."""

Params: TypeAlias = Mapping[str, str | float]
"""The values of the placeholders in a filter: `where="name = :name", params={"name": name}`."""

FilePath: TypeAlias = str | os.PathLike[str]


def is_a(value: object, module: str, name: str) -> bool:
    """Tests for a class of an optional library. If that has not been imported, nothing is of its classes."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def text_of(value: Any) -> str | None:
    """Returns the text of a property, or None for what is missing. A whole number has no point, whatever its type."""
    if value is None or isinstance(value, str):
        return value
    pandas = sys.modules.get("pandas")
    if (pandas and (value is pandas.NA or value is pandas.NaT)) or (isinstance(value, numbers.Number) and value != value):
        return None
    if isinstance(value, bool) or is_a(value, "numpy", "bool_"):
        return str(value).lower()
    if is_a(value, "rdkit.Chem", "Mol"):
        return str(sys.modules["rdkit.Chem"].MolToSmiles(value))
    if is_a(value, "numpy", "ndarray"):
        return str(value.tolist())  # which is not abridged
    return str(value).removesuffix(".0") if isinstance(value, numbers.Real) else str(value)


def texts_of(values: Mapping[Any, object]) -> dict[str, str]:
    return {str(name): text for name, value in values.items() if (text := text_of(value)) is not None}


def names(value: str | Iterable[str]) -> list[str]:
    """Returns a list of ids or fields. One string is not taken for its letters."""
    return [value] if isinstance(value, str) else [text_of(item) or "" for item in value]


def given(**members: object) -> Json:
    """Returns the members of a request that are not None."""
    return {name: value for name, value in members.items() if value is not None}


def filter_of(where: str | None, params: Params | None) -> Json:
    if not params:
        return given(where=where)
    text = {name: value for name, value in params.items() if isinstance(value, str)}
    return given(where=where, params={"text": text, "numbers": {name: params[name] for name in params if name not in text}})


def costs_of(costs: Costs | None) -> object:
    if isinstance(costs, os.PathLike):
        try:
            return json.loads(Path(costs).read_bytes())
        except ValueError as cause:
            raise errors.InputError(f"{costs}: {cause}") from cause
    return {name.replace("_", "-"): cost for name, cost in costs.items()} if isinstance(costs, Mapping) else costs
