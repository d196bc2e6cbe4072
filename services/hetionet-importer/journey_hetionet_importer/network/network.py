"""Hetionet as arrays. An entity is its place in the list of nodes, and an edge its place here."""

import datetime
import io
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy
from numpy.typing import NDArray

from journey_contracts.base import Model
from journey_hetionet_importer.network.metagraph import METAEDGE, METAEDGES, METANODES

Numbers = NDArray[numpy.int32]
Mask = NDArray[numpy.bool_]


class Entities(Model):
    """Lists of one length."""

    loaded_on: datetime.date
    ids: list[str]
    names: list[str]
    kinds: list[int]
    terms: list[str | None]
    """The starter vocabulary's term with the entity's code."""
    namesakes: list[str | None]
    """Where there is none, the term with its name."""


@dataclass(frozen=True, eq=False)
class Network:
    entities: Entities
    # In order of metaedge, source and target.
    metaedges: Numbers
    sources: Numbers
    targets: Numbers

    def pack(self) -> bytes:
        packed = io.BytesIO()
        text = self.entities.model_dump_json().encode()
        edges = numpy.stack([self.metaedges, self.sources, self.targets])
        numpy.savez_compressed(packed, entities=numpy.frombuffer(text, numpy.uint8), edges=edges)
        return packed.getvalue()

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        with numpy.load(io.BytesIO(packed)) as arrays:
            return cls(Entities.model_validate_json(arrays["entities"].tobytes()), *arrays["edges"])

    def without_non_commercial(self) -> Self:
        """Those entities keep their places, and lose their edges."""
        is_kept = ~self.non_commercial[self.sources] & ~self.non_commercial[self.targets]
        arrays = (column[is_kept] for column in (self.metaedges, self.sources, self.targets))
        return type(self)(self.entities, *arrays)

    @cached_property
    def non_commercial(self) -> Mask:
        return numpy.array([kind.non_commercial for kind in METANODES])[self.entities.kinds]

    @cached_property
    def places(self) -> dict[str, int]:
        return {entity: place for place, entity in enumerate(self.entities.ids)}

    def targets_of(self, entity: int, metaedge: str) -> list[int]:
        span = self._spans[METAEDGE[metaedge]]
        first, end = self.sources[span].searchsorted(numpy.array([entity, entity + 1], numpy.int32))
        return list(self.targets[span][first:end].tolist())

    def sources_of(self, entity: int, metaedge: str) -> list[int]:
        span = self._spans[METAEDGE[metaedge]]
        (targets, sources) = self._by_target
        first, end = targets[span].searchsorted(numpy.array([entity, entity + 1], numpy.int32))
        return list(sources[span][first:end].tolist())

    def degree(self, entity: int, metaedge: str) -> int:
        return int(self._degrees[METAEDGE[metaedge], entity])

    @cached_property
    def ranks(self) -> tuple[Numbers, Numbers]:
        """Each edge's place among those of its kind at its source, and at its target.

        One that leads to a node with few others comes first, since it says the most.
        """
        return self._ranked(self.sources, self.targets), self._ranked(self.targets, self.sources)

    def _ranked(self, near: Numbers, far: Numbers) -> Numbers:
        ranks = numpy.empty(len(near), numpy.int32)
        for metaedge, span in enumerate(self._spans):
            order = numpy.lexsort((far[span], self._degrees[metaedge, far[span]], near[span]))
            nearest = near[span][order]
            ranks[span][order] = numpy.arange(len(order)) - nearest.searchsorted(nearest)
        return ranks

    @cached_property
    def _spans(self) -> list[slice]:
        ends = self.metaedges.searchsorted(numpy.arange(len(METAEDGES) + 1)).tolist()
        return [slice(ends[at], ends[at + 1]) for at in range(len(METAEDGES))]

    @cached_property
    def _by_target(self) -> tuple[Numbers, Numbers]:
        order = numpy.lexsort((self.targets, self.metaedges))
        return self.targets[order], self.sources[order]

    @cached_property
    def _degrees(self) -> Numbers:
        size = len(self.entities.ids)
        ends = (numpy.concatenate([self.sources[span], self.targets[span]]) for span in self._spans)
        return numpy.array([numpy.bincount(places, minlength=size) for places in ends], numpy.int32)
