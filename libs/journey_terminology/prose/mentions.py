"""Finds the vocabulary's terms in running text."""

from functools import lru_cache

from journey_terminology.kinds import Kind
from journey_terminology.names import fold, is_abbreviation
from journey_terminology.prose import english
from journey_terminology.vocabulary import Term, Vocabulary

_PUNCTUATION = ",.;:()[]“”\"'?!|"


@lru_cache(maxsize=4096)
def mentions(text: str, vocabulary: Vocabulary) -> tuple[tuple[str, Term], ...]:
    """Each longest name of a medical term as it is written, with the term."""
    tokens = text.split()
    found = []
    start = 0
    while start < len(tokens):
        named = _longest_name(tokens, start, vocabulary)
        if named and named[1].kind is not Kind.OTHER:
            found.append(named)
        start += len(named[0].split()) if named else 1
    return tuple(found)


def _longest_name(tokens: list[str], start: int, vocabulary: Vocabulary) -> tuple[str, Term] | None:
    first = tokens[start].strip(_PUNCTUATION)
    if not first or first.lower() in english.FUNCTION_WORDS:
        return None
    longest = None
    for end in range(start + 1, len(tokens) + 1):
        name = " ".join(tokens[start:end]).strip(_PUNCTUATION)
        if not is_abbreviation(name) and (term := vocabulary.find(name)):
            longest = (name, term)
        if tokens[end - 1][-1] in _PUNCTUATION or not vocabulary.begins_a_name(fold(name)):
            break
    return longest
