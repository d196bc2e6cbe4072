"""Tells those who change a key which exams still have the old one."""

from collections.abc import Mapping
from uuid import UUID

from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.formatting import counted, shortened
from journey_contracts.roles import Role
from journey_mastery.read_models.items import later_key
from journey_mastery.read_models.store import item_histories
from journey_mastery.rescoring import store
from journey_mastery.rescoring.changed_keys import changed_keys_of_item
from journey_runtime import Work

_MOST_NAMED = 5


async def notify_of_changed_keys(work: Work, replaced: Mapping[UUID, int]) -> None:
    """Takes each item that has a new current version, with the version that it had before."""
    if not replaced:
        return
    for item, history in (await item_histories(work, replaced)).items():
        before = history.versions[replaced[item]].content
        latest = history.current
        if later_key(before, latest.content) == before.key_letter:
            continue
        changed = await changed_keys_of_item(work, item)
        titles = list({key.exam: key.title for key in changed if key.is_outdated}.values())
        stem = shortened(latest.content.stem, 80)
        if titles:
            named = ", ".join(titles[:_MOST_NAMED]) + (" and more" if titles[_MOST_NAMED:] else "")
            title = f"{counted(len(titles), 'exam still has', 'exams still have')} the old key"
            body = (
                f"The key of “{stem}” was changed in the bank. That changed nothing in {named}. "
                "The question's page shows how to put each right."
            )
        elif latest.item_version < replaced[item] and await store.exams_that_set(work, item):
            # It takes the place of the first notice, if that is unread.
            title = "A change of key was undone"
            body = f"“{stem}” has its earlier key again, and each exam gives the mark for it."
        else:
            continue
        work.publish(
            NotificationRequested(
                kind=NotificationKind.KEY_CHANGED,
                people=(latest.decided_by,) if latest.decided_by else (),
                role=Role.FACULTY,
                course=latest.course,
                title=title,
                body=body,
                link=f"/v1/items/{item}",
                about=str(item),
            )
        )
