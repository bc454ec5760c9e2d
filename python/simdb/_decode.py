"""Makes dataclasses of the server's JSON, guided by their annotations."""

import dataclasses
import functools
import types
import typing
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

Json: TypeAlias = dict[str, Any]
T = TypeVar("T")
_Converter: TypeAlias = Callable[[Any], Any]


def decode(kind: type[T], members: Json) -> T:
    """Returns an object of a dataclass. Members that this version does not know are passed over."""
    values = {}
    for member, name, convert in _plan(typing.cast(type, kind)):
        if member in members:
            values[name] = convert(members[member]) if convert else members[member]
    return kind(**values)


@functools.cache
def _plan(kind: type) -> list[tuple[str, str, _Converter | None]]:
    """Lists the member, the attribute and the converter of each field. `from_` stands for the keyword `from`."""
    hints = typing.get_type_hints(kind)
    return [(f.name.rstrip("_"), f.name, _converter(hints[f.name])) for f in dataclasses.fields(kind)]


def _converter(hint: Any) -> _Converter | None:
    """Returns None where the JSON is right as it is."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hint is float:
        return float  # also of "NaN" and "+Inf"
    if origin is tuple:
        return tuple
    if origin in (types.UnionType, typing.Union):  # with None, which is never sent
        return _converter(arguments[0])
    if origin is list and (convert := _converter(arguments[0])):
        return lambda items: [convert(item) for item in items]
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return functools.partial(decode, hint)
    return None
