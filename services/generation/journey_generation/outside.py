"""A record of writing that a model did elsewhere, such as in an MCP client."""

from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Name, Note
from journey_contracts.common_events import ActionAudited
from journey_runtime import Work
from journey_runtime.http import STAFF, IdempotentContext, Routes
from journey_school.courses import require_course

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
    course: UUID, body: OutsideGeneration, ctx: IdempotentContext
) -> LoggedGeneration:
    """It goes to the audit log, on the caller's word, and takes nothing from the budget."""
    await require_course(ctx, course)
    if body.item is not None:
        await ctx.ask("item-bank", f"/v1/items/{body.item}")

    async def create(work: Work) -> LoggedGeneration:
        target = body.item or ctx.new_id()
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

    return await ctx.idempotent(body, create)
