"""Whether a client that was written for one OpenAPI document works with another.

What it sends must still be taken, and what it reads must still be there. It is expected to ignore
new fields in a reply, and to bear a new member of an enum.
"""

import re

from journey_runtime.http import rules

_FLOORS = "minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"
_CEILINGS = "maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"


def broken_routes(old, new):
    comparison, now = _Comparison(old, new), _operations(new)
    return [
        f"{route}: {change}"
        for route, before in _operations(old).items()
        for change in (comparison.operations(before, now[route]) if route in now else ["is gone"])
    ]


def _operations(document):
    return {
        f"{method.upper()} {re.sub(r'{[^}]*}', '{}', path)}": operation
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    }


def _as_object(parameters):
    named = {f"{it['in']} {it['name']}": it for it in parameters if it["in"] != "path"}
    return {
        "properties": {name: each["schema"] for name, each in named.items()},
        "required": [name for name, each in named.items() if each.get("required")],
    }


def _admits_as_before(old, new):
    roles = {it.name: it.roles for it in vars(rules).values() if isinstance(it, rules.Rule)}
    return old == new or (bool(roles.get(old)) and roles[old] <= roles.get(new, set()))


class _Comparison:
    def __init__(self, old, new):
        self._schemas = [each.get("components", {}).get("schemas", {}) for each in (old, new)]
        self._within = set()

    def operations(self, old, new):
        if not _admits_as_before(old.get("x-rule"), new.get("x-rule")):
            yield f"it was for {old.get('x-rule')}, and is for {new.get('x-rule')}"
        parameters = (_as_object(each.get("parameters", ())) for each in (old, new))
        yield from self._compare(*parameters, "parameters", is_sent=True)
        bodies = [each.get("requestBody", {}) for each in (old, new)]
        if bodies[1].get("required") and not bodies[0].get("required"):
            yield "a body is now required"
        yield from self._contents(*bodies, "body", is_sent=True)
        for status in (each for each in old["responses"] if each.startswith("2")):
            if status not in new["responses"]:
                yield f"it no longer answers {status}"
            else:
                replies = old["responses"][status], new["responses"][status]
                yield from self._contents(*replies, "reply", is_sent=False)

    def _contents(self, old, new, at, is_sent):
        for media, before in old.get("content", {}).items():
            if (after := new.get("content", {}).get(media)) is None:
                yield f"{at} is no longer {media}"
            else:
                schemas = before.get("schema", {}), after.get("schema", {})
                yield from self._compare(*schemas, at, is_sent)

    def _compare(self, old, new, at, is_sent):
        pair = old.get("$ref"), new.get("$ref"), is_sent
        if all(pair[:2]) and pair in self._within:
            return []
        self._within.add(pair)
        olds, news = self._alternatives(old, 0), self._alternatives(new, 1)
        # Each thing that one side may write must fit something that the other reads.
        tries = (
            [[list(self._differences(a, b, at, is_sent)) for b in news] for a in olds]
            if is_sent
            else [[list(self._differences(a, b, at, is_sent)) for a in olds] for b in news]
        )
        self._within.discard(pair)
        return [change for each in tries for change in min(each, key=len)]

    def _alternatives(self, schema, side):
        if "$ref" in schema:
            return self._alternatives(self._schemas[side][schema["$ref"].split("/")[-1]], side)
        listed = schema.get("anyOf") or schema.get("oneOf")
        return (
            [it for each in listed for it in self._alternatives(each, side)] if listed else [schema]
        )

    def _differences(self, old, new, at, is_sent):
        for keyword in ("type", "format", "const"):
            if old.get(keyword) != new.get(keyword) and keyword in (new if is_sent else old):
                yield f"{at}: {keyword} changed from {old.get(keyword)} to {new.get(keyword)}"
        yield from (f"{at}{each}" for each in (_stricter if is_sent else _less_sure)(old, new))
        for name, field in old.get("properties", {}).items():
            if name not in new.get("properties", {}):
                yield f"{at}.{name} is gone"
            else:
                yield from self._compare(field, new["properties"][name], f"{at}.{name}", is_sent)
        for keyword in ("items", "additionalProperties"):
            if isinstance(old.get(keyword), dict) and isinstance(new.get(keyword), dict):
                yield from self._compare(old[keyword], new[keyword], f"{at}[]", is_sent)
        for before, after in zip(
            old.get("prefixItems", ()), new.get("prefixItems", ()), strict=False
        ):
            yield from self._compare(before, after, f"{at}[]", is_sent)


def _stricter(old, new):
    for name in sorted({*new.get("required", ())} - {*old.get("required", ())}):
        yield f".{name} is now required"
    if "enum" in new and ("enum" not in old or {*old["enum"]} - {*new["enum"]}):
        yield " takes fewer values"
    if "pattern" in new and new["pattern"] != old.get("pattern"):
        yield " has another pattern"
    for bounds, sign in ((_FLOORS, 1), (_CEILINGS, -1)):
        for bound in (each for each in bounds if each in new):
            if bound not in old or sign * new[bound] > sign * old[bound]:
                yield f": {bound} is now {new[bound]}"


def _less_sure(old, new):
    for name in sorted({*old.get("required", ())} - {*new.get("required", ())}):
        yield f".{name} may now be missing"
