"""Which question each column of a file stands for, and what is worth a look about that."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

from more_itertools import map_reduce

from journey_contracts.formatting import shortened
from journey_contracts.items import LETTERS
from journey_files.imports.changes import Changes
from journey_files.imports.schemas import Match
from journey_mastery.attempts.outside_ids import question_number, version_in
from journey_mastery.attempts.store import keys_of_exams
from journey_mastery.read_models.store import item_histories, items_by_id
from journey_mastery.result_imports.exams_in_file import TimedAnswer
from journey_mastery.result_imports.file_reader import whole_file
from journey_mastery.result_imports.schemas import NumberedColumns
from journey_runtime import Work

_MOST_NAMED = 20
# A class goes wrong together on a hard question now and then, and not on more of them than this.
_MOST_MISSED_TOGETHER = 1 / 3


class ColumnNumbering(NamedTuple):
    choice: NumberedColumns | None
    new: Collection[str]
    """The numbered columns that the exam did not have before."""
    bank_ids: Collection[str]


async def check_questions(
    work: Work,
    exam: UUID,
    answers: Sequence[TimedAnswer],
    targets: Mapping[str, UUID | None],
    numbering: ColumnNumbering,
    changes: Changes,
) -> None:
    """`targets` are the items by their names in the file."""
    known = list(filter(None, targets.values()))
    items = await items_by_id(work, known)
    histories = await item_histories(work, known)
    exam_keys = (await keys_of_exams(work, [exam]))[exam]
    remark = partial(whole_file(answers[0].row.table).remark, None)
    by_name = map_reduce(answers, attrgetter("item"))
    other_keys = []
    keys = {}
    for name, of_column in by_name.items():
        item = targets[name]
        if item is None:
            changes.matches.append(Match(row=0, written=name))
            continue
        version = items[item].version_answered(
            version_in(name), of_column[0].at, exam_keys.keyed_at
        )
        stem = histories[item].versions[version.number].content.stem
        changes.matches.append(Match(row=0, written=name, matched_name=shortened(stem)))
        _require_options(of_column, LETTERS[: version.options])
        key = version.key_at(exam_keys.keyed_at)
        keys[name] = key
        file_keys = next((given.keys for given in of_column if given.keys), (key,))
        if rescored := exam_keys.rescored.get((item, version.number)):
            remark(f"{name} was rescored here with the key {rescored}, which stands.")
        elif file_keys != (key,):
            other_keys.append(f"{name} ({', '.join(file_keys)} here, {key} in the bank)")
    if other_keys:
        remark(
            f"The file's key differs from the bank's for {_listed(other_keys)}. The file's is "
            "used, as it gave the students' scores. Check that these are the same questions.",
        )
    waiting = [name for name in by_name if targets[name] is None]
    cure = "Those answers wait until you link them, on the exam's analysis page."
    if unknown := [name for name in waiting if name not in numbering.bank_ids]:
        remark(f"No one question is known as {_listed(unknown)}. {cure}")
    if unlinked := [name for name in waiting if name in numbering.bank_ids]:
        remark(f"No question is linked to {_listed(unlinked)}. {cure}")
    if caution := _doubt_of_numbers(by_name, keys, numbering):
        changes.cautions.append(caution)
    settled = [name for name in numbered(keys) if name not in numbering.new]
    if settled and numbering.choice is NumberedColumns.LEAVE:
        remark(
            f"An earlier import of this exam linked {_listed(settled)}, and that stands. "
            "Change it on the exam's analysis page.",
        )


def _doubt_of_numbers(
    by_name: Mapping[str, Sequence[TimedAnswer]],
    keys: Mapping[str, str],
    numbering: ColumnNumbering,
) -> str | None:
    """`keys` are the bank's, for the columns that were matched."""
    matched = [name for name in keys if name in numbering.new]
    if not matched or numbering.choice is NumberedColumns.LINK:
        return None
    # An answer that came with its score is not marked against the bank's key.
    options = {
        name: [given.option for given in by_name[name] if given.option and given.score is None]
        for name in matched
    }
    reasons = []
    if against := _against_keys(options, keys):
        reasons.append(f"In {_listed(against)}, the commonest answer is not the bank's key.")
    if _has_other_numbers(by_name, numbering.bank_ids):
        reasons.append("The file does not have the same numbers as the bank.")
    if not reasons and numbering.choice is None:
        return None
    return " ".join(
        [
            f"Only a number ties {_listed(matched)} to the bank, and any quiz may use it.",
            *reasons,
            "Read the questions that they were matched to. If this exam asked others, check the "
            "file again with its numbered columns left unlinked.",
        ]
    )


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _require_options(answers: Sequence[TimedAnswer], letters: str) -> None:
    """Without this check, Y and N for right and wrong would both be marked as wrong options."""
    for given in answers:
        if given.option and given.score is None and given.option not in letters:
            known = f"{given.item} has the options A to {letters[-1]}"
            cure = "Write right and wrong as 1 and 0."
            if question_number(given.item):
                cure += " If it is another question, leave the numbered columns unlinked."
            given.row.fault(None, f'{known}, and no "{given.option}". {cure}')


def numbered(names: Collection[str]) -> list[str]:
    return [name for name in names if question_number(name)]


def _has_other_numbers(columns: Collection[str], bank_ids: Collection[str]) -> bool:
    """Whether the columns look like one quiz's numbering, and the bank's ids like another's.

    A few numbers that lie far apart were picked from a bank, and are no places in a quiz.
    """
    in_file = set(filter(None, map(question_number, columns)))
    prefixes = {prefix for prefix, _ in in_file}
    in_bank = {
        found for found in map(question_number, bank_ids) if found and found.prefix in prefixes
    }
    numbers = [number for _, number in in_file]
    return in_file != in_bank and 2 * len(numbers) > max(numbers) - min(numbers)


def _against_keys(options: Mapping[str, Sequence[str]], keys: Mapping[str, str]) -> list[str]:
    """The columns in which the class preferred another option to the key, if they are too many."""
    tallies = {name: Counter(chosen) for name, chosen in options.items() if chosen}
    against = [name for name, tally in tallies.items() if tally[keys[name]] < max(tally.values())]
    return against if len(against) > _MOST_MISSED_TOGETHER * len(tallies) else []
