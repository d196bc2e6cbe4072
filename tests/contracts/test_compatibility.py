from enum import StrEnum
from typing import Annotated, NamedTuple
from uuid import UUID

import pytest
from pydantic import ConfigDict, Field, create_model

from journey_contracts.base import Model
from tools.generated.compatibility import breaking_changes

Two = StrEnum("Two", ["a", "b"])
Three = StrEnum("Three", ["a", "b", "c"])


class Pair(NamedTuple):
    label: str
    id: str


class Triple(NamedTuple):
    label: str
    id: str
    more: str = ""


class Sourceless(Model):
    # Or pydantic would search every loaded module for each made-up model's source.
    model_config = ConfigDict(use_attribute_docstrings=False)


def model(**fields):
    return create_model("Part", __base__=Sourceless, **fields)


def changes(old, new):
    return breaking_changes(old.model_json_schema(), new.model_json_schema())


def bounded(kind, **bounds):
    return Annotated[kind, Field(**bounds)]


DEPTHS = {
    "at the top": lambda part: part,
    "in a part": lambda part: model(part=part),
    "in an optional part": lambda part: model(part=(part | None, None)),
    "in a list within a map": lambda part: model(parts=dict[str, tuple[part, ...]]),
    "in a pair": lambda part: model(pair=tuple[int, part]),
}
at_any_depth = pytest.mark.parametrize("place", DEPTHS.values(), ids=DEPTHS)

BREAKS = {
    "a removed field": ({"x": (int, 0), "y": int}, {"y": int}, ".x was removed"),
    "a renamed field": ({"x": (int, 0)}, {"z": (int, 0)}, ".x was removed or renamed"),
    "a removed field called title": ({"title": str, "y": int}, {"y": int}, ".title was removed"),
    "a new required field": ({"x": int}, {"x": int, "y": int}, ".y is new and required"),
    "a field made required": ({"x": (int, 0)}, {"x": int}, ".x became required"),
    "a field made optional": ({"x": int}, {"x": (int, 0)}, ".x became optional"),
    "another type": ({"x": int}, {"x": str}, "type changed"),
    "another type of member": ({"x": list[int]}, {"x": list[float]}, ".x[]: type changed"),
    "another format": ({"x": str}, {"x": UUID}, "format changed"),
    "null allowed": ({"x": int}, {"x": int | None}, "anyOf changed"),
    "null forbidden": ({"x": int | None}, {"x": int}, "anyOf changed"),
    "one more alternative": ({"x": int | None}, {"x": int | str | None}, "anyOf changed"),
    "a narrower bound": ({"x": bounded(int, ge=0)}, {"x": bounded(int, ge=1)}, "minimum changed"),
    "a wider bound": ({"x": bounded(int, le=1)}, {"x": bounded(int, le=2)}, "maximum changed"),
    "a new bound": ({"x": str}, {"x": bounded(str, max_length=9)}, "maxLength changed"),
    "a dropped bound": ({"x": bounded(str, pattern="^a")}, {"x": str}, "pattern changed"),
    "an enum that grew": ({"x": Two}, {"x": Three}, "enum changed"),
    "an enum that shrank": ({"x": Three}, {"x": Two}, "enum changed"),
    "a longer tuple": ({"x": Pair}, {"x": Triple}, "maxItems changed"),
    "another default": ({"x": (int, 0)}, {"x": (int, 1)}, "default changed"),
}


@at_any_depth
@pytest.mark.parametrize(("old", "new", "told"), BREAKS.values(), ids=BREAKS)
def test_each_kind_of_break_is_caught(old, new, told, place):
    assert told in "\n".join(changes(place(model(**old)), place(model(**new))))


@at_any_depth
def test_a_new_optional_field_is_allowed(place):
    assert changes(place(model(x=int)), place(model(x=int, y=(Two | None, None)))) == []


def test_what_is_not_on_the_wire_may_change():
    reordered = StrEnum("Renamed", ["b", "a"])
    old = model(x=Two, y=int | str)
    new = model(y=(str | int, Field(description="Explained.")), x=reordered)
    assert changes(old, new) == []


def test_a_model_that_forbids_unknown_fields_can_gain_none():
    strict = ConfigDict(extra="forbid")
    old = create_model("Part", __config__=strict, x=int)
    new = create_model("Part", __config__=strict, x=int, y=(int, 0))
    assert changes(old, new) == ["data.y is new, and the old reader does not ignore unknown fields"]


def test_a_model_that_holds_itself_is_compared():
    def tree(kind):
        class Tree(Model):
            value: kind
            branches: tuple["Tree", ...] = ()

        return Tree

    assert changes(tree(int), tree(int)) == []
    assert changes(tree(int), tree(str)) == ['data.value: type changed from "integer" to "string"']
