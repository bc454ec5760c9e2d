"""Holds the package to the server's OpenAPI description: a new request, option or member fails here until Python has it."""

import dataclasses
import inspect
import json
import types
import typing
from typing import Any

import pytest

import simdb
from simdb import Database

Schema: typing.TypeAlias = dict[str, Any]

# Requests and routes whose method has another name.
METHODS = {"follow": "wait", "detach": "start_training"}
# What goes beside a request: all but `interim`, which is for a page, are at work in the methods.
NO_METHOD = {"do", "show", "limit", "interim"}
# Options that a method sets itself, or takes under another name.
NO_PARAMETER = {
    "search": {"queries"},
    "match": {"count", "records"},
    "join": {"records"},
    "contrast": {"records"},
    "diff": {"connected", "whole_rings"},
    "common": {"costs"},
    "load": {"name"},
    "load_pairs": {"name"},
}

# Schemas whose classes have other names.
CLASSES: dict[str, list[type]] = {
    "Comparison": [simdb.Diff, simdb.Common],
    "ContrastReport": [simdb.Contrast],
    "EncoderProgress": [simdb.CurvePoint],
    "Failure": [simdb.Rejection],
    "GraphioNotes": [simdb.Notes],
    "GraphioOptions": [simdb.ReadOptions],
    "QueryStage": [simdb.Stage],
}
# Members that come only on request, or reach the user in another form.
SHOWN = {"embedding", "graph", "layout", "point", "source", "svg"}
NO_ATTRIBUTE = {
    **dict.fromkeys(["Record", "Hit", "Match"], SHOWN),
    "Row": {"error"},
    "Job": {"error"},
    "Result": {"has_bounds", "has_distance", "offset"},
    "Failure": {"kinds", "conflict", "filter", "not_found", "option", "pattern"},
    "GraphioOptions": {"format", "id_field", "smiles_field", "whole_names"},
}
SCALARS = {"string": str, "integer": int, "number": float, "boolean": bool}


@pytest.fixture(scope="module")
def description(drugs: Database) -> Schema:
    return dict(json.loads(b"".join(drugs._client.content("GET", "/v1/openapi.json"))))


def name_of(schema: Schema) -> str:
    return str(schema.get("$ref", "")).rpartition("/")[2]


def test_every_request_has_a_method_with_all_its_options(description: Schema) -> None:
    schemas = description["components"]["schemas"]
    routes: Schema = {operation["operationId"]: {} for path in description["paths"].values() for operation in path.values()}
    for kind, schema in {**routes, **schemas["Request"]["properties"]}.items():
        if kind in NO_METHOD:
            continue
        method = getattr(Database, METHODS.get(kind, kind), None)
        assert method and method.__doc__, f"Database lacks a documented method for {kind}"
        parameters = inspect.signature(method).parameters
        for option, member in schemas.get(name_of(schema), {}).get("properties", {}).items():
            if option in NO_PARAMETER.get(kind, ()):
                continue
            assert option in parameters, f"{kind} lacks the option {option}"
            hint = parameters[option].annotation
            if member.get("type") in SCALARS and option != "node_vector":
                assert_fits(hint, member, schemas, f"{kind}({option})")


def test_variants_of_a_method_have_its_options() -> None:
    def options(method: Any) -> dict[str, object]:
        return {name: (p.annotation, p.default) for name, p in inspect.signature(method).parameters.items()}

    assert options(Database.start_training) == options(Database.train)
    assert {name for name, _ in options(Database.search).items() ^ options(Database.search_many).items()} == {
        "query",
        "queries",
        "id",
        "after",
    }
    assert options(Database.match).keys() ^ options(Database.count).keys() == {"fields"}


def test_every_row_has_a_class_with_all_its_members(description: Schema) -> None:
    schemas = description["components"]["schemas"]
    for member, schema in schemas["Row"]["properties"].items():
        if (name := name_of(schema.get("items", schema))) and member not in NO_ATTRIBUTE["Row"]:
            assert_covers(name, schemas)
    assert_covers("Graph", schemas)


def assert_covers(name: str, schemas: Schema) -> None:
    classes = CLASSES.get(name) or [getattr(simdb, name)]
    hints = {member.rstrip("_"): hint for kind in classes for member, hint in typing.get_type_hints(kind).items()}
    members = schemas[name]["properties"]
    for member in members.keys() - NO_ATTRIBUTE.get(name, set()):
        assert member in hints, f"{name} lacks {member}"
        assert_fits(hints[member], members[member], schemas, f"{name}.{member}")
    for field in (field for kind in classes for field in dataclasses.fields(kind)):
        if field.default is field.default_factory is dataclasses.MISSING:
            assert field.name.rstrip("_") in schemas[name]["required"], f"a row may lack {name}.{field.name}"


def assert_fits(hint: Any, schema: Schema, schemas: Schema, where: str) -> None:
    if "anyOf" in schema:
        assert set(typing.get_args(hint)) == {SCALARS[choice["type"]] for choice in schema["anyOf"]}, where
        return
    if typing.get_origin(hint) in (types.UnionType, typing.Union):
        [hint] = set(typing.get_args(hint)) - {type(None)}
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if name := name_of(schema):
        assert hint in (CLASSES.get(name) or [getattr(simdb, name)]), where
        assert_covers(name, schemas)
    elif "enum" in schema:
        assert list(arguments) == schema["enum"], where
    elif schema["type"] == "array":
        assert origin in (list, tuple), where
        assert_fits(arguments[0], schema["items"], schemas, where)
    elif schema["type"] == "object":
        assert origin is dict, where
        assert_fits(arguments[1], schema["additionalProperties"], schemas, where)
    else:
        assert hint is SCALARS[schema["type"]], where
