"""Assessments that are no items, such as an OSCE, which insights records."""

from uuid import UUID

from journey_contracts.base import StateEvent


class AssessmentsChanged(StateEvent):
    """Which of a course's objectives have such an assessment."""

    event_type = "journey.assessments.changed.v1"
    keyed_by = "course"
    senders = ("insights",)
    read_your_writes = True

    course: UUID
    objectives: tuple[UUID, ...]
