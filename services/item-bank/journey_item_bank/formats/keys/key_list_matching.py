"""Gives each question its key from a key list, where the numbers leave no doubt."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from journey_item_bank.formats.keys.key_lists import KeyList
from journey_item_bank.formats.keys.key_tables import ListedKey
from journey_item_bank.formats.numbered.boundaries import FoundQuestion

_Numbered = TypeVar("_Numbered", FoundQuestion, ListedKey)
_VERSION = re.compile(r"\b(?:version|form|set) \w{1,3}\b")
_PART = re.compile(r"\b(?:part|section|paper|chapter|unit|quiz) \w{1,4}\b")


def give_listed_keys(questions: Sequence[FoundQuestion], lists: Sequence[KeyList]) -> list[str]:
    """A list answers the questions since the list before it. Returns remarks on the file."""
    remarks: list[str] = []
    groups: list[tuple[list[FoundQuestion], list[ListedKey]]] = []
    taken = 0
    for key_list in lists:
        first = taken
        while taken < len(questions) and questions[taken].start < key_list.position:
            taken += 1
        if taken > first or not groups:
            keys: list[ListedKey] = []
            groups.append((list(questions[first:taken]), keys))
        keys += key_list.keys
    for answered, keys in groups:
        # A key may stand above all the questions.
        remarks += _give(answered or (questions if len(groups) == 1 else []), keys)
    return remarks


def _give(questions: Sequence[FoundQuestion], keys: Sequence[ListedKey]) -> Iterator[str]:
    is_bare = all(key.number is None for key in keys)
    if is_bare or all(question.number is None for question in questions):
        in_order = sorted(keys, key=lambda key: key.number or 0)
        is_counted = is_bare or all(key.number == at for at, key in enumerate(in_order, 1))
        if not is_counted or len(keys) != len(questions):
            _hold(
                questions, f"The key list has {len(keys):,} keys for {len(questions):,} questions."
            )
            return
        for question, key in zip(questions, in_order, strict=True):
            _answer(question, key)
        return
    pairs = _paired(_sections(questions), keys)
    if not pairs:
        _hold(questions, "The key list does not follow the questions' parts or versions.")
    for section, section_keys in pairs:
        by_number = {question.number: question for question in section}
        listed = {key.number for key in section_keys}
        spare = sorted(filter(None, listed - by_number.keys()))
        is_short = any(
            question.number and question.number not in listed and question.options
            for question in section
        )
        if is_short and (spare or len(pairs) > 1):
            _hold(section, "The key list's numbers don't match the questions' numbers.")
            continue
        # It is unclear whether the key is for the numbered options, or for those after them.
        doubled = [earlier for earlier, following in pairwise(section) if following.number is None]
        _hold(doubled, "A second list of options follows it, with no number.")
        for key in section_keys:
            if key.number and key.number in by_number and not by_number[key.number].key_doubt:
                _answer(by_number[key.number], key)
        if spare:
            numbers = ", ".join(map(str, spare[:20]))
            yield f"The key list has answers for which no question was found: {numbers}."


def _paired(
    sections: list[list[FoundQuestion]], keys: Sequence[ListedKey]
) -> list[tuple[list[FoundQuestion], list[ListedKey]]]:
    """Each section with its keys: by their headings if those agree, and otherwise in order."""
    key_sections = _sections(keys) if len(sections) > 1 else [list(keys)]
    if len(sections) != len(key_sections):
        sections = [
            section for section in sections if any(question.options for question in section)
        ]
    if len(sections) != len(key_sections):
        return []
    names = [_name([line.text for line in section[0].before]) for section in sections]
    key_names = [_name([section[0].heading]) for section in key_sections]
    if sorted(names) == sorted(key_names) and len(set(names)) == len(names):
        by_name = dict(zip(key_names, key_sections, strict=True))
        key_sections = [by_name[name] for name in names]
    elif any(
        name != other and _VERSION.match(name) and _VERSION.match(other)
        for name, other in zip(names, key_names, strict=True)
    ):
        return []
    return list(zip(sections, key_sections, strict=True))


def _name(headings: Sequence[str]) -> str:
    texts = [text.strip(" :").casefold() for text in headings if text.strip()]
    named = [found[0] for text in texts if (found := _VERSION.search(text) or _PART.search(text))]
    return (named or texts or [""])[-1]


def _sections(entries: Sequence[_Numbered]) -> list[list[_Numbered]]:
    """A new one begins where a number comes again."""
    sections: list[list[_Numbered]] = [[]]
    seen: set[int | None] = set()
    for entry in entries:
        if entry.number is not None and entry.number in seen:
            sections.append([])
            seen = set()
        sections[-1].append(entry)
        seen.add(entry.number)
    return sections


def _answer(question: FoundQuestion, key: ListedKey) -> None:
    if key.answer.text.strip():
        question.answers.append(key.answer)
    question.rationale += key.explanation


def _hold(questions: Sequence[FoundQuestion], cause: str) -> None:
    for question in questions:
        question.key_doubt = cause
