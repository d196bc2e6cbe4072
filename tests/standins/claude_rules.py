"""The requests that Anthropic's Messages API is documented to answer with 400."""

import json

ALWAYS_THINKING = {"claude-sonnet-5-6", "claude-opus-5-6"}
NO_FORCED_TOOL = ALWAYS_THINKING | {"claude-sonnet-5-5", "claude-opus-5-5"}
MODELS = NO_FORCED_TOOL | {
    "claude-haiku-4-5",
    "claude-haiku-5-5",
    "claude-sonnet-4-6",
    "claude-sonnet-5",
    "claude-opus-4-6",
    "claude-opus-4-7",
    "claude-opus-4-8",
    "claude-opus-5",
}
REQUIRED = {"model", "max_tokens", "messages"}
OPTIONAL = {
    "cache_control",
    "metadata",
    "output_config",
    "service_tier",
    "stop_sequences",
    "stream",
    "system",
    "thinking",
    "tool_choice",
    "tools",
}
EFFORTS = (None, "low", "medium", "high", "xhigh", "max")
SCHEMA_KEYWORDS = {
    "$defs",
    "$ref",
    "additionalProperties",
    "allOf",
    "anyOf",
    "const",
    "default",
    "description",
    "enum",
    "format",
    "items",
    "minItems",
    "pattern",
    "properties",
    "required",
    "title",
    "type",
}


def complaints(body):
    if missing := REQUIRED - set(body):
        yield f"{min(missing)}: Field required"
        return
    for name in set(body) - REQUIRED - OPTIONAL:
        yield f"{name}: Extra inputs are not permitted"
    model, messages = body["model"], body["messages"]
    if body["max_tokens"] < 1:
        yield "max_tokens: must be at least 1"
    if not messages or not all(message["content"] for message in messages):
        yield "messages: at least one is required, and each needs content"
    elif model in ALWAYS_THINKING and messages[-1]["role"] == "assistant":
        yield "messages: this model does not support prefill"
    if model in ALWAYS_THINKING and body.get("thinking", {}).get("type") in ("enabled", "disabled"):
        yield "thinking: this model takes neither budget_tokens nor disabled thinking"
    if model in NO_FORCED_TOOL and body.get("tool_choice", {}).get("type") in ("tool", "any"):
        yield "tool_choice: this model does not support forced tool use"
    if json.dumps(body).count('"cache_control":') > 4:
        yield "cache_control: at most 4 blocks may have it"
    config = body.get("output_config", {})
    if config.get("effort") not in EFFORTS:
        yield "output_config.effort: not a known level"
    if output_format := config.get("format"):
        if output_format.get("type") != "json_schema":
            yield "output_config.format.type: must be json_schema"
        schema = output_format.get("schema", {})
        yield from _schema_complaints(schema, schema.get("$defs", {}), ())


def _schema_complaints(schema, definitions, inside):
    for keyword in set(schema) - SCHEMA_KEYWORDS:
        yield f"output_config.format.schema: '{keyword}' is not supported"
    if schema.get("minItems", 0) > 1:
        yield "output_config.format.schema: 'minItems' may only be 0 or 1"
    if schema.get("type") == "object" and schema.get("additionalProperties") is not False:
        yield "output_config.format.schema: 'additionalProperties' must be false"
    if reference := schema.get("$ref"):
        name = reference.rpartition("/")[2]
        if name in inside:
            yield "output_config.format.schema: recursion is not supported"
        else:
            yield from _schema_complaints(definitions[name], definitions, (*inside, name))
    parts = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    for part in [*parts, *schema.get("allOf", ()), schema.get("items")]:
        if part:
            yield from _schema_complaints(part, definitions, inside)
