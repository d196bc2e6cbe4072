"""All that accounts has told other services, for one that is new or has lost events."""

from collections.abc import AsyncIterator

from journey_accounts.audit import store as audit
from journey_accounts.institutions import store as institutions
from journey_accounts.people import store as people
from journey_accounts.people.changes import student_event
from journey_accounts.privacy import store as privacy
from journey_contracts.base import PLATFORM, Event
from journey_contracts.roles import Role
from journey_runtime import Work
from journey_runtime.read_models import published_state


async def republish(work: Work) -> AsyncIterator[Event]:
    await people.lock_people(work)
    everyone = await people.everyone(work)
    if work.institution != PLATFORM:
        # A school that an earlier release stored has never published these.
        await institutions.publish_school(work)
        await people.publish_memberships(work, everyone)
        await audit.request_missing_names(work)
    for person in everyone:
        if person.role is Role.STUDENT or person.enrolments:
            yield student_event(person)
    for tombstone in await privacy.tombstones(work):
        yield tombstone
    async for event in published_state(work):
        yield event
