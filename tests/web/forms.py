"""Holds a page's forms to the API's own description."""

import json
import re

from journey_gateway.document import routes_of


def _overwrites(form, method):
    """A form that names its target in a field has shown nothing of it, and nor has a file field."""
    fields = form.xpath(".//*[@name and not(@type='hidden' or @type='file')]")
    return method in ("PUT", "PATCH") and fields and "{" not in form.get("data-request")


class FormChecker:
    def __init__(self, document):
        self._schemas = document["components"]["schemas"]
        self._routes = routes_of(
            {path: {"paths": {path: it}} for path, it in document["paths"].items()}
        )
        self._paths = document["paths"]

    def faults(self, page):
        """Requests that no route takes, fields that their route does not know, and stale writes."""
        for form in page.xpath("//form[@data-request]"):
            method, path = form.get("data-request").split()
            known = [
                it.service
                for it in self._routes
                if it.method == method and it.pattern.fullmatch(path)
            ]
            if not known:
                yield f"{method} {path}"
                continue
            operation = self._paths[known[0]][method.lower()]
            takes_etag = any(it["name"] == "if-match" for it in operation.get("parameters", ()))
            if form.get("data-etag") and not takes_etag:
                yield f"{method} {known[0]} ignores the form's etag"
            if _overwrites(form, method) and not form.get("data-etag"):
                yield f"{method} {known[0]} could undo a later change"
            bodies = operation.get("requestBody", {}).get("content", {})
            schema = next((each["schema"] for each in bodies.values()), {})
            names = [it.get("data-path", it.get("name")) for it in form.xpath(".//*[@name]")]
            names += [name for body in form.xpath(".//@data-body") for name in json.loads(body)]
            for name in names:
                if f"{{{name}}}" not in path and not self._has(schema, re.findall(r"[\w-]+", name)):
                    yield f"{method} {known[0]}: {name}"

    def _has(self, schema, steps):
        if not steps:
            return True
        if "$ref" in schema:
            return self._has(self._schemas[schema["$ref"].rpartition("/")[2]], steps)
        if "anyOf" in schema:
            return any(self._has(each, steps) for each in schema["anyOf"])
        inner = schema.get("properties", {}).get(steps[0])
        for keyword in "items", "additionalProperties":
            inner = inner or schema.get(keyword)
        inner = inner or next(
            iter([*schema.get("prefixItems", ()), *schema.get("patternProperties", {}).values()]),
            None,
        )
        return isinstance(inner, dict) and self._has(inner, steps[1:])
