"""Keys that are listed after the questions: down the page, across it, or in a table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from journey_files.documents.model import Cell, Paragraph, Table, Text
from journey_item_bank.formats.layouts import wording
from journey_item_bank.formats.layouts.lines import Line, trimmed
from journey_item_bank.formats.layouts.tables import cell_text, grid

_NUMBER = r"(?:(?:question|q)\.?\s?)?(\d{1,5})"
_LETTERS = r"\(?[^\W\d_](?:\s?(?:[,&/+]|and|or)\s?[^\W\d_](?!\w))*\)?"
_PAIR = re.compile(
    rf"[\s,;|]*{_NUMBER}\s?[.):=|–—-]*\s*({_LETTERS}|(?-i:[A-H]{{2,4}})|true|false)(?![^\W\d])\.?",
    re.IGNORECASE,
)
_NUMBER_CELL = re.compile(rf"{_NUMBER}[.):]?", re.IGNORECASE)
_KEY_CELL = re.compile(rf"(?:{_LETTERS}|(?-i:[A-H]{{2,4}})|true|false)\.?", re.IGNORECASE)
_LETTER_LED = re.compile(r"\s*\(?[^\W\d_](?:\s*$|[.),:\t]|\s+[-–—(])")
_ROW_NAME = re.compile(r"(?:q(?:uestion)?s?|no\.?|#|answers?|ans|keys?):?\s*", re.IGNORECASE)
_KEY_COLUMN = re.compile(r"(?i)(?:correct )?(?:answer|ans|key|option)s?|correct")
_EXPLANATION_COLUMN = re.compile(r"(?i)rational|explan|reason|feedback|comment|why|note|justif")
_SIGN = re.compile(r"[*xX✓✔☑✅☒√●•■]")
_FEWEST_WITHOUT_HEADING = 2


@dataclass
class ListedKey:
    number: int
    answer: Paragraph
    explanation: list[Line] = field(default_factory=list)


@dataclass
class KeyList:
    position: int
    """How many of the remaining lines come before it."""
    keys: list[ListedKey]


def without_key_lists(lines: Sequence[Line]) -> tuple[list[Line], list[KeyList]]:
    body: list[Line] = []
    lists: list[KeyList] = []
    has_options = _options_ahead(lines)
    index = 0
    is_in_stem = True
    while index < len(lines):
        line = lines[index]
        is_headed = _is_heading(line) and index > 0
        may_begin = is_headed or (not is_in_stem and _pairs(line))
        keys, end = _read(lines, index, has_options, is_headed) if may_begin else ([], index)
        if len(keys) >= (1 if is_headed else _FEWEST_WITHOUT_HEADING):
            lists.append(KeyList(len(body), keys))
            index = end
            continue
        is_in_stem = not line.places and (is_in_stem or line.number is not None)
        body.append(line)
        index += 1
    return body, lists


def _options_ahead(lines: Sequence[Line]) -> list[bool]:
    """For each line, whether options begin after it, before the next number."""
    ahead = [False] * len(lines)
    for index in range(len(lines) - 2, -1, -1):
        following = lines[index + 1]
        is_statement = following.number == 1 and not _pairs(following)
        is_stop = following.is_answer or (following.number is not None and not is_statement)
        ahead[index] = 0 in following.places or (ahead[index + 1] and not is_stop)
    return ahead


def _is_heading(line: Line) -> bool:
    if line.role or line.label or len(line.text) > 100:
        return False
    stated = wording.ANSWER.match(line.text)
    is_answer = stated and line.text[stated.end() :].strip() and not _pairs(line)
    is_named = wording.KEY_HEADING.fullmatch(line.text.strip())
    return bool(is_named and not is_answer) or (not line.text[:1].isdigit() and _names_keys(line))


def _names_keys(line: Line) -> bool:
    name, colon, _ = line.text.partition(":")
    return bool(colon and wording.KEY_HEADING.fullmatch(name) and len(_pairs(line)) > 1)


def _read(
    lines: Sequence[Line], start: int, has_options: Sequence[bool], is_headed: bool
) -> tuple[list[ListedKey], int]:
    """The keys from this line on, and where they end."""
    keys = _pairs(lines[start])
    loose: list[Line] = []
    index = start + 1
    while index < len(lines):
        line = lines[index]
        following = lines[index + 1] if index + 1 < len(lines) else None
        across = _two_rows(line, following) if following else []
        found = across or _pairs(line, is_headed)
        if not found and line.number is not None:
            if _is_question(line, following, has_options[index]) or not is_headed:
                break
            found = [_explained(line)] if _is_next(line, keys, loose) else []
        if found:
            _explain(keys, loose, is_last=False)
            keys += found
            loose = []
        elif not keys and (line.places or len(trimmed(loose)) > 2):
            break
        else:
            loose.append(line)
        index += 2 if across else 1
    kept = _explain(keys, loose, is_last=True, is_end=index >= len(lines))
    return keys, index - len(loose) + kept


def _is_question(line: Line, following: Line | None, has_options: bool) -> bool:
    text = line.body.text.strip()
    is_key = _LETTER_LED.match(text) or wording.ANSWER.match(text)
    if not text and following and following.is_answer:
        return False
    return has_options and (not is_key or text.endswith("?"))


def _is_next(line: Line, keys: Sequence[ListedKey], loose: Sequence[Line]) -> bool:
    """An explanation may hold a numbered list of its own."""
    text = line.body.text
    if not keys or _LETTER_LED.match(text) or wording.ANSWER.match(text):
        return True
    if line.number == 1:
        return any(earlier.looks_like_heading for earlier in loose)
    inner = next((earlier.number for earlier in reversed(loose) if earlier.number), None)
    return inner is None or line.number != inner + 1


def _explained(line: Line) -> ListedKey:
    stated = wording.ANSWER.match(text := Line(line.body, line.body).text)
    body = Line(line.body, line.body)
    return ListedKey(line.number or 0, body.after(stated).body if stated and text else line.body)


def _explain(
    keys: Sequence[ListedKey], loose: Sequence[Line], is_last: bool, is_end: bool = False
) -> int:
    """Gives the last key the lines below it that explain it, and says how many they are."""
    if not keys:
        return 0
    key = keys[-1]
    is_usual = not is_last or len(keys) == 1 or bool(keys[-2].explanation)
    for place, line in enumerate(loose):
        stated = line.opens_with(wording.ANSWER)
        opening = line.opens_with(wording.RATIONALE)
        is_unanswered = not key.answer.text.strip() or key.answer.text.rstrip().endswith("?")
        is_usual = is_usual or bool(opening)
        is_parted = is_last and not is_end and line.is_blank and key.explanation
        if stated and is_unanswered:
            key.answer = line.after(stated).body
        elif line.is_section_heading or _is_heading(line) or not is_usual or is_parted:
            return place
        elif not line.is_blank or key.explanation:
            key.explanation.append(line.after(opening) if opening else line)
    return len(loose)


def _pairs(line: Line, is_headed: bool = False) -> list[ListedKey]:
    """The keys of a line that holds nothing else."""
    if line.role:
        return []
    if isinstance(line.block, Table):
        return table_keys(line.block, is_headed)
    if len(line.text) > 20 and not any(map(str.isdigit, line.text[:40])):
        return []
    name, colon, rest = line.words.partition(":")
    return _text_pairs(rest if colon and wording.KEY_HEADING.fullmatch(name) else line.words)


def _text_pairs(text: str) -> list[ListedKey]:
    keys = []
    end = 0
    while found := _PAIR.match(text, end):
        keys.append(_key(found[1], found[2]))
        end = found.end()
    return [] if text[end:].strip(" ,;|") else keys


def _key(number: str, answer: str) -> ListedKey:
    return ListedKey(int(number), Paragraph([Text(answer)]))


def _two_rows(line: Line, following: Line) -> list[ListedKey]:
    """A typed row of numbers above a row of letters."""
    numbers = _ROW_NAME.sub("", line.text.strip(), count=1).split()
    if len(numbers) < 2 or not all(map(_NUMBER_CELL.fullmatch, numbers)):
        return []
    letters = following.text.split()[-len(numbers) :]
    is_whole = len(following.text.split()) - len(numbers) in (0, 1)
    return _across([numbers, letters]) if is_whole else []


def table_keys(table: Table, is_headed: bool = False) -> list[ListedKey]:
    """Without a heading above it or in it, only a table of numbers and letters is a key."""
    cells = grid(table)
    rows = [[cell_text(cell) for cell in row] for row in cells]
    texts = [text for row in rows for text in row if text]
    in_cells = [_text_pairs(text) for text in texts if not wording.KEY_HEADING.fullmatch(text)]
    if in_cells and all(in_cells):
        return [key for keys in in_cells for key in keys]
    return _across(rows) or list(_down(cells, rows, is_headed))


def _across(rows: Sequence[Sequence[str]]) -> list[ListedKey]:
    keys: list[ListedKey] = []
    numbers: dict[int, str] = {}
    for row in rows:
        filled = {column: text for column, text in enumerate(row) if text}
        if filled and not (_NUMBER_CELL.fullmatch(row[0]) or _KEY_CELL.fullmatch(row[0])):
            filled.pop(0, None)
        elif row and row[0].upper() == "Q":
            del filled[0]
        found = {column: _NUMBER_CELL.fullmatch(text) for column, text in filled.items()}
        if len(found) > 1 and all(found.values()):
            numbers = {column: number[1] for column, number in found.items() if number}
        elif numbers and filled and all(map(_KEY_CELL.fullmatch, filled.values())):
            keys += [_key(numbers[at], text) for at, text in filled.items() if at in numbers]
        elif numbers and filled:
            return []
    return keys


def _down(
    cells: Sequence[Sequence[Cell]], rows: Sequence[Sequence[str]], is_headed: bool
) -> Iterator[ListedKey]:
    first = next(
        (at for at, row in enumerate(rows) if row and _NUMBER_CELL.fullmatch(row[0])), None
    )
    if first is None or first > 2:
        return
    header = rows[first - 1] if first else [""] * len(rows[0])
    columns = [[row[at] for row in rows[first:] if row[at]] for at in range(len(header))]
    if not all(map(_NUMBER_CELL.fullmatch, columns[0])):
        return
    starts = [at for at, column in enumerate(columns) if _counts_questions(at, column, header)]
    for start, end in pairwise([*starts, len(header)]):
        others = range(start + 1, end)
        is_grid = len(others) > 1 and all(
            _KEY_CELL.fullmatch(header[at]) and all(map(_SIGN.fullmatch, columns[at]))
            for at in others
        )
        lettered = [at for at in others if _mostly(_KEY_CELL, columns[at])]
        named = [at for at in others if _KEY_COLUMN.fullmatch(header[at])]
        is_question_table = any(re.search(r"\?.* a[.)] ", row[at]) for row in rows for at in others)
        if is_question_table or (not is_headed and len(others) > 1 and not is_grid and not named):
            return
        if not is_headed and any(_KEY_CELL.fullmatch(header[at]) for at in others) and not is_grid:
            return
        answers = named[:1] if is_headed or set(named) & set(lettered) else []
        answers = answers or lettered or ([*others][:1] if is_headed else [])
        explanations = [
            at
            for at in others
            if at not in answers and (not header[at] or _EXPLANATION_COLUMN.search(header[at]))
        ]
        for row, row_cells in zip(rows[first:], cells[first:], strict=True):
            if not (number := _NUMBER_CELL.fullmatch(row[start])):
                continue
            if is_grid:
                yield _key(number[1], ",".join(header[at] for at in others if row[at]))
                continue
            keys = [_key(number[1], row[at]) for at in answers]
            for key in keys[:1]:
                blocks = (block for at in explanations for block in row_cells[at].blocks)
                key.explanation += map(Line.of, blocks)
            yield from keys


def _counts_questions(place: int, column: Sequence[str], header: Sequence[str]) -> bool:
    """A column of points or of pages holds numbers too."""
    numbers = [int(found[1]) for found in map(_NUMBER_CELL.fullmatch, column) if found]
    is_rising = all(earlier < later for earlier, later in pairwise(numbers))
    is_alike = header[place] == header[0] and place + 1 < len(header)
    return place == 0 or (place > 1 and is_alike and is_rising and 0 < len(numbers) == len(column))


def _mostly(pattern: re.Pattern[str], texts: Sequence[str]) -> bool:
    return 2 * sum(bool(pattern.fullmatch(text)) for text in texts) > len(texts)
