"""Lays out a concept's neighbours: what leads to it on the left, and the rest on the right."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from journey_web.api import Json
from journey_web.wording import words

_MOST_ON_A_SIDE = 10
_ROW_HEIGHT, _LEAST_HEIGHT = 52, 160


class Neighbour(NamedTuple):
    name: str
    concept: str | None
    """Null for an entity of Hetionet that the school does not teach."""
    relation: str
    leads_here: bool
    from_hetionet: bool = False
    removal: str | None = None
    """The path that a DELETE takes it away at."""


class ConceptMap(NamedTuple):
    height: int
    placed: list[tuple[Neighbour, bool, int]]
    """Each with whether it is on the left, and how far down."""
    left_out: int


def neighbours_of(concept: Json, structure: Json, metapaths: Json | None) -> list[Neighbour]:
    found = [*_taught(concept, structure), *(_in_hetionet(concept, metapaths) if metapaths else ())]
    return list(dict.fromkeys(found))


def _taught(concept: Json, structure: Json) -> Iterator[Neighbour]:
    for each in structure["prerequisites"]:
        path = f"/v1/concepts/{concept['id']}/prerequisites/{each['id']}"
        yield Neighbour(each["name"], each["id"], "comes before", True, removal=path)
    for each in structure["prerequisite_of"]:
        path = f"/v1/concepts/{each['id']}/prerequisites/{concept['id']}"
        yield Neighbour(each["name"], each["id"], "comes before", False, removal=path)
    for each in concept["relations"]:
        other = "start" if each["end"] == concept["id"] else "end"
        path = f"/v1/concepts/{each['start']}/relations/{each['type']}/{each['end']}"
        name, relation = each[f"{other}_name"], each["type"].lower()
        yield Neighbour(name, each[other], relation, other == "start", removal=path)
    for each in structure["related"]:
        yield Neighbour(each["name"], each["id"], words(each["reason"]).lower(), False)


def _in_hetionet(concept: Json, metapaths: Json) -> Iterator[Neighbour]:
    def is_own(entity: Json) -> bool:
        return entity["concept"] == concept["id"] or entity["id"] in metapaths["entities"]

    for edge in (edge for path in metapaths["paths"] for edge in path["edges"]):
        leads_here = is_own(edge["target"])
        if leads_here != is_own(edge["source"]):
            other = edge["source" if leads_here else "target"]
            relation = words(edge["type"]).lower()
            yield Neighbour(other["name"], other["concept"], relation, leads_here, True)


def laid_out(neighbours: Sequence[Neighbour]) -> ConceptMap:
    """The school's own links and Hetionet's take turns, so that neither crowds the other out."""
    own = [each for each in neighbours if not each.from_hetionet]
    outside = [each for each in neighbours if each.from_hetionet]
    turns = sorted([*enumerate(own), *enumerate(outside)], key=lambda each: each[0])
    shown = sorted(
        (each for _, each in turns[: 2 * _MOST_ON_A_SIDE]),
        key=lambda each: (not each.leads_here, each.from_hetionet),
    )
    incoming = sum(each.leads_here for each in shown)
    on_left = min(max(incoming, len(shown) // 2), _MOST_ON_A_SIDE)
    sides = {True: shown[:on_left], False: shown[on_left:]}
    height = max(_LEAST_HEIGHT, _ROW_HEIGHT * max(map(len, sides.values())))
    placed = [
        (each, is_left, round(height * (row + 0.5) / len(side)))
        for is_left, side in sides.items()
        for row, each in enumerate(side)
    ]
    return ConceptMap(height, placed, len(neighbours) - len(shown))
