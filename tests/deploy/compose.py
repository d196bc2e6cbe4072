"""docker-compose.yml as Compose reads it, for the substitutions that the file uses."""

import re
from functools import cache

import yaml

from tools import ROOT

_VARIABLE = re.compile(r"\$\$|\$\{(\w+):([?-])([^}]*)\}|\$")


class MissingVariable(Exception):
    pass


@cache
def as_written():
    return yaml.safe_load((ROOT / "docker-compose.yml").read_text(encoding="utf-8"))["services"]


def containers(variables):
    return _substituted(as_written(), variables)


def _substituted(value, variables):
    if isinstance(value, dict):
        return {key: _substituted(each, variables) for key, each in value.items()}
    if isinstance(value, list):
        return [_substituted(each, variables) for each in value]
    if isinstance(value, str):
        return _VARIABLE.sub(lambda match: _value(match, variables), value)
    return value


def _value(match, variables):
    if match[0] == "$$":
        return "$"
    name, operator, rest = match.groups()
    assert name, f"write ${{NAME:?message}} or ${{NAME:-default}} in {match.string!r}"
    if operator == "?" and not variables.get(name):
        raise MissingVariable(name)
    return variables.get(name) or rest
