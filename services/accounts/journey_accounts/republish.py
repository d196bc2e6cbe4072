"""All that accounts has told other services, for one that is new or has lost events."""

from collections.abc import AsyncIterator

from journey_accounts.institutions.events import publish_school
from journey_accounts.people.store import student_states
from journey_contracts.base import PLATFORM, Event
from journey_runtime import Work
from journey_runtime.read_models import published_state


async def republish(work: Work) -> AsyncIterator[Event]:
    if work.institution != PLATFORM:
        # A school that an earlier release stored has never been published.
        await publish_school(work)
    async for event in student_states(work):
        yield event
    async for event in published_state(work):
        yield event
