"""The ids that a file's shared cases get in the bank."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from journey_contracts.base import derived_id
from journey_item_bank.formats.entries import Entry, even
from journey_item_bank.versions import Version


def case_ids(
    entries: Sequence[Entry], matched: Sequence[Version | None], bank: Sequence[Version], file: UUID
) -> dict[UUID, UUID]:
    """By their ids in the file. `file` stands for its bytes in this course."""
    members: dict[UUID, set[UUID]] = defaultdict(set)
    for version in bank:
        if version.content.case and version.is_live:
            members[version.content.case.id].add(version.item)
    filed: dict[UUID, list[tuple[Entry, Version | None]]] = defaultdict(list)
    for entry, held in zip(entries, matched, strict=True):
        if entry.item.case:
            filed[entry.item.case.id].append((entry, held))

    ids: dict[UUID, UUID] = {}
    taken: set[UUID] = set()
    for in_file, questions in filed.items():
        items = {held.item for _, held in questions if held}
        known = (
            case.id
            for entry, held in questions
            if held and (case := held.content.case) and case.id not in taken
            # With other words, it is the same case only if none of its questions is left behind.
            if even(entry.item.vignette) == even(held.content.vignette) or members[case.id] <= items
        )
        ids[in_file] = next(known, derived_id(file, in_file))
        taken.add(ids[in_file])
    return ids
