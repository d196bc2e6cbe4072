"""Applying a person's edit, the same in the bank and in the workbench."""

from typing import Any

from journey_contracts.base import Model
from journey_contracts.items import Edit, ItemText
from journey_contracts.rich_text import Formula
from journey_files.formulas import UnreadableFormula, formula
from journey_items.explanations import Cleared, Question, without_outdated
from journey_runtime import Hopeless


def edited(before: Question, edit: Edit) -> Cleared[Question]:
    after = before.model_copy(update=changes_of(edit, before))
    return without_outdated(before, after, keep_reasons=bool(edit.keep_reasons))


def changes_of(edit: Edit, before: ItemText) -> dict[str, Any]:
    """A formula's plain reading is worked out here, whatever the sender says that it is."""
    read: Edit = _with_readings(edit)
    return read.changes_to(before)


def _with_readings(value: Any) -> Any:
    if isinstance(value, Formula):
        try:
            return formula(value.latex)
        except UnreadableFormula as fault:
            raise Hopeless(f"The formula {value.latex[:80]} can't be read. {fault}") from None
    if isinstance(value, Model):
        return value.model_copy(update={name: _with_readings(part) for name, part in value})
    return tuple(map(_with_readings, value)) if isinstance(value, tuple) else value
