import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from journey_contracts.roles import Role


class Destination(NamedTuple):
    label: str
    path: str
    icon: str


@cache
def sidebar_of(role: Role) -> list[Destination]:
    listed = tomllib.loads(files(__package__).joinpath("navigation.toml").read_text("utf-8"))
    return [Destination(label, *listed["pages"][label]) for label in listed["roles"][role]]
