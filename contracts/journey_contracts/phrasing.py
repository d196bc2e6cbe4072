"""Names, codes and counts, as people read them."""

import re


def shortened(text: str, longest: int = 120) -> str:
    plain = " ".join(text.split())
    return plain if len(plain) <= longest else plain[: longest - 1].rstrip() + "…"


def natural_order(code: str) -> list[tuple[int, str]]:
    """Puts ILO-2 before ILO-10."""
    pieces = re.findall(r"([0-9]{1,9})|([^0-9]+)", code.casefold())
    return [(int(digits or -1), letters) for digits, letters in pieces]


def counted(number: int, one: str, many: str | None = None) -> str:
    """1 item, 2 items."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"
