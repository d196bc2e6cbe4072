from collections.abc import Collection
from uuid import UUID

from journey_contracts.roles import PeopleRequest
from journey_runtime import Runtime


async def names_of(
    runtime: Runtime, institution: UUID, people: Collection[UUID]
) -> dict[UUID, str]:
    """It calls accounts, so hold no work."""
    if not people:
        return {}
    asked = PeopleRequest(people=tuple(people))
    path = "/internal/people/names"
    return await runtime.client.ask(institution, "accounts", path, dict[UUID, str], body=asked)
