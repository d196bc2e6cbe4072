from datetime import datetime
from uuid import UUID

from journey_contracts.base import Model, Name
from journey_generation import store
from journey_generation.evidence import verified_teaching
from journey_generation.runs import RunStatus, StoredRun
from journey_generation.steps import STEPS
from journey_generation.workflow import AdvanceRun
from journey_runtime.http.calls import Call, CreatingCall
from journey_runtime.http.paging import Page, Paging
from journey_runtime.http.problems import not_found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import STAFF
from journey_runtime.work import Work

routes = Routes("generation")


class NewRun(Model):
    course: UUID
    concept: Name
    """Its id, or any of its names."""


class RunStep(Model):
    name: str
    done: bool


class Run(Model):
    id: UUID
    status_url: str
    course: UUID
    concept: UUID
    concept_name: str
    status: RunStatus
    """Declined means that the built-in drafter could not write a fair question."""
    steps: list[RunStep]
    error: str | None
    """Why it was declined, or why it failed."""
    waiting: str | None
    """What a running run has been waiting for, if it has had to."""
    provider: str | None
    item: UUID | None
    """The draft in the bank, which waits for a person's approval."""
    trace_id: str | None
    created_at: datetime


def _described(run: StoredRun) -> Run:
    return Run(
        **dict(run),
        status_url=f"/v1/runs/{run.id}",
        steps=[RunStep(name=name, done=name in run.steps_done) for name in STEPS],
        provider=run.state.provider,
        item=run.item if run.status is RunStatus.DRAFTED else None,
    )


@routes.post("/v1/runs", STAFF, status=202)
async def start_run(body: NewRun, call: CreatingCall) -> Run:
    """Drafts one question. A concept with no verified passage gives 409, with what to confirm."""
    await call.require_course(body.course)
    institution = call.caller.institution
    teaching = await verified_teaching(call.runtime, institution, body.course, body.concept)

    async def create(work: Work) -> Run:
        run = await store.add_run(work, body.course, teaching.concept)
        work.queue(AdvanceRun(run=run.id))
        return _described(run)

    return await call.once(body, create)


@routes.get("/v1/runs", STAFF)
async def list_runs(call: Call, window: Paging, course: UUID | None = None) -> Page[Run]:
    """Newest first."""
    courses = await call.courses(course)
    async with call.work() as work:
        return window.page([_described(each) for each in await store.runs(work, courses, window)])


@routes.get("/v1/runs/{run}", STAFF)
async def get_run(run: UUID, call: Call) -> Run:
    async with call.work() as work:
        stored = await store.run(work, run)
    if stored is None or not call.caller.may_see(stored.course):
        raise not_found("run")
    return _described(stored)
