"""X07: items that repeat an earlier one."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from journey_contracts.appraisals import Finding
from journey_contracts.calls.embed import Repeat
from journey_contracts.items import ItemText
from journey_items.parsed_item import normalized, words
from journey_items.rules import DUPLICATE_RULE, blocks, warns

# Shares of pairs of neighbouring words. The thresholds for cosines don't carry over.
_ALIKE = 0.7
_SAME = 0.8


def repeat_findings(repeats: Sequence[Repeat]) -> Iterator[Finding]:
    for repeat in repeats:
        of = f"item {repeat.item} (similarity {repeat.similarity:.2f})"
        if repeat.is_same:
            yield blocks(DUPLICATE_RULE, f"It repeats {of}.")
        else:
            yield warns(DUPLICATE_RULE, f"It is much like {of}.")


def _pairs(item: ItemText) -> frozenset[tuple[str, str]]:
    # Changing an age makes no new item.
    text = " ".join([item.stem, *(key.text for key in item.keyed)])
    return frozenset(pairwise("0" if word.isdigit() else word for word in words(text)))


def likeness(item: ItemText, other: ItemText) -> float:
    return _overlap(_pairs(item), _pairs(other))


def _overlap(pairs: frozenset[tuple[str, str]], others: frozenset[tuple[str, str]]) -> float:
    return len(pairs & others) / (len(pairs | others) or 1)


def repeats_by_wording(items: Sequence[tuple[str, ItemText]]) -> list[list[Repeat]]:
    """For each item with its id, the earlier one that it is most like, if any. Needs no model."""
    pairs = [_pairs(item) for _, item in items]
    keys = [[normalized(key.text) for key in item.keyed] for _, item in items]
    used = Counter(pair for item_pairs in pairs for pair in item_pairs)
    items_with: dict[tuple[str, str], list[int]] = defaultdict(list)
    found: list[list[Repeat]] = []
    for place, item_pairs in enumerate(pairs):
        # Two sets that are alike enough must share one of their rarest members.
        enough = len(item_pairs) - math.ceil(_ALIKE * len(item_pairs)) + 1
        rarest = sorted(item_pairs, key=lambda pair: (used[pair], pair))[:enough]
        scored = [
            (keys[at] == keys[place], _overlap(item_pairs, pairs[at]), -at)
            for at in {at for pair in rarest for at in items_with[pair][-50:]}
        ]
        alike = [(same_key, score, at) for same_key, score, at in scored if score >= _ALIKE]
        same_key, score, at = max(alike, default=(False, 0, 0))
        is_same = same_key and score >= _SAME
        repeat = Repeat(item=items[-at][0], similarity=round(score, 2), is_same=is_same)
        found.append([repeat] if score else [])
        for pair in rarest:
            items_with[pair].append(place)
    return found
