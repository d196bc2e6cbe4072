"""What an exam should hold, as named requirements on a pool of items."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Annotated, Any, NamedTuple, Self
from uuid import UUID

from pydantic import Field, model_validator

from journey_contracts.base import Model
from journey_contracts.items import ItemUse
from journey_contracts.usmle import OUTLINE, Axis

MOST_QUESTIONS = 400
TWINS = "Of two near-duplicates"
PINNED = "Pinned"

Count = Annotated[int, Field(ge=0, le=MOST_QUESTIONS)]


class Range(Model):
    """Of items."""

    min: Count = 0
    max: Count | None = None

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if self.max is not None and self.max < self.min:
            raise ValueError("max is below min")
        return self


class Blueprint(Model):
    length: int = Field(ge=1, le=MOST_QUESTIONS)
    bloom: dict[Annotated[int, Field(ge=1, le=6)], Range] = Field(default_factory=dict)
    miller: dict[Annotated[int, Field(ge=1, le=4)], Range] = Field(default_factory=dict)
    systems: dict[str, Range] = Field(default_factory=dict)
    """By the USMLE system's code, such as CV."""
    objectives: dict[UUID, Range] = Field(default_factory=dict, max_length=1000)
    minutes: int | None = Field(default=None, ge=1, le=1440)
    """An item is taken to need 30 seconds, and 0.3 more for each word."""
    use: ItemUse | None = ItemUse.SECURE
    """Null allows practice items too."""
    unseen: bool = True
    """Leave out what any of the students has seen, or is to see in another exam."""
    section: UUID | None = None
    """Whose students those are. By default, the whole course's."""
    ability: float = Field(default=0, ge=-3, le=3)
    """Where the exam should measure best, in standard deviations from the class's mean."""

    @model_validator(mode="after")
    def _names_known_systems(self) -> Self:
        if self.systems.keys() - OUTLINE[Axis.SYSTEM].keys():
            raise ValueError(f"a system is one of {', '.join(OUTLINE[Axis.SYSTEM])}")
        return self


class PoolItem(NamedTuple):
    item: UUID
    version: int
    bloom: int | None
    miller: int | None
    objectives: Sequence[UUID]
    resembles: Sequence[UUID]
    seconds: int
    systems: Sequence[str]
    information: float


class Requirement(NamedTuple):
    """The chosen items' weights, by place in the pool, add up to between `least` and `most`."""

    name: str
    weights: Mapping[int, float]
    least: float = 0
    most: float | None = None
    unit: str = "items"

    def __str__(self) -> str:
        if self.least == self.most:
            return f"{self.name}: {self.least:g} {self.unit}"
        bounds = [f"at least {self.least:g}"] * bool(self.least)
        bounds += [] if self.most is None else [f"at most {self.most:g}"]
        return f"{self.name}: {' and '.join(bounds)} {self.unit}"

    def is_met_by(self, places: Collection[int]) -> bool:
        total = sum(self.weights.get(place, 0) for place in places)
        return self.least <= total and (self.most is None or total <= self.most + 1e-6)


def requirements_of(
    blueprint: Blueprint,
    pool: Sequence[PoolItem],
    pinned: Collection[UUID],
    titles: Mapping[UUID, str],
) -> list[Requirement]:
    """`titles` are the objectives'."""

    def ranged(
        ranges: Mapping[Any, Range],
        keys: Callable[[PoolItem], Collection[object]],
        name: Callable[..., str],
    ) -> Iterator[Requirement]:
        members: dict[object, dict[int, float]] = {key: {} for key in ranges}
        for place, candidate in enumerate(pool if ranges else ()):
            for key in members.keys() & keys(candidate):
                members[key][place] = 1
        for key, wanted in ranges.items():
            yield Requirement(name(key), members[key], wanted.min, wanted.max)

    systems = OUTLINE[Axis.SYSTEM]
    places = {candidate.item: place for place, candidate in enumerate(pool)}
    length = blueprint.length
    listed = [
        Requirement("Length", dict.fromkeys(range(len(pool)), 1), length, length),
        *ranged(blueprint.bloom, lambda candidate: [candidate.bloom], "Bloom level {}".format),
        *ranged(blueprint.miller, lambda candidate: [candidate.miller], "Miller level {}".format),
        *ranged(blueprint.systems, lambda candidate: candidate.systems, systems.__getitem__),
        *ranged(
            blueprint.objectives,
            lambda candidate: candidate.objectives,
            lambda key: f"Objective “{titles.get(key, key)}”",
        ),
    ]
    if blueprint.minutes:
        minutes = {place: candidate.seconds / 60 for place, candidate in enumerate(pool)}
        listed.append(Requirement("Time", minutes, most=blueprint.minutes, unit="minutes"))
    if pinned:
        weights = {places[item]: 1 for item in pinned}
        listed.append(Requirement(PINNED, weights, len(pinned), len(pinned)))
    twins = {
        (places[twin], places[candidate.item])
        for candidate in pool
        for twin in candidate.resembles
        if twin in places
    }
    return listed + [Requirement(TWINS, dict.fromkeys(pair, 1), most=1) for pair in sorted(twins)]
