"""Finds the vocabulary's terms in running text."""

from functools import lru_cache

from journey_terminology.kinds import Kind
from journey_terminology.names import fold, is_abbreviation
from journey_terminology.prose import english
from journey_terminology.vocabulary_store import Term, Vocabulary
from journey_text.mentions import longest_mentions

_PUNCTUATION = ",.;:()[]“”\"'?!|"


@lru_cache(maxsize=4096)
def mentions(text: str, vocabulary: Vocabulary) -> tuple[tuple[str, Term], ...]:
    """Each longest name of a medical term as it is written, with the term."""

    def find(phrase: str) -> tuple[str, Term] | None:
        name = phrase.strip(_PUNCTUATION)
        term = vocabulary.find(name) if _may_be_name(name) and not is_abbreviation(name) else None
        return (name, term) if term else None

    def may_go_on(phrase: str) -> bool:
        name = phrase.strip(_PUNCTUATION)
        is_open = _may_be_name(name) and phrase[-1] not in _PUNCTUATION
        return is_open and vocabulary.begins_a_name(fold(name))

    named = (mention.concept for mention in longest_mentions(text.split(), find, may_go_on))
    return tuple((name, term) for name, term in named if term.kind is not Kind.OTHER)


def _may_be_name(phrase: str) -> bool:
    return bool(phrase) and phrase.lower() not in english.FUNCTION_WORDS
