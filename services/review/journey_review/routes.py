from collections.abc import Collection
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Name, Note
from journey_contracts.ontology import OWNERS
from journey_contracts.reports import ActionAudited
from journey_contracts.reviews import TaskDecided, Verdict
from journey_review import store
from journey_review.queue import Decision, Task, TaskStatus, objection
from journey_runtime.http.calls import Call, CreatingCall, RouteCall
from journey_runtime.http.paging import Page, Paging
from journey_runtime.http.problems import Problem, not_found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import STAFF, services
from journey_runtime.work import Work

routes = Routes("review")


class Ruling(Model):
    verdict: Verdict
    reason: Note | None = None


class NewDecision(Ruling):
    version: int | None = None
    """The version of the task that you read. If it has changed since, nothing is decided."""


class NewDecisions(Ruling):
    tasks: list[UUID] = Field(min_length=1, max_length=500)
    versions: dict[UUID, int] = Field(default_factory=dict, max_length=500)
    """The version of each task that you read. One that has changed since is left undecided."""


class Undecided(Model):
    task: UUID
    reason: str


class BulkOutcome(Model):
    decisions: list[Decision]
    undecided: list[Undecided]
    """Those that someone else got to first, or that have changed or closed."""


@routes.get("/v1/review/tasks", STAFF)
async def list_tasks(
    call: Call,
    window: Paging,
    status: TaskStatus = TaskStatus.OPEN,
    kind: Name | None = None,
    course: UUID | None = None,
    document: UUID | None = None,
) -> Page[Task]:
    """The most useful first. The kinds are `concept_link`, `doubtful_concept_link` and `item`."""
    courses = await call.courses(course)
    wanted = store.TaskFilter(courses=courses, status=status, kind=kind, document=document)
    async with call.work() as work:
        return window.page(await store.queue(work, wanted, window))


@routes.get("/v1/review/tasks/{task}", STAFF)
async def get_task(task: UUID, call: Call) -> Task:
    async with call.work() as work:
        return (await _visible(work, call, [task]))[0]


@routes.post("/v1/review/tasks/{task}/decisions", STAFF, status=202)
async def decide_task(task: UUID, body: NewDecision, call: CreatingCall) -> Decision:
    """Approve, reject or undo. The decision's status shows when it has reached the graph."""

    async def create(work: Work) -> Decision:
        await store.lock_queue(work)
        (current,) = await _visible(work, call, [task])
        if reason := objection(current, body.verdict, body.version):
            raise Problem(409, "task-not-open", reason)
        return (await _decide(work, [task], body))[0]

    return await call.once(body, create)


@routes.post("/v1/review/decisions", STAFF, status=202)
async def decide_tasks(body: NewDecisions, call: CreatingCall) -> BulkOutcome:
    """The same verdict on up to 500 tasks."""

    async def create(work: Work) -> BulkOutcome:
        await store.lock_queue(work)
        tasks = await _visible(work, call, set(body.tasks))
        reasons = {
            task.id: objection(task, body.verdict, body.versions.get(task.id)) for task in tasks
        }
        return BulkOutcome(
            decisions=await _decide(work, [task for task in reasons if not reasons[task]], body),
            undecided=[Undecided(task=task, reason=why) for task, why in reasons.items() if why],
        )

    return await call.once(body, create)


@routes.get("/v1/review/decisions/{decision}", STAFF)
async def get_decision(decision: UUID, call: Call) -> Decision:
    async with call.work() as work:
        for made in await store.decisions_by_id(work, [decision]):
            (task,) = await store.tasks_by_id(work, [made.task])
            if call.caller.may_see(task.course):
                return made
    raise not_found("decision")


@routes.get("/internal/decisions/unanswered", services(*OWNERS))
async def list_unanswered_decisions(course: UUID, call: Call) -> list[TaskDecided]:
    """Those on the calling service's own tasks."""
    async with call.work() as work:
        return await store.unanswered(work, call.caller.sub.removeprefix("service:"), course)


async def _visible(work: Work, call: RouteCall, wanted: Collection[UUID]) -> list[Task]:
    tasks = [
        each for each in await store.tasks_by_id(work, wanted) if call.caller.may_see(each.course)
    ]
    if len(tasks) < len(wanted):
        raise not_found("task")
    return tasks


async def _decide(work: Work, tasks: Collection[UUID], ruling: Ruling) -> list[Decision]:
    decided = await store.add_decisions(work, tasks, ruling.verdict, ruling.reason)
    await store.refresh_statuses(work, tasks)
    for decision in decided:
        work.publish(decision)
        work.publish(
            ActionAudited(
                action=f"{decision.kind}.{decision.verdict}",
                target=decision.task,
                course=decision.course,
                detail=decision.reason,
            )
        )
    return await store.decisions_by_id(work, [each.decision for each in decided])
