"""What a main concept needs even with places to spare, so that a short note is not filled up."""

from journey_contracts.documents import DocumentKind
from journey_extract.main_concepts.scores import is_a_plain_word
from journey_extract.main_concepts.usage import Usage
from journey_extract.reading.builtin.confidence import is_commonplace
from journey_extract.reading.proposal import EXPLAINED, SET_APART, Proposal
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, head_word
from journey_terminology.prose import english
from journey_terminology.prose.phrases import EMPTY_WORDS
from journey_terminology.vocabulary_store import Term

_RECURS = 3
_A_SECTION = 0.03
# Many terms are named after "cell" and after "insulin", but only the first is too broad to teach.
_SPECIFIC_KINDS = (Kind.DISEASE, Kind.DRUG, Kind.HORMONE)


def is_taught(best: Proposal, usage: Usage, term: Term | None, kind: DocumentKind) -> bool:
    if best.confidence >= EXPLAINED:
        return True
    if kind is DocumentKind.SYLLABUS or _is_vague(best):
        return False
    if term and term.kind not in _SPECIFIC_KINDS and is_commonplace(best.name, term):
        return usage.titled >= _A_SECTION
    is_set_apart = best.confidence >= SET_APART and not is_a_plain_word(best.name)
    recurs = usage.uses.total() >= _RECURS
    return is_set_apart or recurs or usage.is_highlighted or bool(usage.titled)


def _is_vague(best: Proposal) -> bool:
    """True of "Regulation", "Hypothalamic", "Main organs" and "Cortisol levels"."""
    if best.term:
        return False
    last = best.name.split()[-1]
    is_an_adjective = english.is_adjective(last) or (
        last.endswith(("al", "ar")) and not english.is_everyday(last)
    )
    is_empty = not EMPTY_WORDS.isdisjoint((*fold(best.name).split()[:1], head_word(best.name)))
    return is_empty or is_an_adjective or (is_a_plain_word(best.name) and not best.aliases)
