"""Office has no mark for code, so its font tells."""

import re

_MONOSPACE = re.compile(r"courier|consolas|menlo|monaco|\bmono\b|\bcode\b|console", re.IGNORECASE)


def is_monospace(font: str | None) -> bool:
    return bool(font and _MONOSPACE.search(font))
