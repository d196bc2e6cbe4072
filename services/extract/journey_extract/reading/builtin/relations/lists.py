"""Reads coordinated lists of names: "cough, hyperkalemia and angioedema"."""

import re

from journey_extract.reading.builtin.relations.related_concepts import (
    EndFinder,
    EndRole,
    RelationEnd,
)
from journey_terminology.prose import english

_BRACKETS = re.compile(r" \([^()]*\)| \[[^\[\]]*\]")
_EXAMPLES = r",?\s(?:such\sas|including|like|e\.g\.,?)\s"
_SEPARATOR = re.compile(
    rf"({_EXAMPLES}|,?\s(?:and/or|and|or|&|as\swell\sas)\s|[,;]\s|(?<=[a-z]{{4}})/(?=[a-z]{{4}}))"
)
_END_OF_LIST = re.compile(r"\s?(?:[→⇒—:]|->|\s[–-]\s)|\b(?:but|except|unless|rather|not)\b")
# What may follow a name without changing what it names. "Of" and "from" would change it.
_CIRCUMSTANCE = re.compile(
    r"""
    \s (?: in | by | at | on | with | within | during | through | via | to | after | because | when
         | due \s to | owing \s to | as | since | if | irreversibly | reversibly ) \s
    """,
    re.VERBOSE,
)
_CLAUSE_WORDS = english.AUXILIARIES | english.word_set("""
    which that who it they this these thereby thus so while whereas although
""")
_LESSENED = english.word_set("decreased reduced less fewer lower no without ↓")


def without_brackets(text: str) -> str:
    return _BRACKETS.sub("", text)


def whole_list(phrase: str, role: EndRole, ends: EndFinder) -> list[RelationEnd]:
    """The names of a phrase that holds nothing else, such as the subject of a sentence."""
    if end := ends.named(phrase, role):
        return [end]
    items, separators = _items(phrase.strip(" ,"))
    if len(items) < 2:
        return []
    found = [ends.named(item, role) for item in items]
    exemplified = re.fullmatch(_EXAMPLES, separators[0]) is not None
    if exemplified and not _has_preposition(items[0]) and all(found[1:]):
        return list(filter(None, found))
    # Commas alone set a phrase apart, and don't make a list.
    return list(filter(None, found)) if all(found) and separators[-1] != ", " else []


def leading_list(
    text: str, role: EndRole, ends: EndFinder, labelled: bool = False
) -> list[RelationEnd]:
    """The names that the text opens with, up to where the sentence moves on.

    After a label, every comma starts a new item. In a sentence, "the release of A, B and C"
    is one item, so the list ends at the first preposition.
    """
    items, separators = _items(_END_OF_LIST.split(text, maxsplit=1)[0].strip())
    found = []
    governed = False
    for item, before in zip(items, ["", *separators], strict=True):
        if governed and not (labelled and before in (", ", "; ")):
            continue
        end = ends.named(item, role)
        governed = False
        if end is None:
            words = item.lower().split()
            name = _CIRCUMSTANCE.split(item, maxsplit=1)[0]
            starts_a_clause = bool(before) and not english.AUXILIARIES.isdisjoint(words)
            end = None if starts_a_clause else ends.named(name, role)
            governed = _has_preposition(item) or _moves_on(words)
        if end:
            found.append(end)
    return found


def _items(text: str) -> tuple[list[str], list[str]]:
    pieces = _SEPARATOR.split(text)
    return pieces[::2], pieces[1::2]


def _has_preposition(item: str) -> bool:
    return not english.PREPOSITIONS.isdisjoint(item.lower().split())


def _moves_on(words: list[str]) -> bool:
    """Whether the names after these words belong to them: "reduces pain and fever"."""
    if not words or not _CLAUSE_WORDS.isdisjoint(words) or words[0] in _LESSENED:
        return True
    acts = any(english.verb_base(word) or word.endswith("ing") for word in words[:-1])
    return acts or english.is_adverb(words[0])
