"""Lays out a concept's neighbours: what leads to it on the left, and the rest on the right."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from more_itertools import roundrobin, take

from journey_web.api import Json
from journey_web.rendering.filters import words

_MOST_ON_A_SIDE = 10
_ROW_HEIGHT = 52
_LEAST_HEIGHT = 160


class MapNeighbour(NamedTuple):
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
    placed: list[tuple[MapNeighbour, bool, int]]
    """Each with whether it is on the left, and how far down."""
    left_out: int


def neighbours_of(concept: Json, structure: Json, metapaths: Json | None) -> list[MapNeighbour]:
    found = [*_taught(concept, structure), *(_in_hetionet(concept, metapaths) if metapaths else ())]
    return list(dict.fromkeys(found))


def _taught(concept: Json, structure: Json) -> Iterator[MapNeighbour]:
    for linked in structure["prerequisites"]:
        path = f"/v1/concepts/{concept['id']}/prerequisites/{linked['id']}"
        yield MapNeighbour(linked["name"], linked["id"], "comes before", True, removal=path)
    for linked in structure["prerequisite_of"]:
        path = f"/v1/concepts/{linked['id']}/prerequisites/{concept['id']}"
        yield MapNeighbour(linked["name"], linked["id"], "comes before", False, removal=path)
    for link in concept["relations"]:
        other = "start" if link["end"] == concept["id"] else "end"
        path = f"/v1/concepts/{link['start']}/relations/{link['type']}/{link['end']}"
        name = link[f"{other}_name"]
        relation = link["type"].lower()
        yield MapNeighbour(name, link[other], relation, other == "start", removal=path)
    for linked in structure["related"]:
        yield MapNeighbour(linked["name"], linked["id"], words(linked["reason"]).lower(), False)


def _in_hetionet(concept: Json, metapaths: Json) -> Iterator[MapNeighbour]:
    def is_own(entity: Json) -> bool:
        return entity["concept"] == concept["id"] or entity["id"] in metapaths["entities"]

    for edge in (edge for path in metapaths["paths"] for edge in path["edges"]):
        leads_here = is_own(edge["target"])
        if leads_here != is_own(edge["source"]):
            other = edge["source" if leads_here else "target"]
            relation = words(edge["type"]).lower()
            yield MapNeighbour(other["name"], other["concept"], relation, leads_here, True)


def laid_out(neighbours: Sequence[MapNeighbour]) -> ConceptMap:
    """The school's own links and Hetionet's take turns, so that neither crowds the other out."""
    taught = [neighbour for neighbour in neighbours if not neighbour.from_hetionet]
    outside = [neighbour for neighbour in neighbours if neighbour.from_hetionet]
    shown = sorted(
        take(2 * _MOST_ON_A_SIDE, roundrobin(taught, outside)),
        key=lambda neighbour: (not neighbour.leads_here, neighbour.from_hetionet),
    )
    incoming = sum(neighbour.leads_here for neighbour in shown)
    on_left = min(max(incoming, len(shown) // 2), _MOST_ON_A_SIDE)
    sides = {True: shown[:on_left], False: shown[on_left:]}
    height = max(_LEAST_HEIGHT, _ROW_HEIGHT * max(map(len, sides.values())))
    placed = [
        (neighbour, is_left, round(height * (row + 0.5) / len(side)))
        for is_left, side in sides.items()
        for row, neighbour in enumerate(side)
    ]
    return ConceptMap(height, placed, len(neighbours) - len(shown))
