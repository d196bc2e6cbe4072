"""Lays windows over a text that is longer than a model can read."""

import math
from collections.abc import Sequence


def windows(heading: Sequence[int], text: Sequence[int], size: int) -> list[list[int]]:
    """Runs of at most `size` tokens that each start with the heading and together hold the text."""
    # The innermost headings say most, and a long path must leave room for the text.
    front = list(heading[-(size // 4) :])
    room = size - len(front)
    if len(text) <= room:
        return [[*front, *text]]
    # Enough for a sentence that one window cuts to be whole in the next.
    overlap = size // 6
    last = len(text) - room
    steps = math.ceil(last / (room - overlap))
    # Evenly spaced, so that the last window is as full as the first.
    starts = [last * step // steps for step in range(steps + 1)]
    return [[*front, *text[start : start + room]] for start in starts]
