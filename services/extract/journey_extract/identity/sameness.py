"""Whether two concepts are one idea."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import product

from journey_contracts.concepts import ConceptType
from journey_extract.concepts.concept import Concept
from journey_extract.concepts.links import Link
from journey_terminology.contrasts import contrast, reworded


class Sameness(Enum):
    SAME = auto()
    DOUBTFUL = auto()
    DIFFERENT = auto()


def by_synonym(ones: Sequence[Concept], others: Sequence[Concept]) -> Sameness:
    """Each side is a concept with all that is merged into it. A passage gives both one name."""
    terms = {each.term for each in (*ones, *others) if each.term}
    if len(terms) > 1 or any(contrast(a.name, b.name) for a, b in product(ones, others)):
        return Sameness.DIFFERENT
    return Sameness.SAME


def by_cosine(ones: Sequence[Concept], others: Sequence[Concept]) -> Sameness:
    """Their names embed alike. No list of contrasts is complete, so other words need a person."""
    if by_synonym(ones, others) is Sameness.DIFFERENT:
        return Sameness.DIFFERENT
    types = {each.type for each in (*ones, *others)} - {ConceptType.OTHER}
    if len(types) <= 1 and any(reworded(a.name, b.name) for a, b in product(ones, others)):
        return Sameness.SAME
    return Sameness.DOUBTFUL


def survivor_first(one: Concept, other: Concept) -> list[Concept]:
    """The one that a person has named stands, else the one with a term, else the older."""
    return sorted(
        (one, other), key=lambda c: (c.stated.name is None, c.term is None, c.created_at, c.name)
    )


def without_its_name(link: Link) -> str:
    """Two definitions of one name would otherwise be alike for the name alone."""
    names = sorted((link.name, *link.aliases), key=len, reverse=True)
    pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})s?(?!\w)"
    return re.sub(pattern, "it", link.definition, flags=re.IGNORECASE)
