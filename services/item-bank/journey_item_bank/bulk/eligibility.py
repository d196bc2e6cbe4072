"""Which of the selected items an action takes, and why it leaves the others."""

from collections.abc import Sequence
from typing import NamedTuple

from journey_contracts.formatting import shortened
from journey_contracts.items import ItemStatus, ItemUse
from journey_contracts.roles import Rights
from journey_item_bank.bulk.schemas import (
    MOST_TAGS,
    BulkAction,
    BulkRequest,
    LeftItem,
    SelectedItem,
    TakenItem,
)
from journey_item_bank.items.lifecycle import ONLY_DIRECTORS_RELEASE
from journey_item_bank.items.retirement import is_retired
from journey_item_bank.items.version import Version
from journey_items.rules import RULES
from journey_runtime.http import etag_of


class BulkItem(NamedTuple):
    selected: SelectedItem
    versions: list[Version]

    @property
    def latest(self) -> Version:
        return self.versions[-1]

    @property
    def shown(self) -> Version:
        return self.versions[self.selected.version - 1]

    @property
    def etag(self) -> str:
        return etag_of(self.latest.version, self.latest.status, self.latest.placement.stated)

    @property
    def name(self) -> str:
        """Questions on one case differ only in their own words."""
        content = self.shown.content
        words = shortened(content.lead_in if content.case else content.stem, 120)
        return f"{self.shown.outside_id}: {words}" if self.shown.outside_id else words

    def taken(self, note: str | None) -> TakenItem:
        latest = self.latest
        return TakenItem(
            item=latest.item,
            version=latest.version,
            etag=self.etag,
            name=self.name,
            task=latest.task,
            note=note,
        )

    def left(self, reason: str) -> LeftItem:
        return LeftItem(item=self.latest.item, name=self.name, reason=reason)


def why_left(candidate: BulkItem, request: BulkRequest, rights: Rights) -> str | None:
    latest = candidate.latest
    if candidate.selected.version != latest.version:
        return "It has a newer version than the one that you were shown."
    if candidate.selected.etag not in (None, candidate.etag):
        return "It has changed since you were shown what would happen."
    match request.action:
        case BulkAction.APPROVE:
            return _why_not_approved(latest)
        case BulkAction.TAG | BulkAction.UNTAG:
            return _why_not_tagged(latest, request)
        case BulkAction.RELEASE if latest.use is ItemUse.PRACTICE:
            return "It is for practice already."
        case BulkAction.RELEASE if not rights.manages(latest.course):
            return ONLY_DIRECTORS_RELEASE
        case BulkAction.SECURE if latest.use is ItemUse.SECURE:
            return "It is for exams already."
        case BulkAction.RETIRE if is_retired(candidate.versions):
            return "It is retired already."
        case BulkAction.RESTORE if latest.status is not ItemStatus.RETIRED:
            return "It is not retired."
        case BulkAction.FIND_CONCEPTS:
            return _why_not_matched(candidate)
    return None


def tags_after(tags: Sequence[str], request: BulkRequest) -> tuple[str, ...]:
    """As in a search, letter case makes no other tag."""
    named = {tag.casefold(): tag for tag in request.tags}
    if request.action is BulkAction.UNTAG:
        return tuple(tag for tag in tags if tag.casefold() not in named)
    present = {tag.casefold() for tag in tags}
    return (*tags, *(tag for folded, tag in named.items() if folded not in present))


def approval_note(candidate: BulkItem) -> str | None:
    notes = []
    if any(version.status is ItemStatus.APPROVED for version in candidate.versions):
        notes.append("It replaces the version that is in use.")
    if stated := candidate.latest.placement.stated:
        notes.append(f"You confirm that it assesses: {'; '.join(stated.values())}")
    return " ".join(notes) or None


def concepts_note(candidate: BulkItem) -> str:
    if candidate.latest.tested:
        return "It has concepts already. If it gets others, past answers will move to those."
    return "It has no concept yet. Past answers will count for those that it gets."


def _why_not_matched(candidate: BulkItem) -> str | None:
    latest = candidate.latest
    if not latest.is_imported:
        return "It was drafted on a concept."
    if latest.placement.concepts_by:
        return "A person has chosen its concepts."
    if not any(version.is_live for version in candidate.versions):
        return "It is out of use."
    return latest.missing_key


def _why_not_approved(draft: Version) -> str | None:
    if draft.status is not ItemStatus.DRAFT:
        return f"It is {draft.status}, and no draft."
    if draft.not_in_bulk:
        return draft.not_in_bulk
    if not draft.examined:
        return "It is still being checked. Try again in a moment."
    if rules := dict.fromkeys(finding.rule for finding in draft.blocking):
        return f"A rule blocks it: {', '.join(f'{rule} ({RULES[rule].title})' for rule in rules)}."
    if draft.flags:
        return "Its source has changed. Open it to see how."
    return None


def _why_not_tagged(latest: Version, request: BulkRequest) -> str | None:
    tags = tags_after(latest.tags, request)
    is_adding = request.action is BulkAction.TAG
    if tags == latest.tags:
        return "It is tagged so already." if is_adding else "It has no such tag."
    is_too_many = is_adding and len(tags) > MOST_TAGS
    return f"It would have more than {MOST_TAGS} tags." if is_too_many else None
