"""Which item of the bank each question in a file is, and what the file makes of it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.items import ItemContent, ItemStyle, ItemText
from journey_item_bank.formats.entries import Entry, even
from journey_item_bank.versions import Version
from journey_items.reading import content_words, evened
from journey_items.repeats import likeness

_LEAST_LIKENESS = 0.3
_MOST_COMPARED = 20
_LEAST_CASE = 30


def digest_of(entry: Entry) -> UUID:
    return derived_id(entry.id, entry.item.model_dump_json(), entry.category, entry.tags)


def match(entries: Sequence[Entry], bank: Sequence[Version]) -> list[Version | None]:
    """An id alone is not trusted: two files may both have a question 1."""
    matched: list[Version | None] = [None] * len(entries)
    taken: set[UUID] = set()

    def by(
        of_entry: Callable[[Entry], Hashable],
        of_version: Callable[[Version], Hashable],
        is_same: Callable[[ItemText, ItemText], bool] = lambda *_: True,
    ) -> None:
        held: dict[Hashable, list[Version]] = defaultdict(list)
        for version in bank:
            if version.item not in taken and (key := of_version(version)) is not None:
                held[key].append(version)
        for place, entry in enumerate(entries):
            free = [] if matched[place] else held.get(of_entry(entry), [])
            for at, version in enumerate(free[:_MOST_COMPARED]):
                if is_same(entry.item, version.content):
                    matched[place] = free.pop(at)
                    taken.add(version.item)
                    break

    by(lambda entry: entry.id, lambda version: str(version.item))
    by(digest_of, lambda version: version.import_digest)
    by(
        lambda entry: (entry.id, evened(entry.item.stem)),
        lambda version: (version.outside_id, evened(version.content.stem)),
        _share_options,
    )
    by(lambda entry: entry.id, lambda version: version.outside_id, _is_reworded)
    return matched


def _share_options(one: ItemText, other: ItemText) -> bool:
    first, second = ({evened(it.text) for it in each.options} for each in (one, other))
    return 2 * len(first & second) >= min(len(first), len(second))


def _is_reworded(one: ItemText, other: ItemText) -> bool:
    # All true-or-false questions have the same options.
    shares = len(one.options) > 2 and _share_options(one, other)
    return shares or likeness(one, other) >= _LEAST_LIKENESS


def is_other_question(one: ItemText, other: ItemText) -> bool:
    """Questions of one set share their options, so only the stems tell."""
    first, second = (set(content_words(item.stem)) for item in (one, other))
    return first != second and 2 * len(first & second) <= min(len(first), len(second))


def content_of(item: ItemText, before: ItemContent | None = None) -> ItemContent:
    """What a format has no place for stays as it was, so an export comes back unchanged."""
    if before is None:
        is_case = len(item.stem.split()) >= _LEAST_CASE
        return ItemContent(**dict(item), style=ItemStyle.VIGNETTE if is_case else ItemStyle.RECALL)
    earlier = {(even(option.text), option.correct): option for option in before.options}
    options = []
    for option in item.options:
        kept = earlier.get((option.text, option.correct), option)
        said = {"reason": option.reason, "images": option.images}
        is_new = option.reason != even(kept.reason) or option.images != kept.images
        options.append(kept.model_copy(update={k: v for k, v in said.items() if v and is_new}))
    changes: dict[str, object] = {"options": tuple(options), "images": item.images or before.images}
    if item.stem != even(before.stem):
        changes |= {"vignette": item.vignette, "lead_in": item.lead_in}
    if item.rationale not in ("", even(before.rationale), even(before.key.reason)):
        changes["rationale"] = item.rationale
    return before.model_copy(update=changes)
