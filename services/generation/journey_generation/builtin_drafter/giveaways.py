"""Ways in which a question hands its answer to someone who doesn't know it."""

from collections.abc import Sequence

from journey_generation.builtin_drafter.course_facts import Candidate
from journey_generation.builtin_drafter.word_roots import content_words, root
from journey_terminology.names import fold, is_abbreviation
from journey_terminology.prose.phrases import words

_SHARED_LETTERS = 5
_SHARED_TAIL = 7
_ENDINGS = ("ation", "ction", "ition", "ating", "ssion", "ities", "ement", "ility", "tion")


def echoed_words(candidate: Candidate, text: str) -> set[str]:
    """The words of the answer's name that the text repeats, whole or by their root."""
    heard = content_words(text)
    return {
        word for word in content_words(candidate.name) if any(_akin(word, other) for other in heard)
    }


def names_the_key(key: Candidate, text: str) -> bool:
    """By any of its names, by its initials, or by spelling out initials that its name holds."""
    if key.named_in(fold(text)):
        return True
    in_text = [word for word in words(text) if is_abbreviation(word)]
    in_name = [word for name in key.names for word in words(name) if is_abbreviation(word)]
    return (
        any(_has_initials(name, short) for name in key.names for short in in_text)
        or any(_has_initials(text, short) for short in in_name)
        or not set(in_text).isdisjoint(in_name)
    )


def stands_out(key: str, distractors: Sequence[str]) -> bool:
    """A key that is much the longest option draws a guess."""
    return len(key) > 1.8 * max(map(len, distractors))


def _akin(first: str, second: str) -> bool:
    if root(first) == root(second):
        return True
    substrate = first.removesuffix("ase")
    if substrate != first and len(substrate) > 2 and second.startswith(substrate):
        return True  # An enzyme is named after what it acts on.
    tail = first[-_SHARED_TAIL:]
    compounds = tail == second[-_SHARED_TAIL:] and not tail.endswith(_ENDINGS)
    contains = len(second) > _SHARED_TAIL and second in first
    if len(first) > _SHARED_TAIL and (compounds or contains):
        return True  # Built on one noun, as the parts of the pharynx are.
    # Roots hide inside compounds: "ventricle" and "interventricular", "thyroid" and "thyrotropin".
    first = _without_ending(first)
    second = _without_ending(second)
    pairs = ((first, second), (second, first))
    return any(
        len(stem) >= _SHARED_LETTERS and stem[:_SHARED_LETTERS] in word for stem, word in pairs
    )


def _without_ending(word: str) -> str:
    return next((word.removesuffix(end) for end in _ENDINGS if word.endswith(end)), word)


def _has_initials(phrase: str, short: str) -> bool:
    letters = "".join(filter(str.isalpha, short.removesuffix("s"))).lower()
    return len(letters) > 2 and letters in "".join(word[0] for word in words(phrase.lower()))
