"""Notices a file that is older than what it would overwrite."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from journey_files.imports import store
from journey_files.imports.changes import Changes
from journey_files.imports.schemas import Action, FieldChange, RowChange
from journey_runtime import Work

_BROUGHT_BACK = (
    "An earlier import added this, and it has been removed or changed since. This adds it again."
)


async def flag_reversals(
    work: Work,
    changes: Changes,
    edited: Collection[str],
    removed: Collection[str] = (),
    known_by_label: Collection[str] = (),
) -> None:
    """Asks to confirm what takes back an edit of the first kinds, or a removal of the second.

    Things of the third kinds get new keys, as ILOs do in each term, and keep their labels.
    """

    def identity(change: RowChange, key: str) -> tuple[str, str]:
        return change.what, change.label if change.what in known_by_label else key

    by_key: dict[tuple[str, str], list[RowChange]] = defaultdict(list)
    added: set[object] = set()
    for key, earlier in await store.earlier_changes(work, changes.listed):
        by_key[identity(earlier, key)].append(earlier)
        if earlier.action is Action.ADDED:
            added.add(_likeness(earlier))
    for change in changes.listed:
        shown = change.shown
        doubt = None
        if shown.action is Action.ADDED and shown.what in removed and _likeness(shown) in added:
            doubt = _BROUGHT_BACK
        elif shown.action is Action.CHANGED and shown.what in edited:
            doubt = reversal_in(shown, by_key[identity(shown, change.key)])
        if doubt and not shown.to_confirm:
            change.shown = shown.model_copy(update={"to_confirm": doubt})


def _likeness(change: RowChange) -> object:
    return change.what, change.label, frozenset(change.fields)


def reversal_in(change: RowChange, history: Sequence[RowChange]) -> str | None:
    """`history` is what earlier imports did to the same thing, the oldest first."""
    for field in change.fields:
        past = [was for earlier in history for was in earlier.fields if was.name == field.name]
        if field.new is None or not past:
            continue
        if any(field.new in (was.old, was.new) for was in past):
            return f"{field.name} goes back to what it was before a later change."
        if past[-1].new != field.old and not _only_adds(field):
            return f"{field.name} has been edited since the last import. This overwrites the edit."
    return None


def _only_adds(field: FieldChange) -> bool:
    return field.old is None or set(field.old.split("; ")) <= set((field.new or "").split("; "))
