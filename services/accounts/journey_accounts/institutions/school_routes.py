"""What an admin sets for their whole school."""

from uuid import UUID

from pydantic import computed_field

from journey_accounts.institutions import store
from journey_accounts.institutions.events import publish_school
from journey_accounts.institutions.time_zones import TimeZone
from journey_accounts.ledger.former_names import FormerName, keep_replaced
from journey_accounts.rules import ADMIN, MEMBER
from journey_accounts.signing_in import store as sign_ins
from journey_contracts.base import Model, Name
from journey_contracts.common_events import ActionAudited
from journey_contracts.formatting import edit_in_words
from journey_runtime import Work
from journey_runtime.client import TIME_ZONE_PATH
from journey_runtime.http import ConditionalContext, Context, Routes, etag_of
from journey_runtime.http.rules import services
from journey_runtime.registry import service_names

routes = Routes("institutions")


class SchoolChange(Model):
    """What is left out stays as it is."""

    name: Name | None = None
    time_zone: TimeZone | None = None
    """An IANA name, such as America/Chicago."""


class School(Model):
    id: UUID
    name: str
    time_zone: str | None
    """Null until an admin has chosen one. UTC is used meanwhile."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(self.name, self.time_zone)


async def _school(work: Work) -> School:
    name, time_zone = await store.name_and_time_zone(work)
    return School(id=work.institution, name=name, time_zone=time_zone)


@routes.get("/v1/school", MEMBER)
async def get_school(ctx: Context) -> School:
    async with ctx.work() as work:
        return await _school(work)


@routes.put("/v1/school", ADMIN)
async def change_school(body: SchoolChange, ctx: ConditionalContext) -> School:
    """Tokens carry the time zone, so after a change of it everyone's must be refreshed."""
    async with ctx.work() as work:
        await work.lock("school")
        before = await _school(work)
        ctx.require_unchanged(before.etag)
        after = before.model_copy(update=body.model_dump(exclude_none=True))
        if after == before:
            return after
        await store.set_name_and_time_zone(work, after.name, after.time_zone)
        await publish_school(work)
        if after.name != before.name:
            await keep_replaced(work, [FormerName(before.id, before.name)])
        if (after.time_zone or "UTC") != (before.time_zone or "UTC"):
            await sign_ins.revoke_tokens_of_school(work)
        detail = edit_in_words(
            {"name": before.name, "time zone": before.time_zone},
            {"name": after.name, "time zone": after.time_zone},
        )
        work.publish(
            ActionAudited(action="school.changed", target=after.id, target_name=None, detail=detail)
        )
    return after


@routes.get(TIME_ZONE_PATH, services(*service_names()))
async def get_time_zone(ctx: Context) -> str:
    async with ctx.work() as work:
        return await store.time_zone(work)
