"""Parameters that a course's teachers have saved under a name."""

from uuid import UUID

from journey_contracts.base import Model, Name
from journey_generation.parameters import Parameters
from journey_runtime.database import fetch_all
from journey_runtime.http.calls import Call, CreatingCall
from journey_runtime.http.problems import Problem, found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import STAFF
from journey_runtime.work import Work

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
async def save_template(course: UUID, body: NewTemplate, call: CreatingCall) -> Template:
    """It replaces one of the same name. Send its parameters to start a batch from it."""
    await call.require_course(course)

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

    return await call.once(body, create)


@routes.get(_TEMPLATES, STAFF)
async def list_templates(course: UUID, call: Call) -> list[Template]:
    await call.require_course(course)
    async with call.work() as work:
        query = "SELECT * FROM templates WHERE course = $1 ORDER BY lower(name)"
        return await fetch_all(work.db, Template, query, course)


@routes.delete(_TEMPLATES + "/{template}", STAFF, status=204)
async def remove_template(course: UUID, template: UUID, call: Call) -> None:
    await call.require_course(course)
    async with call.work() as work:
        query = "DELETE FROM templates WHERE course = $1 AND id = $2 RETURNING id"
        found(await work.db.fetchval(query, course, template), "template")
