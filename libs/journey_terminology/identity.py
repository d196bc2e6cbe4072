"""What a name in a text stands for."""

from dataclasses import dataclass

from journey_terminology.kinds import Kind
from journey_terminology.names import head_word, is_abbreviation
from journey_terminology.vocabulary import Term, Vocabulary

_BROAD_KINDS = {Kind.OTHER, Kind.SUBSTANCE, Kind.PROTEIN, Kind.CYTOKINE}


@dataclass(frozen=True, slots=True)
class Identity:
    term: Term | None
    kind: Kind


def identify(name: str, vocabulary: Vocabulary) -> Identity:
    """Its term if it has one. Otherwise its main noun may still tell its kind."""
    if is_abbreviation(name):
        return Identity(None, Kind.OTHER)
    if term := vocabulary.find(name):
        return Identity(term, term.kind)
    broader = broader_term(name, vocabulary)
    if broader and broader.trees and broader.kind is not Kind.OTHER:
        return Identity(None, broader.kind)
    return Identity(None, vocabulary.kind_by_head(name) or Kind.OTHER)


def broader_term(name: str, vocabulary: Vocabulary) -> Term | None:
    """The term that a name ends with: lipase, for lingual lipase."""
    words = name.split(" of ")[0].split()
    endings = (" ".join(words[start:]) for start in range(1, len(words)))
    terms = (vocabulary.find(ending) for ending in endings if len(ending) > 3)
    return next(filter(None, terms), None)


def refined(kind: Kind, genus: str, vocabulary: Vocabulary) -> Kind:
    """The kind once the text has said what the thing is: "a hormone that ...", "drugs that ..."."""
    noun = head_word(genus)
    if kind not in _BROAD_KINDS or not noun:
        return kind
    if noun in ("drug", "medication", "medicine"):
        return Kind.DRUG_CLASS if genus.endswith("s") else Kind.DRUG
    stated = Kind(noun) if noun in set(Kind) else None
    if kind is Kind.OTHER:
        return stated or vocabulary.kind_by_head(genus) or kind
    return stated if stated in (Kind.HORMONE, Kind.ENZYME, Kind.NEUROTRANSMITTER) else kind
