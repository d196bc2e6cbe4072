"""Tells other services a school's name, time zone and budget."""

from journey_accounts.institutions import store
from journey_accounts.ledger.spending import publish_budget
from journey_contracts.institutions import InstitutionChanged
from journey_runtime import Work
from journey_runtime.read_models import publish_changed


async def publish_school(work: Work) -> None:
    """The budget goes too, because its month begins in the school's time zone."""
    await work.lock("school")
    name, time_zone = await store.name_and_time_zone(work)
    school = InstitutionChanged(
        institution=work.institution, version=0, name=name, time_zone=time_zone or "UTC"
    )
    await publish_changed(work, InstitutionChanged, [school])
    await publish_budget(work)
