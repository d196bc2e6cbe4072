"""Task shells."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Annotated, Self

from pydantic import Field, model_validator

from journey_contracts.base import Model, Name, Note
from journey_contracts.concepts import ConceptType

_Level = Annotated[int, Field(ge=1, le=5)]


class Shell(Model):
    """A kind of question."""

    title: Name
    task: Note
    """What the student has to do."""
    bloom: tuple[_Level, _Level]
    """The lowest and the highest level that it can ask for."""
    kinds: tuple[ConceptType, ...] = Field(default=(), max_length=len(ConceptType))
    """The concepts that it suits. None means any."""
    lead_ins: tuple[Name, ...] = Field(min_length=1, max_length=10)
    enabled: bool = True

    def suits(self, kind: ConceptType) -> bool:
        return self.enabled and (not self.kinds or kind in self.kinds)

    def reaches(self, bloom: int | None) -> bool:
        return bloom is None or self.bloom[0] <= bloom <= self.bloom[1]

    @model_validator(mode="after")
    def _has_a_range(self) -> Self:
        if self.bloom[0] > self.bloom[1]:
            raise ValueError("give the lowest Bloom level first")
        return self


# By their short names.
Shells = Mapping[str, Shell]


SHIPPED = {
    name: Shell(**shell)
    for name, shell in tomllib.loads(
        files(__package__).joinpath("shells.toml").read_text("utf-8")
    ).items()
}


def fitting(shells: Shells, kind: ConceptType, bloom: int | None) -> dict[str, Shell]:
    """Those for the concept's kind, and for the level too if any of them is."""
    suited = {name: shell for name, shell in shells.items() if shell.suits(kind)}
    return {name: shell for name, shell in suited.items() if shell.reaches(bloom)} or suited
