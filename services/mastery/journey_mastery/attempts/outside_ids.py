"""An alias is what a sender calls a student or an item. Its target is whom or what it means."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple
from uuid import UUID

from journey_contracts.base import UUID_PATTERN

AliasKind = Literal["student", "item"]
# By the id of an alias. None while it is not linked.
Targets = Mapping[UUID, UUID | None]

# An item's export adds its version.
_OUR_ID = re.compile(rf"({UUID_PATTERN})(?: v(\d{{1,6}}))?", re.IGNORECASE)
_QUESTION_NUMBER = re.compile(r"((?:q|qu|question|item|no|#)?[ ._-]*)([0-9]{1,3})[a-z]?", re.I)


class Alias(NamedTuple):
    kind: AliasKind
    system: str
    course: UUID | None
    """If set, the name is looked for in this course alone."""
    name: str
    in_exam: UUID | None = None
    """Every quiz has a Q1, so an item's name holds in one exam."""


class StoredAlias(NamedTuple):
    id: UUID
    target: UUID | None


class QuestionNumber(NamedTuple):
    prefix: str
    number: int


def question_number(name: str) -> QuestionNumber | None:
    """For a name such as Q1 or 7, which any quiz may have."""
    match = _QUESTION_NUMBER.fullmatch(name)
    return QuestionNumber(match[1].lower(), int(match[2])) if match else None


def item_alias(sender: str, course: UUID | None, name: str, exam: UUID | None) -> Alias:
    return Alias("item", sender, course, name, None if our_id(name) else exam)


def our_id(name: str) -> UUID | None:
    return UUID(match[1]) if (match := _OUR_ID.fullmatch(name)) else None


def version_in(name: str) -> int | None:
    return int(match[2]) if " v" in name and (match := _OUR_ID.fullmatch(name)) else None
