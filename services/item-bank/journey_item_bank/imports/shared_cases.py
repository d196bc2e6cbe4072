"""The ids that a file's shared cases get in the bank."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from journey_contracts.base import derived_id
from journey_item_bank.formats.entries import FileEntry, tidy_lines
from journey_item_bank.items.version import Version


def case_ids(
    entries: Sequence[FileEntry],
    matched: Sequence[Version | None],
    bank: Sequence[Version],
    file: UUID,
) -> dict[UUID, UUID]:
    """By their ids in the file. `file` stands for its bytes in this course."""
    members: dict[UUID, set[UUID]] = defaultdict(set)
    for version in bank:
        if version.content.case and version.is_live:
            members[version.content.case.id].add(version.item)
    filed: dict[UUID, list[tuple[FileEntry, Version | None]]] = defaultdict(list)
    for entry, stored in zip(entries, matched, strict=True):
        if entry.item.case:
            filed[entry.item.case.id].append((entry, stored))

    ids: dict[UUID, UUID] = {}
    taken: set[UUID] = set()
    for in_file, questions in filed.items():
        items = {stored.item for _, stored in questions if stored}
        known = (
            case.id
            for entry, stored in questions
            if stored and (case := stored.content.case) and case.id not in taken
            # With other words, it is the same case only if none of its questions is left behind.
            if tidy_lines(entry.item.vignette) == tidy_lines(stored.content.vignette)
            or members[case.id] <= items
        )
        ids[in_file] = next(known, derived_id(file, in_file))
        taken.add(ids[in_file])
    return ids
