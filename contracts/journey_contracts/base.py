"""The two bases of every contract, and the ids that all services derive alike."""

import re
import time
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar
from uuid import UUID, uuid5

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

# Stands in the institution's place for what all schools share, such as frameworks.
PLATFORM = UUID(int=0)

MAX_EVENT_BYTES = 512 * 1024

# The provider of a result that no paid model made.
BUILTIN = "builtin"

# An id as `str` writes it, for finding one in text.
UUID_PATTERN = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"

_ID_SPACE = UUID("6f1d7c1e-52b4-4f0b-9a3e-0c9d5b7e8a21")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def derived_id(*parts: object) -> UUID:
    """The same parts always give the same id, so work that is done twice lands on one row."""
    return uuid5(_ID_SPACE, "\x1f".join(str(part) for part in parts))


def next_version(before: int = 0) -> int:
    """It follows the clock, so it still rises after a restore from an older backup."""
    return max(before + 1, time.time_ns() // 1000)


def storable(text: str) -> str:
    """Postgres can hold neither NUL nor half of a surrogate pair."""
    return _UNSTORABLE.sub("\ufffd", text)


def _refuse_unstorable(text: str) -> str:
    if _UNSTORABLE.search(text):
        raise ValueError("holds a NUL or a broken Unicode character")
    return text


Confidence = Annotated[float, Field(ge=0, le=1)]
Storable = AfterValidator(_refuse_unstorable)
# What a person or an outside system types.
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=255), Storable
]
Note = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000), Storable
]
# Like a note, but it may be empty.
Remark = Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000), Storable]


class Model(BaseModel):
    """Frozen, and deaf to unknown fields, so that an old reader accepts a newer writer."""

    model_config = ConfigDict(frozen=True, extra="ignore", use_attribute_docstrings=True)


class Event(Model):
    """The data of a CloudEvent. The institution, actor and trace travel in its envelope."""

    event_type: ClassVar[str]
    # The field that names its aggregate. An event with no such field overrides `key`.
    keyed_by: ClassVar[str]
    # Each lane has a consumer of its own, so a backlog in one never delays another.
    lane: ClassVar[Literal["main", "bulk", "outside"]] = "main"
    # The services that may send it, which Kafka's ACLs are made from. Empty means any.
    senders: ClassVar[tuple[str, ...]] = ()
    # A route that publishes it replies once Kafka has it, so a reader that catches up sees it.
    read_your_writes: ClassVar[bool] = False

    @classmethod
    def topics(cls) -> list[str]:
        """Every topic that carries this type."""
        return [cls.event_type]

    @property
    def topic(self) -> str:
        return self.event_type

    @property
    def key(self) -> str:
        """The aggregate. Events of one topic and one key keep their order."""
        return str(getattr(self, self.keyed_by))

    def refusal(self, service: str, cause: str) -> "Event | None":
        """What tells the user, if a service can never handle this event."""
        return None


class StateEvent(Event):
    """An aggregate's whole state. Readers keep the highest version, so order doesn't matter."""

    version: int


class BatchedStateEvent(StateEvent):
    """One part of a state that may be too large for one event."""

    batch: int
    """From 0."""
    batches: int


class JsonPiece(BatchedStateEvent):
    """For a state with many parts, any of which may be too large for one event."""

    piece: str
    """The pieces, joined in the order of their batches, are the state's JSON."""

    @classmethod
    def split(cls, json: str, **fields: Any) -> list[Self]:
        # Escaped again, a character of JSON takes at most four bytes.
        size = _BATCH_BYTES // 4
        pieces = [json[start : start + size] for start in range(0, len(json), size)]
        return [
            cls(version=0, batch=number, batches=len(pieces), piece=piece, **fields)
            for number, piece in enumerate(pieces)
        ]

    @classmethod
    def joined(cls, batches: Iterable[Self]) -> str:
        return "".join(batch.piece for batch in batches)


M = TypeVar("M", bound=Model)
# The rest is for the event's other fields.
_BATCH_BYTES = MAX_EVENT_BYTES - 16 * 1024


def in_event_batches(entries: Iterable[M]) -> list[list[M]]:
    """Runs that each fit in one event. No entries make one empty run."""
    batches: list[list[M]] = [[]]
    filled = 0
    for entry in entries:
        size = len(entry.model_dump_json().encode()) + 1
        if batches[-1] and filled + size > _BATCH_BYTES:
            batches.append([])
            filled = 0
        batches[-1].append(entry)
        filled += size
    return batches
