"""How much a document is about one concept: a weighted sum of a few signs.

The weights are those of a softmax over each lecture's concepts, fitted to its main ideas and then
rounded. `docs/reference/evaluation.md` says on which lectures.
"""

import math
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from journey_contracts.concepts import Coverage
from journey_extract.main_concepts.usage import Usage
from journey_extract.reading.proposal import SET_APART, Proposal
from journey_terminology.kinds import Kind
from journey_terminology.prose import english
from journey_terminology.prose.phrases import words
from journey_terminology.vocabulary_store import Term

# For each standard deviation of closeness to the nearest objective or title.
WEIGHT_OF_MEANING = 0.4
_ORDINARY_RENOWN = 20


class Signs(NamedTuple):
    dwelt_on: float
    """The logarithm of its uses in the section that names it most."""
    titled: float
    highlighted: float
    set_apart: float
    defined: float
    listed: float
    """The vocabulary has it."""
    broad_here: float
    """It is a plain word, and a part of this document's other names, as "cell" is."""
    broad_in_medicine: float
    """Many of the vocabulary's terms are named after it. That makes no disease broad."""


_WEIGHTS = Signs(
    dwelt_on=0.6,
    titled=0.15,
    highlighted=0.4,
    set_apart=0.8,
    defined=0.5,
    listed=0.4,
    broad_here=-0.5,
    broad_in_medicine=-0.4,
)


def signs_of(proposals: Sequence[Proposal], usage: Usage, term: Term | None, sharing: int) -> Signs:
    """The best proposal is first. `sharing` counts the document's names that hold this one."""
    best = proposals[0]
    renown = term.renown if term and term.kind is not Kind.DISEASE else 0
    return Signs(
        dwelt_on=math.log1p(max(usage.uses.values(), default=0)),
        titled=math.log1p(50 * usage.titled),
        highlighted=usage.is_highlighted,
        set_apart=best.confidence >= SET_APART,
        defined=any(proposal.coverage is Coverage.DEFINITION for proposal in proposals),
        listed=term is not None,
        broad_here=0.5 + math.log(sharing or 1) if is_a_plain_word(best.name) else 0,
        broad_in_medicine=math.log1p(renown / _ORDINARY_RENOWN),
    )


def score(signs: Signs) -> float:
    return math.fsum(map(mul, _WEIGHTS, signs))


def is_a_plain_word(name: str) -> bool:
    return len(words(name)) == 1 and english.is_everyday(name)
