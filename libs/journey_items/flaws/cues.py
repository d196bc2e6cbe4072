"""N16 to N20: what leads a student who knows nothing to the key."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from journey_contracts.appraisals import Finding
from journey_items.flaws.options import is_catch_all
from journey_items.parsed_item import ParsedItem, content_words, options_named, words
from journey_items.rules import blocks, warns
from journey_terminology.prose import english

_LONGER_BY = 1.25
_PLAINLY_LONGER_BY = 1.5
_FEWEST_WORDS_TO_STAND_OUT = 4
_FEWEST_CHARACTERS_MORE = 10
# Students count words among phrases, and not among sentences.
_MOST_COUNTED_WORDS = 5
_QUALIFIED = re.compile(r"\s\([^()]{4,}\)|\b(?:because|such as|e\.g\.|i\.e\.)")
# What a case rules out does not point to the key.
_RULED_OUT = re.compile(
    r"\b(?:no|without|denies|denied|negative for|free of)\b(?:(?!\bbut\b)[^.;:?\n])*", re.IGNORECASE
)
# A letter that no word has, so that a joined name is one word.
_JOINER = "ǀ"
# C-peptide is no mention of peptides.
_NAME_WITH_A_LETTER = re.compile(r"\b([^\W_])-(?=\w)|(?<=\w)-([^\W_])\b")
_FEWEST_LETTERS = 3
_VOWEL_SOUND = re.compile(r"(?!uni|ure|uri|ute|eu|one\b)[aeiou]|hour|honest|x-", re.IGNORECASE)
_DIRECTIONS = {
    "up": "increase increases increased rise rises higher elevated raised more",
    "down": "decrease decreases decreased fall falls lower reduced lowered less",
    "same": "unchanged same constant unaffected change normal",
}
_DIRECTION = {word: way for way, listed in _DIRECTIONS.items() for word in listed.split()}
_FILLING = english.word_set("remain remains stay stays will")
_PARTS = re.compile(r"\s*(?:[,;|]|\band\b|\bwith\b|\bplus\b|\([A-Z]\)|\n)\s*")
# In nearly every stem, so that a key that repeats one gives nothing away.
_IDLE = english.word_set("""
    patient patients following likely cause causes caused increased decreased increase decrease
    history blood normal symptoms treatment therapy level levels serum would should because
    examination physical pressure disease appropriate finding findings medical physician hours days
    weeks months years
""")


def no_grammatical_cue(parsed: ParsedItem) -> Iterator[Finding]:
    ending = re.search(r"\b(an?)\W*$", parsed.lead_in)
    if ending is None or parsed.questions:
        return
    wants_vowel = ending[1] == "an"

    def misfits(text: str) -> bool:
        is_plural = len(text.split()) == 1 and english.is_plural(text)
        return bool(_VOWEL_SOUND.match(text)) != wants_vowel or is_plural

    if parsed.key and not misfits(parsed.key) and all(map(misfits, parsed.distractors)):
        yield blocks("N16", f"Only the key can follow “{ending[1]}”.")
    elif which := parsed.options_where(misfits):
        yield warns("N16", f"{which} can't follow “{ending[1]}”.")


def no_logical_cue(parsed: ParsedItem) -> Iterator[Finding]:
    by_subject: dict[frozenset[str], dict[str, int]] = defaultdict(dict)
    for place, text in enumerate(parsed.texts):
        tokens = set(words(text))
        if len(directions := {_DIRECTION[word] for word in tokens if word in _DIRECTION}) == 1:
            subject = set(content_words(text)) - _DIRECTION.keys() - _FILLING - {"no", "not"}
            by_subject[frozenset(subject)][directions.pop()] = place
    covered = [places for places in by_subject.values() if len(places) == len(_DIRECTIONS)]
    if len(covered) == 1 and len(parsed.texts) > len(_DIRECTIONS):
        which = options_named(sorted(covered[0].values()))
        yield warns("N17", f"{which} cover every case, so the others can be ignored.")


def key_does_not_stand_out(parsed: ParsedItem) -> Iterator[Finding]:
    key = parsed.key
    others = [text for text in parsed.distractors if not is_catch_all(text)]
    if not key or not others or is_catch_all(key):
        return
    longest = max(map(len, others))
    shortest = min(map(len, others))
    is_wordy = len(key.split()) >= _FEWEST_WORDS_TO_STAND_OUT
    is_longer = len(key) > _LONGER_BY * longest and (is_wordy or _differ_plainly(len(key), longest))
    if is_longer and len(key.split()) > 1:
        yield warns("N18", "The key is much longer than every distractor.")
    elif _differ_plainly(shortest, len(key)) and all(
        len(text.split()) >= _FEWEST_WORDS_TO_STAND_OUT for text in others
    ):
        yield warns("N18", "The key is much shorter than every distractor.")
    elif _QUALIFIED.search(key) and not any(map(_QUALIFIED.search, others)):
        yield warns("N18", "Only the key explains or qualifies itself.")


def _differ_plainly(longer: int, shorter: int) -> bool:
    return longer >= max(_PLAINLY_LONGER_BY * shorter, shorter + _FEWEST_CHARACTERS_MORE)


def no_word_repeat(parsed: ParsedItem) -> Iterator[Finding]:
    if parsed.is_true_or_false:
        return
    stem = f"{_RULED_OUT.sub('', parsed.case)} {parsed.lead_in}"
    in_stem = {_root(word): word for word in _telling_words(stem)}
    elsewhere = {_root(word) for text in parsed.distractors for word in words(_joined(text))}
    for word in _telling_words(parsed.key):
        root = _root(word)
        if root in in_stem and not any(_holds(other, root) for other in elsewhere):
            shown = in_stem[root].replace(_JOINER, "-")
            yield warns("N19", f"“{shown}” in the stem comes back in the key alone.")
            return


def _telling_words(text: str) -> list[str]:
    return [
        word
        for word in content_words(_joined(text))
        if len(word) >= _FEWEST_LETTERS and word.isalpha() and word not in _IDLE
    ]


def _joined(text: str) -> str:
    return _NAME_WITH_A_LETTER.sub(lambda found: found[0].replace("-", _JOINER), text)


def _root(word: str) -> str:
    bare = re.sub(r"^(?:un|de|non|dis)(?=\w{4})", "", word)
    return re.sub(r"(?<=\w{4})(?:ization|ation|ing|ed|es|s|ly|e)$", "", bare)


def _holds(word: str, root: str) -> bool:
    """Long roots hide in compounds, as "thyroid" does in "parathyroid"."""
    return word == root or (len(root) > 4 and root in word)


def no_convergence(parsed: ParsedItem) -> Iterator[Finding]:
    if not parsed.key or is_catch_all(parsed.key):
        return
    others = [text for text in parsed.distractors if not is_catch_all(text)]
    if len(others) < 2:
        return
    key_terms = _terms(parsed.key) - set.intersection(*map(_terms, others))
    splits = (_parts, _terms) if len(key_terms) <= _MOST_COUNTED_WORDS else (_parts,)
    if any(_converges(split, parsed.key, others) for split in splits):
        yield warns("N20", "The key is made of the parts that recur most among the options.")


def _parts(text: str) -> set[str]:
    return set(filter(None, _PARTS.split(text.casefold())))


def _terms(text: str) -> set[str]:
    return {_root(word) for word in content_words(text) if word.isalpha() and len(word) > 1}


def _converges(split: Callable[[str], set[str]], key: str, distractors: list[str]) -> bool:
    """Whether counting parts finds the key, which shares one part here and another there."""
    key_parts = split(key)
    others = [split(text) for text in distractors]
    common = key_parts.intersection(*others)
    counts = Counter(part for parts in (key_parts, *others) for part in parts - common)

    def score(parts: set[str]) -> int:
        return sum(counts[part] - 1 for part in parts - common)

    shares = {frozenset(key_parts & parts - common) for parts in others} - {frozenset()}
    *lower, best = sorted(map(score, others))
    # Among four or more, even a tie for the top leaves two options to guess between.
    is_tied = (
        len(others) > 2 and best == score(key_parts) > lower[-1] and len(key_parts - common) > 2
    )
    return len(shares) > 1 and (score(key_parts) > best or is_tied)


CHECKS = (
    no_grammatical_cue,
    no_logical_cue,
    key_does_not_stand_out,
    no_word_repeat,
    no_convergence,
)
