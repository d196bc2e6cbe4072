"""Messages that could never succeed, kept whole with their cause until someone deals with them."""

import json
from datetime import UTC, datetime
from typing import Any, NamedTuple
from uuid import UUID

from aiokafka import TopicPartition

from journey_contracts.base import Model, derived_id
from journey_runtime.kafka.client import DEAD_LETTERS, Kafka
from journey_runtime.kafka.envelope import Headers
from journey_runtime.kafka.offsets import extent_of, records_in
from journey_runtime.kafka.unreadable_records import UnreadableRecord

_NOTE_HEADER = "journey-dead-letter"
_MOST_KEPT = 1_000_000
NOTHING_TO_RETRY = "Only this letter's place is kept. Do what its cause says, and discard it."


class DeadLetter(Model):
    id: str
    service: str
    topic: str
    partition: int
    offset: int
    key: str
    cause: str
    failed_at: datetime
    institution: UUID | None = None
    """Null if the message was too broken to say whose it is."""


class StoredDeadLetter(NamedTuple):
    letter: DeadLetter
    headers: Headers
    value: bytes

    @property
    def is_empty(self) -> bool:
        """Only its place is known, so it can't be retried."""
        return not (self.headers or self.value)


async def dead_letter(
    kafka: Kafka, service: str, record: Any, cause: str, institution: UUID | None
) -> None:
    """Keyed by where the record stood, so doing this twice makes one letter.

    Its time is part of the key, as an offset is used again after a restore or a truncation.
    """
    place = record.topic, record.partition, record.offset, record.timestamp
    value = record.value or b""
    headers = list(record.headers)
    # A broker limits only the compressed size, so a record can be larger than any that we may send.
    if len(value) + sum(len(name) + len(text or b"") + 8 for name, text in headers) > _MOST_KEPT:
        value = b""
        headers = []
        cause = f"{cause} (too large to keep: it is only on its topic)"
    letter = DeadLetter(
        id=derived_id(service, *place).hex[:12],
        service=service,
        topic=record.topic.removeprefix(kafka.prefix),
        partition=record.partition,
        offset=record.offset,
        key=(record.key or b"")[:500].decode(errors="replace"),
        cause=cause[:2000],
        failed_at=datetime.now(UTC),
        institution=institution,
    )
    headers.append((_NOTE_HEADER, letter.model_dump_json().encode()))
    await kafka.send_raw([(DEAD_LETTERS, letter.id, value, headers)])


async def dead_letter_loss(
    kafka: Kafka, service: str, at: TopicPartition, start: int, cause: str, institution: UUID | None
) -> None:
    """A letter that stands for the records before `start`, which are gone."""
    place = UnreadableRecord(at.topic, at.partition, start - 1, cause)
    await dead_letter(kafka, service, place, cause, institution)


async def read_dead_letters(kafka: Kafka) -> list[StoredDeadLetter]:
    await kafka.ensure_topics([DEAD_LETTERS])
    kept: dict[bytes, StoredDeadLetter] = {}
    async for record in records_in(kafka, await extent_of(kafka, [DEAD_LETTERS])):
        if record.value is None:
            kept.pop(record.key, None)
            continue
        *headers, (_, note) = record.headers
        letter = DeadLetter.model_validate(json.loads(note))
        kept[record.key] = StoredDeadLetter(letter, headers, record.value)
    return sorted(kept.values(), key=lambda stored: stored.letter.failed_at)


async def retry(kafka: Kafka, kept: StoredDeadLetter) -> None:
    """Other readers of the topic have it in their inbox, and so pass over it."""
    await kafka.send_raw([(kept.letter.topic, kept.letter.key, kept.value, kept.headers)])
    await discard(kafka, kept)


async def discard(kafka: Kafka, kept: StoredDeadLetter) -> None:
    await kafka.send_raw([(DEAD_LETTERS, kept.letter.id, None, [])])
