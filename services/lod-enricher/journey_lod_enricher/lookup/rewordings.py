"""Other ways of writing a name, for one that no source has as it stands."""

import re
from collections.abc import Iterator

from journey_terminology.name_conflicts import contrast
from journey_terminology.names import fold, is_abbreviation
from journey_terminology.prose.abbreviations import defined_abbreviations
from journey_terminology.vocabulary_store import Vocabulary

_SHORT_GENUS = re.compile(r"([A-Z])\.\s*([a-z]{3,})")
_BRACKETED = re.compile(r"\s*\([^()]*\)")
_DRUGS = re.compile(r"(?<= )(?:drug|agent|medication|medicine)s?$", re.IGNORECASE)
_ARTICLE = re.compile(r"^(?:the|an?)\s+", re.IGNORECASE)


def defined_in(context: str, abbreviation: str) -> str | None:
    defined = defined_abbreviations([context])
    return defined.get(abbreviation) or defined.get(abbreviation.removesuffix("s"))


def with_initials(context: str, abbreviation: str) -> Iterator[str]:
    """Runs of the context's words that it could be short for."""
    words = re.findall(r"[^\W\d_]+", context)
    letters = abbreviation.removesuffix("s").lower()
    initials = "".join(word.lower()[0] for word in words)
    for found in re.finditer(re.escape(letters), initials):
        yield " ".join(words[found.start() : found.end()])


def long_forms(abbreviation: str, vocabulary: Vocabulary) -> list[str]:
    singular = abbreviation.removesuffix("s")
    longs = vocabulary.long_forms(abbreviation) or vocabulary.long_forms(singular)
    return [_BRACKETED.sub("", long) for long in longs]


def other_wordings(name: str, context: str, vocabulary: Vocabulary) -> Iterator[str]:
    """Each says the same as the name, if it is the name of anything."""
    plain = _ARTICLE.sub("", _BRACKETED.sub("", name)).strip()
    if plain != name:
        yield plain
    words = plain.split()
    for at, word in enumerate(words if len(words) > 1 else ()):
        if is_abbreviation(word):
            defined = defined_in(context, word)
            for long in [defined] if defined else long_forms(word, vocabulary):
                yield " ".join([*words[:at], long, *words[at + 1 :]])
    if species := _SHORT_GENUS.fullmatch(plain):
        found = vocabulary.names_between(species[1].lower(), fold(species[2]))
        yield from (full_name for full_name in found if full_name.count(" ") == 1)
    if _DRUGS.search(plain):
        yield from (_DRUGS.sub(word, plain) for word in ("agent", "drug"))
    if " of " in plain:
        head, _, owner = plain.partition(" of ")
        yield f"{_ARTICLE.sub('', owner)} {head}"


def one_word_apart(name: str, vocabulary: Vocabulary) -> Iterator[str]:
    """Names with one more word inside, or one fewer: "beta adrenergic blocker".

    A word at either end would make another idea of it.
    """
    words = fold(name).split()
    if len(words) < 2:
        return
    for other in vocabulary.names_between(f"{words[0]} ", words[-1]):
        short, long = sorted([words, other.split()], key=len)
        # What is left of a name of three words is seldom the same idea.
        is_enough = short is words or len(short) > 2
        is_within = any(long[:at] + long[at + 1 :] == short for at in range(1, len(long) - 1))
        if is_enough and is_within and not contrast(name, other):
            yield other
