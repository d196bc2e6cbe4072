"""Takes the lists of keys out of a document, with their explanations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from journey_files.documents.model import TableBlock
from journey_item_bank.formats.keys import key_tables
from journey_item_bank.formats.keys.key_tables import ListedKey
from journey_item_bank.formats.lines import wording
from journey_item_bank.formats.lines.line import PaperLine, trimmed

_LETTER_LED = re.compile(r"\s*\(?[^\W\d_](?:\s*$|[.),:\t]|\s+[-–—(]|\s+is (?:correct|right))")
_ONE_ANSWER = re.compile(r"(?:answer|solution)\s*$", re.IGNORECASE)
_MOST_LINES_BELOW_HEADING = 2
_LONGEST_HEADING = 100


@dataclass
class KeyList:
    position: int
    """How many of the remaining lines come before it."""
    keys: list[ListedKey]


def without_key_lists(lines: Sequence[PaperLine]) -> tuple[list[PaperLine], list[KeyList]]:
    body: list[PaperLine] = []
    lists: list[KeyList] = []
    has_options = _options_ahead(lines)
    is_in_stem = True
    is_below_options = False
    index = 0
    while index < len(lines):
        line = lines[index]
        is_headed = _is_heading(line) and (is_below_options or _is_above_pairs(lines, index))
        keys: list[ListedKey] = []
        end = index
        if is_headed or (not is_in_stem and _pairs(line)):
            keys, end = _read(lines, index, has_options, is_headed)
        if keys and (is_headed or _count_on(keys)):
            lists.append(KeyList(len(body), keys))
            index = end
            continue
        is_in_stem = not line.places and (is_in_stem or line.number is not None)
        is_below_options = is_below_options or bool(line.label and line.number != 1)
        body.append(line)
        index += 1
    return body, lists


def _count_on(keys: Sequence[ListedKey]) -> bool:
    """With no heading, "5 g" and "2 L" are no keys."""
    numbers = {key.number or 0 for key in keys}
    return 2 * sum(number + 1 in numbers for number in numbers) >= len(numbers)


def _options_ahead(lines: Sequence[PaperLine]) -> list[bool]:
    """For each line, whether options begin after it, before the next number."""
    ahead = [False] * len(lines)
    for index in range(len(lines) - 2, -1, -1):
        following = lines[index + 1]
        is_statement = following.number == 1 and not _pairs(following)
        is_stop = following.is_answer or (following.number is not None and not is_statement)
        ahead[index] = 0 in following.places or (ahead[index + 1] and not is_stop)
    return ahead


def _is_heading(line: PaperLine) -> bool:
    if line.role or line.label:
        return False
    text = line.text.strip()
    if _after_name(text) != text and len(_pairs(line, is_headed=True)) > 1:
        return True
    stated = wording.ANSWER.match(text)
    if (stated and text[stated.end() :]) or len(text) > _LONGEST_HEADING:
        return False
    return bool(wording.KEY_HEADING.fullmatch(text) and not wording.NO_KEY_HEADING.search(text))


def _after_name(text: str) -> str:
    """What follows "Answers:". "Answer: 75 m" is one question's, and no key for question 75."""
    name, _, rest = text.partition(":")
    is_name = len(name) < _LONGEST_HEADING and wording.KEY_HEADING.fullmatch(name)
    return rest if is_name and not _ONE_ANSWER.search(name) else text


def _is_above_pairs(lines: Sequence[PaperLine], index: int) -> bool:
    return any(map(_pairs, lines[index : index + _MOST_LINES_BELOW_HEADING + 1]))


def _read(
    lines: Sequence[PaperLine], start: int, has_options: Sequence[bool], is_headed: bool
) -> tuple[list[ListedKey], int]:
    """The keys from this line on, and where they end."""
    keys = _pairs(lines[start], is_headed)
    heading = lines[start].text
    loose: list[PaperLine] = []
    index = start + 1
    while index < len(lines):
        line = lines[index]
        following = lines[index + 1] if index + 1 < len(lines) else None
        across = key_tables.row_keys(line.text, following.text) if following else []
        found = across or _pairs(line, is_headed)
        if not found and line.number is not None:
            if not is_headed or _is_question(line, following, has_options[index]):
                break
            found = [] if keys and _is_in_explanation(line, loose) else [_key_of(line)]
        if found:
            above = trimmed(loose)[-1:]
            if found[0].number == 1 and above and len(above[0].text) < _LONGEST_HEADING:
                heading = above[0].text
                loose.remove(above[0])
            found[0].heading = heading
            heading = ""
            _explain(keys, loose)
            keys += found
            loose = []
        elif not keys and (line.places or len(trimmed(loose)) > _MOST_LINES_BELOW_HEADING):
            break
        else:
            loose.append(line)
        index += 2 if across else 1
    explanation = _last_explanation(keys, loose, is_end=index >= len(lines))
    return keys, index - len(loose) + _explain(keys, explanation)


def _says_key(line: PaperLine) -> bool:
    return bool(_LETTER_LED.match(line.body.text) or wording.ANSWER.match(line.body.text))


def _is_question(line: PaperLine, following: PaperLine | None, has_options: bool) -> bool:
    text = line.body.text.strip()
    if not text and following and following.is_answer:
        return False
    return has_options and (not _says_key(line) or text.endswith("?"))


def _is_in_explanation(line: PaperLine, loose: Sequence[PaperLine]) -> bool:
    """An explanation may hold a numbered list of its own."""
    if _says_key(line):
        return False
    if line.number == 1:
        return not any(earlier.is_section_heading for earlier in loose)
    inner = next((earlier.number for earlier in reversed(loose) if earlier.number), None)
    return inner is not None and line.number == inner + 1


def _key_of(line: PaperLine) -> ListedKey:
    rest = line.holding(line.body)
    stated = rest.opens_with(wording.ANSWER)
    return ListedKey(line.number or 0, rest.after(stated).body if stated else line.body)


def _last_explanation(
    keys: Sequence[ListedKey], loose: Sequence[PaperLine], is_end: bool
) -> list[PaperLine]:
    """What follows the last key may be the next part of the exam, or a farewell."""
    is_usual = len(keys) == 1 or any(key.explanation for key in keys)
    explanation: list[PaperLine] = []
    for line in loose:
        is_usual = is_usual or bool(line.opens_with(wording.RATIONALE))
        if not (is_usual or line.is_answer) or (
            line.is_blank and trimmed(explanation) and not is_end
        ):
            break
        explanation.append(line)
    return explanation


def _explain(keys: Sequence[ListedKey], lines: Sequence[PaperLine]) -> int:
    """Gives the last key these lines, as far as any heading, and says how many it took."""
    for place, line in enumerate(lines):
        if not keys or line.is_section_heading or _is_heading(line):
            return place
        key = keys[-1]
        stated = line.opens_with(wording.ANSWER)
        opening = line.opens_with(wording.RATIONALE)
        # The list may repeat each question above its answer.
        if stated and not _LETTER_LED.match(key.answer.text):
            key.answer = line.after(stated).body
        elif not line.is_blank or key.explanation:
            key.explanation.append(line.after(opening) if opening else line)
    return len(lines)


def _pairs(line: PaperLine, is_headed: bool = False) -> list[ListedKey]:
    """The keys of a line that holds nothing else."""
    if line.role:
        return []
    if isinstance(line.block, TableBlock):
        return key_tables.table_keys(line.block, is_headed)
    if line.number is None and not re.search(r"\d", line.text[:_LONGEST_HEADING]):
        return key_tables.bare_keys(_after_name(line.text)) if is_headed and not line.label else []
    return key_tables.text_keys(_after_name(line.words))
