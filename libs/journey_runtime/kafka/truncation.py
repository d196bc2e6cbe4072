"""Noticing that a partition's log has lost its newest records, even if it has grown again since.

The broker stamps each record as it appends it. So a record that is newer than one we know of, and
stands at or before its offset, has taken a lost record's place. Asking needs no right to read.
"""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from typing import NamedTuple
from uuid import UUID

from aiokafka import TopicPartition

from journey_contracts.base import derived_id
from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.roles import Role
from journey_runtime.failures import Unavailable
from journey_runtime.kafka.client import EARLIEST, LATEST, Kafka
from journey_runtime.kafka.envelope import Outgoing, Stamp

# Records are lost only with a broker's restart, and none is this quick.
RESTART_MS = 1000


class Checkpoint(NamedTuple):
    """The log reaches `offset`, and no record before that is newer than `timestamp`."""

    offset: int = 0
    timestamp: int | None = None

    def advanced(self, offset: int, timestamp: int | None) -> "Checkpoint":
        latest = None if timestamp is None else max(timestamp, self.timestamp or 0)
        return Checkpoint(offset, latest)

    def leads_to(self, offset: int, timestamp: int | None) -> bool:
        """Whether this record shows, without asking the broker, that nothing was lost before it."""
        if offset < self.offset or timestamp is None or self.timestamp is None:
            return self.offset == 0
        return timestamp - self.timestamp < RESTART_MS


async def find_truncations(
    kafka: Kafka,
    checkpoints: Mapping[TopicPartition, Checkpoint],
    required: Collection[TopicPartition] = (),
) -> dict[TopicPartition, Checkpoint]:
    """Where each log that falls short of its checkpoint was cut.

    A partition that has no leader just now is left for the next time, unless it is required.
    """
    known = {partition: point for partition, point in checkpoints.items() if point.offset}
    # The ends come first, or a log could grow past its checkpoint between the two questions.
    ends = await kafka.list_offsets(dict.fromkeys(known, LATEST))
    following = await kafka.list_offsets(
        {
            partition: EARLIEST if point.timestamp is None else point.timestamp + 1
            for partition, point in known.items()
            if partition in ends
        }
    )
    cuts = {}
    for partition, point in known.items():
        if partition not in following:
            if partition in required:
                raise Unavailable(f"Kafka does not say how far {partition.topic} reaches")
            continue
        end = max(ends[partition].offset, 0)
        newer = following[partition]
        if point.timestamp is None:
            if end < point.offset:
                cuts[partition] = Checkpoint(max(newer.offset, 0))
        elif 0 <= newer.offset < point.offset:
            cuts[partition] = Checkpoint(newer.offset, newer.timestamp)
        elif end < point.offset:
            cuts[partition] = Checkpoint(end, point.timestamp)
    return cuts


def notice_of_truncation(institution: UUID, is_complete: bool) -> Outgoing:
    """Every service that notices in the same hour gives it the same id, so it arrives once."""
    outcome = (
        "Journey OS has sent them again by itself, and none of your school's work is lost."
        if is_complete
        else "Journey OS has sent your school's present state again by itself. Recent entries of "
        "the audit log, costs and notifications may be missing, and other systems should send "
        "their recent uploads and results again."
    )
    notice = NotificationRequested(
        kind=NotificationKind.FAILED_SYNC,
        role=Role.ADMIN,
        title="The message broker lost its newest messages, and they were sent again",
        body=f"This follows a power cut, or an older copy of the broker's disk. {outcome} "
        "A system that writes to the broker directly should repeat what has had no result. "
        "Please tell whoever runs your installation.",
    )
    hour = f"{datetime.now(UTC):%Y-%m-%d %H}"
    outgoing = Stamp.now("runtime", institution, "service:runtime").wrap(notice, "")
    return outgoing._replace(id=derived_id("truncation", institution, hour, is_complete).hex)
