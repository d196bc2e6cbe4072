"""Parameters that a course's teachers have saved under a name."""

from uuid import UUID

from journey_contracts.base import Model, Name
from journey_generation.parameters import Parameters
from journey_runtime import Problem, Work, found
from journey_runtime.http import STAFF, Context, IdempotentContext, Routes
from journey_runtime.postgres import fetch_all
from journey_school.courses import require_course

routes = Routes("generation")

_TEMPLATES = "/v1/courses/{course}/generation-templates"


class _Named(Model):
    name: Name
    parameters: Parameters


class NewTemplate(_Named):
    replace: bool = True
    """False refuses a name that one of the course's templates has."""


class Template(_Named):
    id: UUID
    saved_by: str


@routes.post(_TEMPLATES, STAFF, status=201)
async def save_template(course: UUID, body: NewTemplate, ctx: IdempotentContext) -> Template:
    """It replaces one of the same name. Send its parameters to start a batch from it."""
    await require_course(ctx, course)

    async def create(work: Work) -> Template:
        query = """
            INSERT INTO templates (course, name, parameters, saved_by) VALUES ($1, $2, $3, $4)
            ON CONFLICT (institution, course, name) DO UPDATE SET parameters = $3, saved_by = $4
            WHERE $5
            RETURNING *
        """
        values = course, body.name, body.parameters, work.actor, body.replace
        for saved in await fetch_all(work.db, Template, query, *values):
            return saved
        detail = f"A template is called “{body.name}” already. Choose another name, or replace it."
        raise Problem(409, "name-taken", detail)

    return await ctx.idempotent(body, create)


@routes.get(_TEMPLATES, STAFF)
async def list_templates(course: UUID, ctx: Context) -> list[Template]:
    await require_course(ctx, course)
    async with ctx.work() as work:
        query = "SELECT * FROM templates WHERE course = $1 ORDER BY lower(name)"
        return await fetch_all(work.db, Template, query, course)


@routes.delete(_TEMPLATES + "/{template}", STAFF, status=204)
async def remove_template(course: UUID, template: UUID, ctx: Context) -> None:
    await require_course(ctx, course)
    async with ctx.work() as work:
        query = "DELETE FROM templates WHERE course = $1 AND id = $2 RETURNING id"
        found(await work.db.fetchval(query, course, template), "template")
