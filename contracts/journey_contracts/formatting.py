"""Names, codes and counts, as people read them."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, tzinfo


def shortened(text: str, longest: int = 120) -> str:
    plain = " ".join(text.split())
    return plain if len(plain) <= longest else plain[: longest - 1].rstrip() + "…"


def natural_order(code: str) -> list[tuple[int, str]]:
    """Puts ILO-2 before ILO-10."""
    pieces = re.findall(r"([0-9]{1,9})|([^0-9]+)", code.casefold())
    return [(int(digits or -1), letters) for digits, letters in pieces]


def counted(number: int, singular: str, plural: str | None = None) -> str:
    """1 item, 2 items."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def duration(seconds: float) -> str:
    """45 seconds, 2 minutes 5 seconds, 1 hour 30 minutes."""
    minutes, rest = divmod(max(1, round(seconds)), 60)
    hours, minutes = divmod(minutes, 60)
    parts = {"hour": hours, "minute": minutes, "second": 0 if hours else rest}
    return " ".join(counted(number, unit) for unit, number in parts.items() if number)


def moment(when: datetime, zone: tzinfo) -> str:
    """Mar 2, 2026, 09:00 CST. It names its zone, as the reader may be elsewhere."""
    local = when.astimezone(zone)
    name = f"{local:%Z}"
    return f"{local:%b} {local.day}, {local:%Y, %H:%M} {name if name.isalpha() else f'UTC{name}'}"


def same_words(first: str, second: str) -> bool:
    """Apart from case, spacing and the last full stop."""
    return len({" ".join(text.casefold().split()).rstrip(".;") for text in (first, second)}) == 1


def listed(words: Sequence[str]) -> str:
    """A, B and C."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def edit_in_words(before: Mapping[str, object], after: Mapping[str, object]) -> str:
    """Both have values by their labels. "name from A to B, place from 2 to 1"."""
    edits = [
        f"{label} from {before[label] or 'none'} to {value or 'none'}"
        for label, value in after.items()
        if value != before[label]
    ]
    return ", ".join(edits) or "no change"
