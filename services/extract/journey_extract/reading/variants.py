"""Gives one name to a concept that a document calls by several, and leaves out what is junk."""

from collections.abc import Sequence

from more_itertools import unique_everseen

from journey_contracts.documents import Chunk
from journey_extract.reading.junk import JunkFilter
from journey_extract.reading.proposal import Proposal
from journey_terminology.names import fold, is_abbreviation
from journey_terminology.prose import english
from journey_terminology.vocabulary_store import Vocabulary


def tidied(
    proposals: Sequence[Proposal], chunks: Sequence[Chunk], vocabulary: Vocabulary
) -> list[Proposal]:
    """Takes what either reader proposes for these chunks, and keeps its order."""
    junk = JunkFilter(chunks, vocabulary)
    concepts = list(unique_everseen(proposals, lambda proposal: (proposal.name, proposal.aliases)))
    joined = []
    for proposal in proposals:
        name = proposal.name
        is_a_name = name.endswith(("'s", "’s")) or junk.is_always_capitalised(name)
        if is_a_name and not proposal.term and " " not in name:
            named = (concept for concept in concepts if _is_eponym_of(name, concept, vocabulary))
            meanings = {_identity(concept): concept for concept in named}
            proposal = _called(proposal, *meanings.values()) if len(meanings) == 1 else proposal
        if not junk.is_junk(proposal):
            joined.append(proposal)
    by_confidence = sorted(joined, key=lambda proposal: proposal.confidence)
    best = {(proposal.chunk, _identity(proposal)): proposal for proposal in by_confidence}
    return [
        proposal for proposal in joined if best[proposal.chunk, _identity(proposal)] is proposal
    ]


def _identity(proposal: Proposal) -> str:
    return proposal.term or fold(proposal.name)


def _is_eponym_of(word: str, concept: Proposal, vocabulary: Vocabulary) -> bool:
    """With the concept's noun it is a name of the concept: "Krebs", of the citric acid cycle."""
    if english.is_everyday(word) or is_abbreviation(word):
        return False
    whole = f"{word} {concept.name.split()[-1]}"
    if fold(whole) in map(fold, (concept.name, *concept.aliases)):
        return True
    listed = vocabulary.find(whole)
    return listed is not None and listed.id == concept.term


def _called(proposal: Proposal, meant: Proposal) -> Proposal:
    names = {"name": meant.name, "term": meant.term, "type": meant.type}
    return proposal.model_copy(update=names | {"aliases": (*meant.aliases, proposal.name)})
