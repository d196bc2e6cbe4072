"""Whether old and new code can read each other's events.

Both run at once during an upgrade, and Kafka keeps old events, so each must accept all that the
other can write. A wider bound or a new enum member breaks the old reader, just as a narrower one
breaks the new. That leaves one safe change: a new optional field. So any keyword that is not known
to be harmless must stay as it was.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

Schema = dict[str, Any]

_HARMLESS = {"$schema", "$defs", "title", "description", "examples", "deprecated"}
_NESTED = {"items": "[]", "additionalProperties": "{}", "propertyNames": "{key}"}
_ALTERNATIVES = {"anyOf", "oneOf"}
_ABSENT = object()


def breaking_changes(old: Schema, new: Schema) -> list[str]:
    comparison = _Comparison(old.get("$defs", {}), new.get("$defs", {}))
    return list(comparison.schemas(old, new, "data"))


@dataclass(frozen=True)
class _Comparison:
    old_definitions: dict[str, Schema]
    new_definitions: dict[str, Schema]
    # The references being followed, so that a model which holds itself is compared once.
    within: frozenset[tuple[str, str]] = frozenset()

    def schemas(self, old: Schema, new: Schema, at: str) -> Iterator[str]:
        if "$ref" in old or "$ref" in new:
            yield from self._references(old, new, at)
            return
        if "properties" in old and "properties" in new:
            yield from self._fields(old, new, at)
            compared = {"properties", "required"}
        else:
            compared = set()
        for keyword in sorted((old.keys() | new.keys()) - _HARMLESS - compared):
            yield from self._keyword(
                keyword, old.get(keyword, _ABSENT), new.get(keyword, _ABSENT), at
            )

    def _references(self, old: Schema, new: Schema, at: str) -> Iterator[str]:
        """By content: a class's name is not on the wire."""
        pair = (_essence(old), _essence(new))
        if pair not in self.within:
            yield from replace(self, within=self.within | {pair}).schemas(
                _resolved(old, self.old_definitions), _resolved(new, self.new_definitions), at
            )

    def _fields(self, old: Schema, new: Schema, at: str) -> Iterator[str]:
        was_required = old.get("required", ())
        is_required = new.get("required", ())
        for name, field in old["properties"].items():
            if name not in new["properties"]:
                yield f"{at}.{name} was removed or renamed"
            elif (name in was_required) != (name in is_required):
                yield f"{at}.{name} became {'required' if name in is_required else 'optional'}"
            else:
                yield from self.schemas(field, new["properties"][name], f"{at}.{name}")
        for name in sorted(new["properties"].keys() - old["properties"].keys()):
            if name in is_required:
                yield f"{at}.{name} is new and required"
            elif old.get("additionalProperties", True) is not True:
                yield f"{at}.{name} is new, and the old reader does not ignore unknown fields"

    def _keyword(self, keyword: str, old: Any, new: Any, at: str) -> Iterator[str]:
        lists = isinstance(old, list) and isinstance(new, list)
        if keyword in _NESTED and isinstance(old, dict) and isinstance(new, dict):
            yield from self.schemas(old, new, at + _NESTED[keyword])
        elif keyword == "prefixItems" and lists and len(old) == len(new):
            for index, (before, after) in enumerate(zip(old, new, strict=True)):
                yield from self.schemas(before, after, f"{at}[{index}]")
        elif keyword in _ALTERNATIVES and lists and len(old) == len(new):
            yield from self._alternatives(old, new, at)
        elif _shown(keyword, old) != _shown(keyword, new):
            yield f"{at}: {keyword} changed from {_shown(keyword, old)} to {_shown(keyword, new)}"

    def _alternatives(self, old: list[Schema], new: list[Schema], at: str) -> Iterator[str]:
        """In any order: each is paired with the one that differs least."""
        unpaired = list(new)
        for before in old:
            changes = [list(self.schemas(before, after, at)) for after in unpaired]
            fewest = min(changes, key=len)
            del unpaired[changes.index(fewest)]
            yield from fewest


def _essence(schema: Schema) -> str:
    return json.dumps({key: value for key, value in schema.items() if key not in _HARMLESS})


def _resolved(schema: Schema, definitions: dict[str, Schema]) -> Schema:
    beside = dict(schema)
    reference = beside.pop("$ref", None)
    return definitions[reference.removeprefix("#/$defs/")] | beside if reference else schema


def _shown(keyword: str, value: Any) -> str:
    if value is _ABSENT:
        return "nothing"
    return json.dumps(sorted(value, key=repr) if keyword == "enum" else value, sort_keys=True)
