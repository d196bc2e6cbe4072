"""An item's use, category and tags, which all its versions share."""

from collections.abc import Sequence

from journey_contracts.items import ItemUse
from journey_item_bank import bank
from journey_item_bank.versions import Version
from journey_runtime import Work

ONLY_DIRECTORS_RELEASE = "Only a course director or an admin releases a secure item."


async def refile(work: Work, versions: Sequence[Version], **changes: object) -> Version:
    """The caller holds the bank's lock, and has checked who releases it."""
    latest = versions[-1]
    if (use := changes.get("use", latest.use)) != latest.use:
        purpose = "For practice" if use is ItemUse.PRACTICE else "For exams"
        bank.audit(work, "use_changed", latest, purpose)
    return await bank.change(work, versions, (), **changes)
