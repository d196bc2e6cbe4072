"""Terms that a sentence brings in without making them its subject: "... is called the lumen"."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from journey_terminology.names import fold, is_abbreviation
from journey_terminology.prose import english
from journey_terminology.prose.phrases import EMPTY_WORDS
from journey_text import definition_cues


class TermSign(Enum):
    """What shows that a phrase is a term."""

    COINED = auto()
    """As in "a disorder called acromegaly"."""
    GLOSSED = auto()
    """As in "it has intrinsic activity, which refers to ..."."""
    EMPHASISED = auto()
    ANNOUNCED = auto()
    """It stands in the heading above the sentence, or in an objective."""
    LEADING = auto()
    """A bullet opens with it."""
    ABBREVIATED = auto()
    LISTED = auto()
    """The vocabulary has it."""
    RECURRING = auto()


class Introduction(NamedTuple):
    name: str
    sign: TermSign


_TOKEN = re.compile(r"[^\W_][\w’'/-]*|\S")
_LINKED_BY_OF = re.compile(r"(?<![\w-])([^\W\d][\w-]+) of ([^\W\d][\w-]+)(?![\w-])")
_MOST_WORDS = 4
NEVER_FIRST = english.word_set("""
    two three four five six seven eight nine ten several various numerous certain different new
    particular important common major main typical additional specific figure table chapter
""")


def introductions(sentence: str) -> Iterator[Introduction]:
    for cue in definition_cues.TERM_FOLLOWS.finditer(sentence):
        if run := next(noun_phrases(sentence[cue.end() :], at_start=True), ""):
            yield Introduction(run, TermSign.COINED)
    for cue in definition_cues.GLOSS_FOLLOWS.finditer(sentence):
        before = sentence[: cue.start()]
        runs = list(noun_phrases(before))
        if runs and before.endswith(runs[-1]):
            yield Introduction(runs[-1], TermSign.GLOSSED)


def with_endings(runs: Iterable[str]) -> Iterator[str]:
    """All that might be a name: each whole phrase, and its endings."""
    for run in runs:
        parts = run.split()
        starts = range(1 if "of" in parts else len(parts))
        yield from (" ".join(parts[start:]) for start in starts)


def whole_phrases(sentence: str) -> Iterator[str]:
    """Noun phrases, and pairs like "mode of action"."""
    runs = list(noun_phrases(sentence))
    yield from runs
    for pair in _LINKED_BY_OF.finditer(sentence):
        if pair[2] in runs and all(map(_is_a_plain_noun, pair.groups())):
            yield pair[0]


def _is_a_plain_noun(word: str) -> bool:
    return english.is_everyday(word) and english.can_be_noun(word) and not english.is_plural(word)


def noun_phrases(text: str, at_start: bool = False) -> Iterator[str]:
    """Runs of adjectives and nouns that end in a noun. Only the last words of a long one count."""
    run: list[str] = []
    for token, following in pairwise((*_TOKEN.findall(text), ".", ".")):
        if _goes_on_a_phrase(token, run, following):
            run.append(token)
            continue
        while run and not at_start and not can_end_a_name(run[-1]):
            run.pop()
        while run and run[0].lower() in NEVER_FIRST:
            run.pop(0)
        if run:
            yield " ".join(run[-_MOST_WORDS:])
        if at_start:
            return
        run = []


def could_be_term(name: str) -> bool:
    parts = name.lower().split()
    if not 0 < len(parts) <= _MOST_WORDS + 1 or is_abbreviation(name) or len(name) < 4:
        return False
    if parts[0] in NEVER_FIRST or parts[0][0].isdigit() or not name[-1].isalnum():
        return False
    if any(word in english.FUNCTION_WORDS and word != "of" for word in parts[1:]):
        return False
    return parts[0] not in english.FUNCTION_WORDS and not set(fold(name).split()) <= EMPTY_WORDS


def can_end_a_name(word: str) -> bool:
    return english.can_be_noun(word) or english.is_gerund(word)


def _goes_on_a_phrase(token: str, run: list[str], following: str) -> bool:
    word = token.lower()
    if not word[0].isalpha() or english.is_adverb(word):
        return False
    if word.endswith(("’s", "'s")):
        return token.istitle() or not english.is_everyday(word[:-2])
    if word in english.FUNCTION_WORDS or english.is_comparative(word):
        return False
    last = run[-1] if run else ""
    if last.endswith("s") and english.is_everyday(last) and english.is_plural(last):
        return False
    if english.is_participle(word):
        return "-" in word
    if english.is_everyday(word) and (english.is_gerund(word) or english.is_present_verb(word)):
        # With no object after it, it is a noun: "insulin signaling", "blood flow".
        is_last = following in (".", ",", "and", "of") or following in english.AUXILIARIES
        is_verb = english.is_gerund(word) or english.is_present_verb(word, english.is_plural(last))
        return bool(run) and can_end_a_name(word) and (is_last or not is_verb)
    return english.can_be_noun(word) or english.can_be_adjective(word)
