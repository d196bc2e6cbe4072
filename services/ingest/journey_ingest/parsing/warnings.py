"""Warnings for the teacher. The same one on many pages or slides is given once."""

from collections.abc import Sequence

from journey_contracts.documents import Place

UNREAD_PICTURE = "only pictures, which are not read."
UNOPENED_PICTURE = "a picture is linked, damaged or in a form such as EMF, and is not read."
READ_PICTURE = "read from a picture, so the text may hold mistakes."
_MOST_NUMBERS_NAMED = 20


class Warnings:
    def __init__(self) -> None:
        self._general: dict[str, None] = {}
        self._numbered: dict[tuple[str, str], set[int]] = {}

    def add(self, warning: str) -> None:
        self._general[warning] = None

    def add_at(self, place: Place, warning: str) -> None:
        if number := place.slide or place.page:
            unit = "slide" if place.slide else "page"
            self._numbered.setdefault((unit, warning), set()).add(number)
        else:
            self.add(warning[0].upper() + warning[1:])

    def messages(self) -> list[str]:
        numbered = [
            f"{_named(unit, sorted(numbers))}: {warning}"
            for (unit, warning), numbers in self._numbered.items()
        ]
        return [*self._general, *numbered]


def _named(unit: str, numbers: Sequence[int]) -> str:
    listed = ", ".join(map(str, numbers[:_MOST_NUMBERS_NAMED]))
    if len(numbers) > _MOST_NUMBERS_NAMED:
        listed += f" and {len(numbers) - _MOST_NUMBERS_NAMED} more"
    return f"{unit.capitalize()}{'s' if len(numbers) > 1 else ''} {listed}"
