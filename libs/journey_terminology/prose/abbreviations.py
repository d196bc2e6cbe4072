"""The abbreviations that a document defines for itself."""

import re
from collections.abc import Iterable, Sequence

from journey_terminology.names import fold, is_abbreviation
from journey_terminology.prose import english
from journey_terminology.prose.fragments import uncapitalised
from journey_terminology.prose.phrases import sentence_case, words
from journey_terminology.prose.subjects import abbreviates
from journey_terminology.vocabulary_store import Vocabulary

_BRACKETED = re.compile(r" \((?P<inside>[^()\n]{2,60})\)")
_WORDS_BEFORE = re.compile(r"(?:[\w'’–-]+ )*[\w'’–-]+$")
_SHORT_FORM = re.compile(r"[^\W_][\w-]+")
_REACH = 90


def defined_abbreviations(texts: Iterable[str]) -> dict[str, str]:
    """Each short form with its long one. One that is defined in two ways keeps the first."""
    defined: dict[str, str] = {}
    for text in texts:
        for brackets in _BRACKETED.finditer(text):
            end = brackets.start()
            before = _WORDS_BEFORE.search(text[max(0, end - _REACH) : end])
            if before and (pair := _definition(before[0].split(), brackets["inside"])):
                short = pair[0].removesuffix("s")
                long = pair[1]
                # A title or the start of a sentence capitalises what running text doesn't.
                if defined.setdefault(short, long).lower() == long:
                    defined[short] = long
    return defined


def implied_abbreviations(texts: Sequence[str], vocabulary: Vocabulary) -> dict[str, str]:
    """Those of which the texts write out just one listed meaning, without ever pairing the two."""
    written = {word.removesuffix("s") for text in texts for word in _SHORT_FORM.findall(text)}
    folded = f" {' '.join(fold(line) for text in texts for line in text.splitlines())} "
    implied = {}
    for short in filter(is_abbreviation, written):
        gene = vocabulary.gene(short.upper())
        listed = [*vocabulary.long_forms(short), *([gene.name] if gene else [])]
        meanings = {fold(long): long for long in listed if abbreviates(short, long)}
        used = [long for key, long in meanings.items() if " " in key and f" {key} " in folded]
        if len(used) == 1 and not english.is_everyday(short):
            implied[short] = used[0]
    return implied


def spelt_out(name: str, abbreviations: dict[str, str]) -> str:
    return " ".join(abbreviations.get(word.removesuffix("s"), word) for word in name.split())


def _definition(before: list[str], inside: str) -> tuple[str, str] | None:
    if not is_abbreviation(inside):
        return (before[-1], inside) if abbreviates(before[-1], inside) else None
    for count in range(1, min(len(before), len(inside) + 2) + 1):
        name = " ".join(before[-count:])
        if before[-count].lower() not in english.FUNCTION_WORDS and abbreviates(inside, name):
            return inside, name
    return None


def with_long_forms(text: str, abbreviations: dict[str, str]) -> str:
    """Spells each abbreviation out where it first stands, for a reader without the document."""
    for short in dict.fromkeys(filter(is_abbreviation, words(text))):
        long = abbreviations.get(short.removesuffix("s"))
        if long is None or len(short) < 2 or fold(long) in fold(text):
            continue
        long = english.in_number(long, short.endswith("s"))
        long = long if long[0].islower() else uncapitalised(sentence_case(long))
        # After "a" or "an", or inside brackets, the long form might not fit.
        alone = rf"(?<![\w(/-])(?<!\ba )(?<!\ban ){re.escape(short)}(?![\w)/-])"
        if place := re.search(alone, text):
            text = f"{text[: place.start()]}{long} ({short}){text[place.end() :]}"
    return text
