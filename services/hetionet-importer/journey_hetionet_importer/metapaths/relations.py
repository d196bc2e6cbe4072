"""A concept's edges and metapaths in words, for its brief and for a question's writer."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.standard_terms import ConceptRelated, Relation
from journey_hetionet_importer.metapaths.schemas import metapath_of
from journey_hetionet_importer.metapaths.walks import PATHS_PER_PURPOSE, best_walks, is_target
from journey_hetionet_importer.network.metagraph import METAEDGE, METAEDGES
from journey_hetionet_importer.network.network import Network

_MOST_NAMES = 6
_HUB = 300
# What an edge says of its source, and of its target.
_PHRASES = {
    "CtD": ("treats", "is treated by"),
    "CpD": ("eases the symptoms of", "is eased by"),
    "CbG": ("binds the products of", "is bound by"),
    "PCiC": ("includes", "is in the class"),
    "DaG": ("is associated with the genes", "is associated with"),
    "GpPW": ("takes part in", "involves the genes"),
    "DpS": ("co-occurs in papers with the symptoms", "co-occurs in papers with the diseases"),
    "DlA": ("co-occurs in papers with the sites", "co-occurs in papers with the diseases"),
    "CcSE": ("has on its label", "is on the labels of"),
}


def related_event(network: Network, concept: UUID, entities: Sequence[int]) -> ConceptRelated:
    walks = best_walks(network, entities, PATHS_PER_PURPOSE)
    paths = tuple(metapath_of(network, walk, {}).in_words for walk in walks)
    relations = _relations(network, entities)
    return ConceptRelated(concept=concept, version=1, relations=relations, paths=paths)


def _relations(network: Network, entities: Sequence[int]) -> tuple[Relation, ...]:
    relations = []
    for code, phrases in _PHRASES.items():
        for phrase, ends in zip(phrases, (network.targets_of, network.sources_of), strict=True):
            others = {other for entity in entities for other in ends(entity, code)} - {*entities}
            ranked = sorted(sorted(others), key=lambda other: _prominence(network, other, code))
            if ranked:
                names = tuple(network.entities.names[other] for other in ranked[:_MOST_NAMES])
                weak = METAEDGES[METAEDGE[code]].weak
                relations.append(Relation(phrase=phrase, names=names, total=len(others), weak=weak))
    return tuple(relations)


def _prominence(network: Network, entity: int, metaedge: str) -> tuple[bool, int]:
    """The well known come first, but not what every drug meets or every label lists."""
    degree = network.degree(entity, metaedge)
    return not is_target(network, entity) or degree > _HUB, -degree
