"""Gives each question its key from a key list, where the numbers leave no doubt."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from journey_item_bank.formats.layouts.key_lists import KeyList, ListedKey
from journey_item_bank.formats.layouts.questions import Question

_UNMATCHED = "The key list's numbers don't match the questions' numbers."


def give_listed_keys(questions: Sequence[Question], lists: Sequence[KeyList]) -> list[str]:
    """A list answers the questions since the list before it. Returns remarks on the file."""
    remarks: list[str] = []
    groups: list[tuple[list[Question], list[ListedKey]]] = []
    taken = 0
    for key_list in lists:
        first = taken
        while taken < len(questions) and questions[taken].start < key_list.position:
            taken += 1
        if taken > first or not groups:
            groups.append((list(questions[first:taken]), []))
        groups[-1][1].extend(key_list.keys)
    for answered, keys in groups:
        # A key may stand above all the questions.
        remarks += _give(answered or (questions if len(groups) == 1 else []), keys)
    return remarks


def _give(questions: Sequence[Question], keys: Sequence[ListedKey]) -> Iterator[str]:
    if all(question.number is None for question in questions):
        if sorted(key.number for key in keys) == list(range(1, len(questions) + 1)):
            for key in keys:
                _answer(questions[key.number - 1], key)
        else:
            _hold(questions, "The questions have no numbers, and the key list does not fit them.")
        return
    sections = _question_sections(questions)
    key_sections = _key_sections(keys) if len(sections) > 1 else [list(keys)]
    if len(sections) != len(key_sections):
        _hold(questions, "The questions' numbers repeat, and the key list does not follow them.")
        return
    for section, section_keys in zip(sections, key_sections, strict=True):
        by_number = {question.number: question for question in section}
        listed = {key.number for key in section_keys}
        spare = sorted(listed - by_number.keys())
        lacking = [it for it in section if it.number not in listed and it.options]
        if spare and lacking:
            _hold(section, _UNMATCHED)
            continue
        for key in section_keys:
            if key.number in by_number:
                _answer(by_number[key.number], key)
        for question, following in pairwise(section):
            if following.number is None:
                _hold([question], "A second list of options follows it, with no number.")
        if spare:
            numbers = ", ".join(map(str, spare[:20]))
            yield f"The key list has answers for which no question was found: {numbers}."


def _question_sections(questions: Sequence[Question]) -> list[list[Question]]:
    sections: list[list[Question]] = [[]]
    seen: set[int] = set()
    for question in questions:
        if question.number in seen:
            sections.append([])
            seen = set()
        sections[-1].append(question)
        seen |= set() if question.number is None else {question.number}
    return sections


def _key_sections(keys: Sequence[ListedKey]) -> list[list[ListedKey]]:
    sections: list[list[ListedKey]] = [[]]
    seen: set[int] = set()
    for key in keys:
        if key.number in seen:
            sections.append([])
            seen = set()
        sections[-1].append(key)
        seen.add(key.number)
    return sections


def _answer(question: Question, key: ListedKey) -> None:
    if key.answer.text.strip():
        question.answers.append(key.answer)
    question.rationale += key.explanation


def _hold(questions: Sequence[Question], cause: str) -> None:
    for question in questions:
        question.key_doubt = cause
