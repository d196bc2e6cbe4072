r"""The EQ field, with which Word set equations before it had an editor: EQ \f(1,2)."""

import re
from collections import deque

from journey_files.documents.model import Inline, Unread
from journey_files.documents.office.equations import as_formula, escaped, fenced, matrix, scripts

_TOKEN = re.compile(r"\\(?:[lrb]c|[fv]c)\\.|\\[a-z]{1,2}(?: ?-?\d+)?\s*|\\.|.", re.I | re.S)
_DEEPEST = 30
_CLOSING = {"(": ")", "[": "]", "{": "}", "<": ">"}
_OVERSTRUCK_ACCENTS = {"¯": r"\bar", "‾": r"\bar", "˙": r"\dot", "^": r"\hat", "ˆ": r"\hat"}
_OVERSTRUCK_SIGNS = {"<_": "≤", ">_": "≥", "+_": "±", "/=": "≠"}


class _NotUnderstood(Exception):
    pass


def read_equation_field(code: str) -> list[Inline]:
    """`code` is what follows the word EQ."""
    try:
        return as_formula(_sequence(deque(_TOKEN.findall(code.strip())), 0, ()))
    except _NotUnderstood:
        return [Unread("An equation in an old field (EQ) could not be read.")]


def _sequence(tokens: deque[str], depth: int, ends: tuple[str, ...]) -> str:
    latex = ""
    brackets = 0
    while tokens and (brackets or tokens[0] not in ends):
        if _is_switch(tokens[0]):
            command = _command(tokens, depth + 1)
            # A script belongs to the letter or digit before it, if there is one.
            latex += command.removeprefix("{}") if latex[-1:].isalnum() else command
        else:
            token = tokens.popleft()
            brackets += (token == "(") - (token == ")" and brackets > 0)
            latex += escaped(token[-1])
    return latex


def _command(tokens: deque[str], depth: int) -> str:
    name = tokens.popleft()[1:].strip().lower()
    options: dict[str, str] = {}
    while tokens and (_is_switch(tokens[0]) or tokens[0].isspace()):
        option = tokens.popleft()
        options[option[1:3].lower()] = option[3:].strip().removeprefix("\\")
    if depth > _DEEPEST or not tokens or tokens.popleft() != "(":
        raise _NotUnderstood
    match name, _arguments(tokens, depth):
        case "f", [numerator, denominator]:
            return rf"\frac{{{numerator}}}{{{denominator}}}"
        case "r", [radicand] | ["", radicand]:
            return rf"\sqrt{{{radicand}}}"
        case "r", [degree, radicand]:
            return rf"\sqrt[{degree}]{{{radicand}}}"
        case "s", [text]:
            return "{}" + (scripts(text, "") if "do" in options else scripts("", text))
        case "s", [above, below]:
            return "{}" + scripts(below, above)
        case "i", [below, above, body] if not {"fc", "vc"} & options.keys():
            operator = r"\sum" if "su" in options else r"\prod" if "pr" in options else r"\int"
            return f"{operator}{scripts(below, above)} {body}"
        case "b", [inside]:
            both = options.get("bc", "" if options else "(")
            return fenced(
                options.get("lc", both), inside, options.get("rc", _CLOSING.get(both, both))
            )
        case "a", cells:
            width = int(options["co"]) if options.get("co", "").isdecimal() else 1
            return matrix([cells[at : at + width] for at in range(0, len(cells), width or 1)])
        case "x", [inside]:
            line = {"to": r"\overline", "bo": r"\underline"}.get("".join(options), r"\boxed")
            return f"{line}{{{inside}}}"
        case "o", [first, second]:
            return _overstruck(first, second)
        case "l", members:
            return ",".join(members)
        case "d", _:
            return r"\ "
    raise _NotUnderstood


def _arguments(tokens: deque[str], depth: int) -> list[str]:
    """Where the comma is the decimal sign, semicolons part them."""
    parts = [_sequence(tokens, depth, (",", ";", ")"))]
    while tokens and tokens[0] != ")":
        parts += [tokens.popleft(), _sequence(tokens, depth, (",", ";", ")"))]
    if not tokens:
        raise _NotUnderstood
    tokens.popleft()
    separators = parts[1::2]
    separator = ";" if ";" in separators else ","
    arguments = [parts[0]]
    for before, part in zip(separators, parts[2::2], strict=True):
        if before == separator:
            arguments.append(part)
        else:
            arguments[-1] += before + part
    return [re.sub(r"^(?:\\ )+|\\ $", "", argument) for argument in arguments]


def _overstruck(first: str, second: str) -> str:
    for base, mark in ((first, second), (second, first)):
        if sign := _OVERSTRUCK_SIGNS.get(base + mark.removeprefix("\\")):
            return sign
        if mark in ("{}^{.}", "{}^{·}", "{}^{•}"):
            return rf"\dot{{{base}}}"
        if accent := _OVERSTRUCK_ACCENTS.get(mark):
            return f"{accent}{{{base}}}"
    if {first[:3], second[:3]} == {"{}^", "{}_"}:
        return first + second.removeprefix("{}")
    raise _NotUnderstood


def _is_switch(token: str) -> bool:
    return token[0] == "\\" and token[1:2].isalpha()
