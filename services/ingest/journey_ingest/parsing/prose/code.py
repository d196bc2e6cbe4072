"""Tells code from prose that only looks like it, by its indent or its typewriter's font."""

import re
from collections.abc import Sequence

_SIGN = re.compile(r"[a-z_]\((?!s\))|[{}]|^\s*[\w.$]+ +(?:=|<-) |^\s*(?:#|//|return\b)")


def reads_as_code(lines: Sequence[str]) -> bool:
    """Whether at least half of the lines could not be prose."""
    filled = [line for line in lines if line.strip()]
    return bool(filled) and 2 * sum(bool(_SIGN.search(line)) for line in filled) >= len(filled)
