"""Whether a file's Q1 is the bank's Q1, or only the first question of another quiz."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum

from journey_mastery.attempts.outside_ids import question_number

# A class goes wrong together on a hard question now and then, and not on more of them than this.
_MOST_MISSED_TOGETHER = 1 / 3


class NumberedColumns(StrEnum):
    ASK = "ask"
    LINK = "link"
    LEAVE = "leave"


def numbered(names: Collection[str]) -> list[str]:
    return [name for name in names if question_number(name)]


def other_numbers(columns: Collection[str], bank_ids: Collection[str]) -> bool:
    """Whether the columns count a quiz's questions off, and the bank's ids count others.

    A few numbers that lie far apart were picked from a bank, and are no places in a quiz.
    """
    in_file = set(filter(None, map(question_number, columns)))
    prefixes = {prefix for prefix, _ in in_file}
    in_bank = {
        found for found in map(question_number, bank_ids) if found and found.prefix in prefixes
    }
    numbers = [number for _, number in in_file]
    return in_file != in_bank and 2 * len(numbers) > max(numbers) - min(numbers)


def against_keys(options: Mapping[str, Sequence[str]], keys: Mapping[str, str]) -> list[str]:
    """The columns in which the class preferred another option to the key, if they are too many."""
    tallies = {name: Counter(chosen) for name, chosen in options.items() if chosen}
    against = [name for name, tally in tallies.items() if tally[keys[name]] < max(tally.values())]
    return against if len(against) > _MOST_MISSED_TOGETHER * len(tallies) else []
