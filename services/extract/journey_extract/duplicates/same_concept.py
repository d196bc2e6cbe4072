"""Whether two concepts are one idea."""

import re
from collections.abc import Sequence
from datetime import datetime
from enum import Enum, auto
from itertools import product

from journey_contracts.concepts import ConceptType
from journey_extract.concepts.concept import Concept
from journey_extract.concepts.links import PassageLink
from journey_terminology.name_conflicts import contrast, reworded


class Sameness(Enum):
    SAME = auto()
    DOUBTFUL = auto()
    DIFFERENT = auto()


def by_synonym(firsts: Sequence[Concept], seconds: Sequence[Concept]) -> Sameness:
    """Each side is a concept with all that is merged into it. A passage gives both one name."""
    terms = {concept.term for concept in (*firsts, *seconds) if concept.term}
    contrasts = (contrast(left.name, right.name) for left, right in product(firsts, seconds))
    return Sameness.DIFFERENT if len(terms) > 1 or any(contrasts) else Sameness.SAME


def by_cosine(firsts: Sequence[Concept], seconds: Sequence[Concept]) -> Sameness:
    """Their names embed alike. No list of contrasts is complete, so other words need a person."""
    if by_synonym(firsts, seconds) is Sameness.DIFFERENT:
        return Sameness.DIFFERENT
    types = {concept.type for concept in (*firsts, *seconds)} - {ConceptType.OTHER}
    rewordings = (reworded(left.name, right.name) for left, right in product(firsts, seconds))
    return Sameness.SAME if len(types) <= 1 and any(rewordings) else Sameness.DOUBTFUL


def survivor_first(first: Concept, second: Concept) -> list[Concept]:
    """The one that a person has named stands, else the one with a term, else the older."""
    return sorted((first, second), key=_precedence)


def _precedence(concept: Concept) -> tuple[bool, bool, datetime, str]:
    return concept.stated.name is None, concept.term is None, concept.created_at, concept.name


def without_its_name(link: PassageLink) -> str:
    """Two definitions of one name would otherwise be alike for the name alone."""
    names = sorted((link.name, *link.aliases), key=len, reverse=True)
    pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})s?(?!\w)"
    return re.sub(pattern, "it", link.definition, flags=re.IGNORECASE)
