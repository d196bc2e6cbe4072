from uuid import UUID

from journey_accounts.instructors import store
from journey_accounts.instructors.schemas import GuestName, InstructorView
from journey_accounts.rules import ADMIN
from journey_contracts.calls.accounts import INSTRUCTORS, Guest, Instructor, InstructorsRequest
from journey_runtime.http import STAFF, ConditionalContext, Context, Routes, etag_of

routes = Routes("people")

# The audit log is kept for good, and a guest's name must go when the guest is removed.
_IN_AUDIT_LOG = "A guest instructor"


@routes.get("/v1/instructors", STAFF)
async def list_instructors(ctx: Context) -> list[InstructorView]:
    """The staff and the guests, by name. Naming a guest in a session adds them."""
    async with ctx.work() as work:
        known = await store.instructors(work)
    return [
        InstructorView(**dict(person), is_guest=person.email is None, etag=etag_of(person.name))
        for person in known
    ]


@routes.put("/v1/guests/{guest}", ADMIN)
async def rename_guest(guest: UUID, body: GuestName, ctx: ConditionalContext) -> Guest:
    async with ctx.work() as work:
        ctx.require_unchanged(etag_of((await store.lock_guest(work, guest)).name))
        await store.rename_guest(work, guest, body.name)
        work.audit("guest.renamed", guest, _IN_AUDIT_LOG)
    return Guest(id=guest, name=body.name)


@routes.delete("/v1/guests/{guest}", ADMIN, status=204)
async def remove_guest(guest: UUID, ctx: Context) -> None:
    """Erases their name. The sessions that they taught show a guest with no name."""
    async with ctx.work() as work:
        await store.lock_guest(work, guest)
        await store.delete_guest(work, guest)
        work.audit("guest.removed", guest, _IN_AUDIT_LOG)


@routes.serve(INSTRUCTORS)
async def get_instructors(body: InstructorsRequest, ctx: Context) -> list[Instructor]:
    async with ctx.work() as work:
        await store.add_guests(work, body.new_guests)
        return await store.instructors(work)
