"""A record of writing that a model did elsewhere, such as in an MCP client."""

from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Name, Note
from journey_contracts.reports import ActionAudited
from journey_runtime.http.calls import CreatingCall
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import STAFF
from journey_runtime.work import Work

routes = Routes("generation")


class OutsideGeneration(Model):
    model: Name
    summary: Note
    """What was asked for, and what came of it."""
    item: UUID | None = None
    """The draft that it led to."""
    input_tokens: int | None = Field(default=None, ge=0, le=10**9)
    output_tokens: int | None = Field(default=None, ge=0, le=10**9)


class LoggedGeneration(Model):
    id: UUID
    """Its `target` in the audit log, which is the item if one was named."""


@routes.post("/v1/courses/{course}/outside-generations", STAFF, status=201)
async def log_generation(
    course: UUID, body: OutsideGeneration, call: CreatingCall
) -> LoggedGeneration:
    """It goes to the audit log, on the caller's word, and takes nothing from the budget."""
    await call.require_course(course)
    if body.item is not None:
        await call.ask("item-bank", f"/v1/items/{body.item}")

    async def create(work: Work) -> LoggedGeneration:
        target = body.item or call.new_id()
        counts = {"in": body.input_tokens, "out": body.output_tokens}
        tokens = (f"Tokens {way}: {count:,}." for way, count in counts.items() if count is not None)
        detail = " ".join([body.summary, *tokens])
        work.publish(
            ActionAudited(
                action="generation.logged",
                target=target,
                target_name=f"Writing by {body.model}",
                course=course,
                detail=detail,
            )
        )
        return LoggedGeneration(id=target)

    return await call.once(body, create)
