"""Which item of the bank each question in a file is."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from uuid import UUID

from more_itertools import map_reduce

from journey_contracts.base import derived_id
from journey_contracts.items import ItemText
from journey_item_bank.formats.entries import FileEntry
from journey_item_bank.items.version import Version
from journey_items.duplicates import likeness
from journey_items.parsed_item import content_words, normalized

_LEAST_LIKENESS = 0.3
_MOST_COMPARED = 20


def digest_of(entry: FileEntry) -> UUID:
    """A field that questions gain must stay out of their JSON while it has its default."""
    return derived_id(entry.id, entry.item.model_dump_json(), entry.category, entry.tags)


def match(
    entries: Sequence[FileEntry], bank: Sequence[Version], places: Mapping[UUID, str]
) -> list[Version | None]:
    """An id alone is not trusted: two files may both have a question 1.

    `places` has the items that came from this very file before, perhaps read less well.
    """
    matched: list[Version | None] = [None] * len(entries)
    taken: set[UUID] = set()

    def match_by(
        of_entry: Callable[[FileEntry], Hashable],
        of_version: Callable[[Version], Hashable],
        is_same: Callable[[ItemText, ItemText], bool] = lambda *_: True,
    ) -> None:
        candidates = map_reduce((other for other in bank if other.item not in taken), of_version)
        candidates.pop(None, None)
        for place, entry in enumerate(entries):
            free = [] if matched[place] else candidates.get(of_entry(entry), [])
            for at, version in enumerate(free[:_MOST_COMPARED]):
                if is_same(entry.item, version.content):
                    matched[place] = free.pop(at)
                    taken.add(version.item)
                    break

    match_by(lambda entry: entry.id, lambda version: str(version.item))
    match_by(digest_of, lambda version: version.import_digest)
    match_by(
        lambda entry: (entry.id, normalized(entry.item.stem)),
        lambda version: (version.outside_id, normalized(version.content.stem)),
        _share_options,
    )
    match_by(lambda entry: entry.id, lambda version: version.outside_id, _is_reworded)

    def within_file(trait: Callable[[ItemText], Hashable]) -> None:
        match_by(
            lambda entry: trait(entry.item),
            lambda version: trait(version.content) if version.item in places else None,
        )

    within_file(lambda item: (normalized(item.lead_in), _options_of(item)))
    within_file(lambda item: normalized(item.stem))
    match_by(lambda entry: entry.place, lambda version: places.get(version.item), _share_options)
    within_file(_options_of)
    match_by(lambda entry: entry.place, lambda version: places.get(version.item))

    # Most of it is known, so it is a corrected copy of the files that those questions came from.
    if 2 * len(taken) >= len(entries):
        imports = {version.imported_in for version in matched if version} - {None}
        match_by(
            lambda entry: _answers_of(entry.item),
            lambda version: (
                _answers_of(version.content)
                if version.imported_in in imports and version.is_live
                else None
            ),
            _looks_alike,
        )
    return matched


def lookalikes(
    entries: Sequence[FileEntry], matched: Sequence[Version | None], bank: Sequence[Version]
) -> list[Version | None]:
    """For each new question, one that the file does not have and that it may be a rewording of."""
    taken = {version.item for version in matched if version}
    unmatched = (version for version in bank if version.is_live and version.item not in taken)
    others = map_reduce(unmatched, lambda version: frozenset(_options_of(version.content)))

    def lookalike(item: ItemText) -> Version | None:
        candidates = others.get(frozenset(_options_of(item)), [])[:_MOST_COMPARED]
        return next((other for other in candidates if _looks_alike(item, other.content)), None)

    return [
        None if stored else lookalike(entry.item)
        for entry, stored in zip(entries, matched, strict=True)
    ]


def _answers_of(item: ItemText) -> Hashable:
    return _options_of(item), tuple(option.correct for option in item.options)


def _looks_alike(item: ItemText, other: ItemText) -> bool:
    # The options of a true-or-false question say nothing of which one it is.
    return len(item.options) > 2 and not is_other_question(item, other)


def _options_of(item: ItemText) -> tuple[str, ...]:
    return tuple(normalized(option.text) for option in item.options)


def _share_options(item: ItemText, other: ItemText) -> bool:
    first, second = (set(_options_of(text)) for text in (item, other))
    return 2 * len(first & second) >= min(len(first), len(second))


def _is_reworded(item: ItemText, other: ItemText) -> bool:
    # All true-or-false questions have the same options.
    shares = len(item.options) > 2 and _share_options(item, other)
    return shares or likeness(item, other) >= _LEAST_LIKENESS


def is_other_question(item: ItemText, other: ItemText) -> bool:
    """Questions of one set share their options, so only the stems tell."""
    is_one_case = item.case and other.case
    first, second = (
        set(content_words(text.lead_in if is_one_case else text.stem)) for text in (item, other)
    )
    return first != second and 2 * len(first & second) <= min(len(first), len(second))
