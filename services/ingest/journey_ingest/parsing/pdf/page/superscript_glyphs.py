"""OpenType fonts have ready-made superscripts, which a PDF reports as plain full-size digits.

Only the place of the ink tells such a 10⁹ from 109.
"""

import ctypes
import re
from itertools import groupby

import pypdfium2.raw as raw

_SHIFTABLE = re.compile(r"[0-9+−–-]")
_RAISED = 0.35  # ems
_LOWERED = -0.15


def split_at_script_glyphs(
    handle: object, start: int, text: str, size: float, angle: int
) -> list[tuple[int, str, float]]:
    """The parts of a word, each with its first index and how many points it is raised by."""
    if angle or not size or not _SHIFTABLE.search(text):
        return [(start, text, 0)]
    rises = [
        _rise(handle, index, character, size) if _SHIFTABLE.match(character) else 0
        for index, character in enumerate(text, start)
    ]
    parts = []
    offset = 0
    for rise, run in groupby(rises):
        length = len(list(run))
        parts.append((start + offset, text[offset : offset + length], rise * size))
        offset += length
    return parts


def _rise(handle: object, index: int, character: str, size: float) -> float:
    left, right, low, high, x, baseline = (ctypes.c_double() for _ in range(6))
    raw.FPDFText_GetCharBox(handle, index, left, right, low, high)
    raw.FPDFText_GetCharOrigin(handle, index, x, baseline)
    bottom = (low.value - baseline.value) / size
    top = (high.value - baseline.value) / size
    if not character.isdigit():
        return _RAISED if 0.45 < (bottom + top) / 2 < 0.9 and bottom > 0.25 else 0
    # Old-style figures also dip below the line, but they are taller.
    if not 0.2 < top - bottom < 0.52:
        return 0
    return _RAISED if 0.2 < bottom < 0.6 else _LOWERED if -0.3 < bottom < -0.06 else 0
