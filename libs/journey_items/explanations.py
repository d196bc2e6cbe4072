"""What a question says of its options holds only for the options that it was written for."""

import re
from collections.abc import Hashable, Iterable
from typing import Generic, NamedTuple, TypeVar

from journey_contracts.items import LETTERS, Argument, ItemText, Option
from journey_items.parsed_item import normalized

Question = TypeVar("Question", bound=ItemText)

_NAMED_LETTER = re.compile(
    r"""
    \b(?i:options?|answers?|choices?|key)(?:\ is|:)?\ \(?([A-Z])\b
    | (?<!\w)\(([A-Z])\)
    | (?:^|(?<=[.;]\ ))([A-Z])\ is\ (?:the\ )?(?:right|wrong|correct|incorrect|best)\b
    """,
    re.VERBOSE,
)
# An option such as "No" or "2" is named by too many sentences to tell.
_SHORTEST_NAME = 4
_BLANKS: dict[str, dict[str, object]] = {
    "reason": {"reason": "", "rich_reason": None},
    "misconception": {"misconception": None},
    "evidence_rule": {"evidence_rule": ""},
}


class Cleared(NamedTuple, Generic[Question]):
    content: Question
    parts: tuple[str, ...]
    """In words, such as "the reason for B"."""


class _Difference:
    def __init__(self, before: ItemText, after: ItemText) -> None:
        # Marking a first key changes nothing that was said of an option.
        self._has_keys = bool(before.keyed)
        self.earlier = [self.identity(option) for option in before.options]
        new = [self.identity(option) for option in after.options]
        self.key_changed = any(self.identity(key) not in new for key in before.keyed)
        self._letters = {
            LETTERS[place]
            for place, identity in enumerate(self.earlier)
            if place >= len(new) or new[place] != identity
        }
        remaining = {_comparable(option.text) for option in after.options}
        gone = {_comparable(option.text) for option in before.options} - remaining
        self._names = [
            re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
            for name in gone
            if len(name) >= _SHORTEST_NAME and name not in _comparable(after.stem)
        ]

    def identity(self, option: Option) -> Hashable:
        images = frozenset(image.id for image in option.images)
        return _comparable(option.text), images, option.correct and self._has_keys

    def is_named_in(self, texts: Iterable[str]) -> bool:
        """Whether they speak of an option that has gone, or of a letter that is now another's."""
        text = "\n".join(texts)
        letters = {"".join(groups) for groups in _NAMED_LETTER.findall(text)}
        normal = _comparable(text)
        return bool(letters & self._letters) or any(name.search(normal) for name in self._names)


def without_outdated(
    before: ItemText, after: Question, *, keep_reasons: bool = False
) -> Cleared[Question]:
    """Clears what was left as it was, though its option or the key has changed."""
    difference = _Difference(before, after)
    fields = [field for field in _BLANKS if not (keep_reasons and field == "reason")]
    options = tuple(_explained(option, fields, before, difference) for option in after.options)
    parts = [
        f"the reason for {letter}"
        for letter, sent, cleared in zip(LETTERS, after.options, options, strict=False)
        if (sent.reason, sent.rich_reason) != (cleared.reason, cleared.rich_reason)
    ]
    changes: dict[str, object] = {"options": options}
    has_rationale = bool(after.rationale or after.rich_rationale) and not keep_reasons
    is_untouched = has_rationale and _comparable(after.rationale) == _comparable(before.rationale)
    if is_untouched and (difference.key_changed or difference.is_named_in([after.rationale])):
        changes |= {"rationale": "", "rich_rationale": None}
        parts.append("the rationale")
    argument: Argument | None = getattr(after, "argument", None)
    is_untouched = argument == getattr(before, "argument", None)
    claims = [claim for _, claim in argument or ()]
    if claims and is_untouched and (difference.key_changed or difference.is_named_in(claims)):
        changes["argument"] = None
        parts.append("the argument")
    return Cleared(after.model_copy(update=changes), tuple(parts))


def _explained(
    option: Option, fields: Iterable[str], before: ItemText, difference: _Difference
) -> Option:
    identity = difference.identity(option)
    changes: dict[str, object] = {}
    for field in fields:
        text = getattr(option, field) or ""
        written_for = {
            difference.identity(earlier)
            for earlier in before.options
            if text and _comparable(text) == _comparable(getattr(earlier, field) or "")
        }
        # An evidence rule says what a student has mistaken for the key.
        lost_its_key = field == "evidence_rule" and difference.key_changed
        is_of_another = identity not in written_for or difference.is_named_in([text])
        # Options share their few categories of misconception, so one may be chosen afresh.
        is_chosen = field == "misconception" and identity in difference.earlier
        if written_for and (is_of_another or lost_its_key) and not is_chosen:
            changes |= _BLANKS[field]
    return option.model_copy(update=changes)


def _comparable(text: str) -> str:
    return normalized(text).rstrip(".")
