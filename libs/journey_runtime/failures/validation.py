"""pydantic's validation errors, in the words of someone who has filled in a form."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from journey_contracts.formatting import counted

_WHERE_FROM = ("body", "query", "path", "header")
_IN_CAPITALS = {"id", "ids", "ilo", "ilos", "slo", "slos", "uri", "uris", "url", "usmle"}
# By the start of the error's type. The first that fits is used.
_ADVICE = {
    "missing": "Fill this in",
    "extra_forbidden": "This is not known here. Leave it out",
    "string_pattern": "This is not written in the form that is needed",
    "string_unicode": "This holds a broken character",
    "string": "Give some text",
    "int_parsing_size": "This number is too large",
    "int": "Give a whole number",
    "finite_number": "Give a number",
    "float": "Give a number",
    "decimal": "Give a number",
    "bool": "Give true or false",
    "uuid": "This is not one of our ids",
    "timezone_aware": "Give the time with its zone, such as 2027-03-15T09:00Z",
    "datetime": "Give a date and a time, such as 2027-03-15T09:00Z",
    "date": "Give a date, such as 2027-03-15",
    "time_delta": "Give a length of time",
    "url": "Give a web address, such as https://school.example",
    "json": "This is not valid JSON",
    "list": "Give a list",
    "tuple": "Give a list",
    "set": "Give a list",
    "frozen_set": "Give a list",
    "dict": "Give a JSON object",
    "model": "Give a JSON object",
}
_BOUNDS = {
    "greater_than": ("gt", "It must be more than {}"),
    "greater_than_equal": ("ge", "It must be {} or more"),
    "less_than": ("lt", "It must be less than {}"),
    "less_than_equal": ("le", "It must be {} or less"),
    "multiple_of": ("multiple_of", "It must be a multiple of {}"),
}


def advice(error: Mapping[str, Any]) -> str:
    """One sentence. It never holds the value that was given, which may be a secret."""
    sentence = _advice(error).rstrip(".")
    return f"{sentence[:1].upper()}{sentence[1:]}."


def _advice(error: Mapping[str, Any]) -> str:
    kind = error["type"]
    context = error.get("ctx", {})
    if kind in ("value_error", "assertion_error"):
        return str(context.get("error", error["msg"]))
    if kind in _BOUNDS:
        bound, sentence = _BOUNDS[kind]
        return sentence.format(_number(context[bound]))
    if kind.endswith(("too_short", "too_long")):
        return _length_advice(context, is_text=isinstance(error.get("input"), str))
    if kind in ("enum", "literal_error"):
        return f"Choose {context['expected']}"
    if kind == "union_tag_invalid":
        return f"Choose one of {context['expected_tags']}"
    fitting = (sentence for start, sentence in _ADVICE.items() if kind.startswith(start))
    return next(fitting, "This can't be used here")


def _length_advice(context: Mapping[str, Any], *, is_text: bool) -> str:
    least = context.get("min_length")
    most = context.get("max_length")
    if is_text and most is not None:
        return f"Use at most {counted(most, 'character')}"
    if is_text:
        return "Fill this in" if least == 1 else f"Use at least {least} characters"
    return f"Give at least {least:,}" if most is None else f"Give at most {most:,}"


def _number(bound: object) -> str:
    return f"{bound:,.10g}" if isinstance(bound, int | float) else str(bound)


def label(location: Sequence[str | int]) -> str:
    """Such as "Options 2, text" for body.options.1.text. Empty for the request as a whole."""
    steps = location[1:] if location and location[0] in _WHERE_FROM else location
    words = ""
    for step in steps:
        if isinstance(step, int):
            words += f" {step + 1}" if words else ""
        # The other steps are a union's member, or a key that the caller chose.
        elif step.replace("-", "_").isidentifier() and step.islower():
            named = " ".join(map(_word, step.replace("-", "_").split("_")))
            words += f", {named}" if words else named
    return words[:1].upper() + words[1:]


def _word(word: str) -> str:
    if word not in _IN_CAPITALS:
        return word
    return f"{word[:-1].upper()}s" if word.endswith("s") else word.upper()


def explained(error: Mapping[str, Any]) -> str:
    return f"{label(error['loc'])}: {advice(error)}".removeprefix(": ")


def worth_telling(errors: Sequence[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """pydantic also calls a list too short when it has only refused what the list holds."""
    holders = {tuple(error["loc"][:end]) for error in errors for end in range(len(error["loc"]))}
    return [
        error
        for error in errors
        if not (error["type"] == "too_short" and tuple(error["loc"]) in holders)
    ]


def invalid_fields(error: ValidationError) -> str:
    """What is wrong, by each field's path. The values are left out, as they may be private."""
    faults = [
        f"{'.'.join(map(str, fault['loc']))}: {advice(fault).rstrip('.')}".removeprefix(": ")
        for fault in worth_telling(error.errors())[:5]
    ]
    return "; ".join(faults)
