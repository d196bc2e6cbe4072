"""What an admin sets for their whole school."""

from journey_accounts.audit.former_names_store import FormerName, keep_replaced
from journey_accounts.institutions import store
from journey_accounts.institutions.schemas import School, SchoolChange
from journey_accounts.rules import ADMIN, MEMBER
from journey_accounts.sign_in import store as sign_ins
from journey_contracts.formatting import edit_in_words
from journey_runtime.http import ConditionalContext, Context, Routes

routes = Routes("institutions")


@routes.get("/v1/school", MEMBER)
async def get_school(ctx: Context) -> School:
    async with ctx.work() as work:
        return await store.school(work)


@routes.put("/v1/school", ADMIN)
async def change_school(body: SchoolChange, ctx: ConditionalContext) -> School:
    """Tokens carry the time zone, so after a change of it everyone's must be refreshed."""
    async with ctx.work() as work:
        await work.lock("school")
        before = await store.school(work)
        ctx.require_unchanged(before.etag)
        after = before.model_copy(update=body.model_dump(exclude_none=True))
        if after == before:
            return after
        await store.update_school(work, after)
        await store.publish_school(work)
        if after.name != before.name:
            await keep_replaced(work, [FormerName(before.id, before.name)])
        if after.zone_name != before.zone_name:
            await sign_ins.revoke_tokens_of_school(work)
        detail = edit_in_words(
            {"name": before.name, "time zone": before.time_zone},
            {"name": after.name, "time zone": after.time_zone},
        )
        work.audit("school.changed", after.id, detail=detail)
    return after
