"""An exam keeps the version that it was set with, so its key can fall behind the bank's."""

from journey_contracts.answer_keys import key_among
from journey_contracts.base import Model
from journey_contracts.items import ItemContent
from journey_exams.exams.exam import ExamItem


class OtherKey(Model):
    text: str
    letter: str | None
    """Among the exam's options. Null if it is none of them."""
    is_reworded: bool
    """The stem differs too, so the exam's key may be right for what the exam asks."""


def other_key(question: ExamItem, content: ItemContent, other: ItemContent) -> OtherKey | None:
    """Another version's key, unless the exam gives the mark for it or a ruling has settled it."""
    letter = key_among(content, other)
    is_settled = question.rekeyed_to and letter in (None, content.key_letter)
    if question.dropped or is_settled or letter in question.accepted(content):
        return None
    return OtherKey(text=other.key.text, letter=letter, is_reworded=other.stem != content.stem)
