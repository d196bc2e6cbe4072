"""Metapaths as a client gets them, and as text for a prompt."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.standard_terms import ConceptPath, PathPurpose
from journey_hetionet_importer.metapaths.walks import Hop, Walk, score
from journey_hetionet_importer.network.metagraph import METAEDGE, METAEDGES, METANODES
from journey_hetionet_importer.network.network import Network

_HEADINGS = {
    PathPurpose.MECHANISM: "Mechanism",
    PathPurpose.SIDE_EFFECTS: "Side effects (weak: mentions on a label, never an answer key)",
    PathPurpose.ALTERNATIVES: "Alternatives (drugs for the same disease, with other targets)",
    PathPurpose.PRESENTATION: "Presentation (weak: co-occurrence in papers, never an answer key)",
}
_VERBS = {
    "ASSOCIATES": "is associated with",
    "PARTICIPATES": "takes part in",
    "HAS_SIDE_EFFECT": "lists",
    "LOCALIZES": "localizes to",
}


class PathEntity(Model):
    id: str
    name: str
    kind: str
    concept: UUID | None
    """Where the school has it as a concept."""


class PathEdge(Model):
    source: PathEntity
    type: str
    metaedge: str
    target: PathEntity


class Metapath(Model):
    purpose: PathPurpose
    edges: list[PathEdge]
    """Each in its true direction."""
    end: str
    """The name of what it leads to."""
    score: float
    """Lower through hubs. It compares paths of one shape."""
    weak: bool
    """It rests on co-occurrence or on a label's mention, and must never make an answer key."""

    @property
    def sentence(self) -> str:
        return "; ".join(
            f"{edge.source.name} {_VERBS.get(edge.type, edge.type.lower())} {edge.target.name}"
            for edge in self.edges
        )

    @property
    def in_words(self) -> ConceptPath:
        """An alternative ends at a target, and what a writer wants of it is the drug."""
        is_alternative = self.purpose is PathPurpose.ALTERNATIVES
        end = self.edges[-1].source.name if is_alternative else self.end
        return ConceptPath(purpose=self.purpose, sentence=self.sentence, end=end, weak=self.weak)


class Metapaths(Model):
    entities: list[str]
    """What the concept is in Hetionet."""
    paths: list[Metapath]
    text: str
    """The same in short lines, for a prompt."""
    note: str | None = None
    """Why there are none."""


def metapath_of(network: Network, walk: Walk, concepts: Mapping[str, UUID]) -> Metapath:
    def entity(place: int) -> PathEntity:
        key = network.entities.ids[place]
        name = network.entities.names[place]
        kind = METANODES[network.entities.kinds[place]].name
        return PathEntity(id=key, name=name, kind=kind, concept=concepts.get(key))

    def edge(hop: Hop) -> PathEdge:
        source = entity(hop.source)
        target = entity(hop.target)
        metaedge = hop.metaedge
        kind = METAEDGES[METAEDGE[metaedge]].type
        return PathEdge(source=source, type=kind, metaedge=metaedge, target=target)

    edges = [edge(hop) for hop in walk.hops]
    weight = float(f"{score(network, walk):.3g}")
    return Metapath(
        purpose=walk.purpose, edges=edges, end=entity(walk.end).name, score=weight, weak=walk.weak
    )


def as_text(paths: Sequence[Metapath]) -> str:
    lines = []
    for purpose, heading in _HEADINGS.items():
        if listed := [path for path in paths if path.purpose is purpose]:
            lines += [f"{heading}:", *(f"- {path.sentence}" for path in listed)]
    return "\n".join(lines)
