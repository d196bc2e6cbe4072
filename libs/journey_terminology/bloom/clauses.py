"""Finds the verbs that an objective asks of the learner, among those that it merely uses."""

import re
from collections.abc import Iterator, Sequence

from journey_terminology.bloom.verbs import inflected_verb, verb

_JOINERS = frozenset({"and", "or", ",", ";", ":", ".", "/", "&", "then"})
_FILLERS = _JOINERS | {"to", "be", "able", "further", "also"}
_OPENS_AN_OBJECT = frozenset(
    {"a", "an", "the", "their", "your", "its", "this", "these", "those", "them", "how", "why"}
    | {"what", "when", "whether", "appropriate", "relevant", "key", "basic", "own", "different"}
)
_SUBORDINATES = frozenset({"how", "why", "that", "which", "who", "when", "where", "to"})
# These are verbs whatever follows. "Design", "use" and "plan" may be nouns.
_ONLY_A_VERB = re.compile(
    r".*(?:[iy]ze|ify|ate|ise)|apply|explain|describe|discuss|assess|compare|examine|develop"
    r"|propose|perform|solve|reflect|recommend|define|understand|interpret|implement|distinguish"
)
# In "use a flow chart to analyse a case", the first verb only names the means.
_MEANS = frozenset({"use", "utilize", "employ", "work", "collaborate", "engage", "draw"})
_MOST_FILLERS = 6


def main_verbs(words: Sequence[str]) -> Iterator[int]:
    """The positions of the first verb, and of those that are coordinated with it."""
    first = first_verb(words)
    if first is None:
        return
    yield first
    last = first
    subordinate = False
    opening = inflected_verb(words[first])
    seeks_purpose = opening is not None and opening.base in _MEANS
    for at in range(first + 1, len(words)):
        if words[at] in _SUBORDINATES:
            subordinate = True
        elif words[at] in (";", ".") or (words[at - 1], words[at]) == (",", "and"):
            subordinate = False
        if not inflected_verb(words[at]):
            continue
        before, between = _reach_back(words, at)
        is_purpose = seeks_purpose and "to" in between and verb(words[at]) is not None
        if is_purpose or _is_coordinated(words, at, before == last, subordinate):
            seeks_purpose = seeks_purpose and not is_purpose
            last = at
            yield at


def first_verb(words: Sequence[str]) -> int | None:
    for at, word in enumerate(words):
        opens = at < _MOST_FILLERS and all(map(_is_filler, words[:at]))
        if opens and inflected_verb(word):
            return at
        if at and verb(word) and _is_filler(words[at - 1]):
            return at
    return None


def _is_filler(word: str) -> bool:
    return word in _FILLERS or (word.endswith("ly") and not verb(word))


def _reach_back(words: Sequence[str], at: int) -> tuple[int, Sequence[str]]:
    """The last word of substance before a verb, and the small words since."""
    before = at - 1
    while before > max(at - _MOST_FILLERS, 0) and _is_filler(words[before]):
        before -= 1
    return before, words[before + 1 : at]


def _is_coordinated(words: Sequence[str], at: int, adjacent: bool, subordinate: bool) -> bool:
    before, between = _reach_back(words, at)
    if _JOINERS.isdisjoint(between):
        return False
    if adjacent or "able" in between:
        return True
    found = verb(words[at])
    # In "explain how to design and evaluate a trial", the learner is not asked to evaluate one.
    if found is None or (subordinate and verb(words[before])):
        return False
    following = words[at + 1] if at + 1 < len(words) else "."
    if following in _OPENS_AN_OBJECT:
        return True
    return following != "of" and bool(_ONLY_A_VERB.fullmatch(found.base))
