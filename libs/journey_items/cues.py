"""N16 to N20: what leads a student who knows nothing to the key."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from journey_contracts.appraisals import Finding
from journey_items.options import is_catch_all
from journey_items.reading import Reading, content_words, named, words
from journey_items.rules import blocks, warns
from journey_terminology.prose import english

_LONGER_BY = 1.25
_FEWEST_WORDS_TO_STAND_OUT = 4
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
    examination physical pressure disease
""")


def no_grammatical_cue(reading: Reading) -> Iterator[Finding]:
    ending = re.search(r"\b(an?)\W*$", reading.lead_in)
    if ending is None or reading.questions:
        return
    wants_vowel = ending[1] == "an"

    def misfits(text: str) -> bool:
        is_plural = len(text.split()) == 1 and english.is_plural(text)
        return bool(_VOWEL_SOUND.match(text)) != wants_vowel or is_plural

    if reading.key and not misfits(reading.key) and all(map(misfits, reading.distractors)):
        yield blocks("N16", f"Only the key can follow “{ending[1]}”.")
    elif which := reading.those(misfits):
        yield warns("N16", f"{which} can't follow “{ending[1]}”.")


def no_logical_cue(reading: Reading) -> Iterator[Finding]:
    ways: dict[frozenset[str], dict[str, int]] = defaultdict(dict)
    for place, text in enumerate(reading.texts):
        said = set(words(text))
        if len(directions := {_DIRECTION[word] for word in said if word in _DIRECTION}) == 1:
            subject = set(content_words(text)) - _DIRECTION.keys() - _FILLING - {"no", "not"}
            ways[frozenset(subject)][directions.pop()] = place
    covered = [each for each in ways.values() if len(each) == len(_DIRECTIONS)]
    if len(covered) == 1 and len(reading.texts) > len(_DIRECTIONS):
        which = named(sorted(covered[0].values()))
        yield warns("N17", f"{which} cover every case, so the others can be ignored.")


def stands_out(key: str, distractors: list[str]) -> bool:
    is_long = len(key.split()) >= _FEWEST_WORDS_TO_STAND_OUT
    return is_long and len(key) > _LONGER_BY * max(map(len, distractors), default=len(key))


def key_does_not_stand_out(reading: Reading) -> Iterator[Finding]:
    if stands_out(reading.key, reading.distractors) and not is_catch_all(reading.key):
        yield warns("N18", "The key is much longer than every distractor.")


def no_word_repeat(reading: Reading) -> Iterator[Finding]:
    if reading.is_true_or_false:
        return
    in_stem = {_root(word): word for word in content_words(reading.item.stem) if word not in _IDLE}
    elsewhere = {_root(word) for text in reading.distractors for word in words(text)}
    for word in content_words(reading.key):
        root = _root(word)
        is_telling = len(word) >= _FEWEST_LETTERS and word.isalpha() and root in in_stem
        if is_telling and not any(_holds(other, root) for other in elsewhere):
            yield warns("N19", f"“{in_stem[root]}” in the stem comes back in the key alone.")
            return


def _root(word: str) -> str:
    bare = re.sub(r"^(?:un|de|non|dis)(?=\w{4})", "", word)
    return re.sub(r"(?<=\w{4})(?:ization|ation|ing|ed|es|s|ly|e)$", "", bare)


def _holds(word: str, root: str) -> bool:
    """Long roots hide in compounds, as "thyroid" does in "parathyroid"."""
    return word == root or (len(root) > 4 and root in word)


def no_convergence(reading: Reading) -> Iterator[Finding]:
    parts = {text: set(filter(None, _PARTS.split(text.casefold()))) for text in reading.texts}
    if not reading.key or sum(len(each) > 1 for each in parts.values()) < 3:
        return
    counts = Counter(part for each in parts.values() for part in each)

    def score(text: str) -> int:
        return sum(counts[part] - 1 for part in parts[text])

    others = sorted(map(score, reading.distractors))
    # With long lists of parts, even a tie for the top leaves two options to guess between.
    is_tied = len(others) > 2 and others[-1] == score(reading.key) > others[-2]
    if score(reading.key) > others[-1] or (is_tied and len(parts[reading.key]) > 2):
        yield warns("N20", "The key is made of the parts that recur most among the options.")


CHECKS = (
    no_grammatical_cue,
    no_logical_cue,
    key_does_not_stand_out,
    no_word_repeat,
    no_convergence,
)
