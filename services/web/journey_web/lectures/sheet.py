"""All that a person confirms or verifies on a lecture's page."""

import asyncio
from dataclasses import dataclass
from uuid import UUID

from more_itertools import chunked, flatten

from journey_contracts import reviews
from journey_contracts.syllabi import MINIMAL_SYLLABUS
from journey_web.api import Json, PublicApi
from journey_web.lectures.lines import Line, ObjectiveLines, TaskLines, Viewer
from journey_web.lectures.states import CONFIRMED_KINDS, LectureState, state_of
from journey_web.page_request import PageRequest
from journey_web.pagination import ListPage, Paginator

_TASKS = "/v1/review/tasks"
# Only a book or a syllabus has more. A confirmation covers the ones that are shown.
_LINES_ON_A_PAGE = 100
_SUBJECTS_AT_ONCE = 100
_OF_OBJECTIVES = reviews.OBJECTIVE, reviews.OBJECTIVE_MAPPING, reviews.MAPPING_VERIFICATION
# These tasks name a concept or a group, and no document.
_OF_CONCEPTS = reviews.CONCEPT_GROUP, reviews.USMLE_TAGS, reviews.STANDARD_TERM
_OF_DOCUMENT = *CONFIRMED_KINDS, reviews.DOUBTFUL_CONCEPT_LINK, reviews.MAPPING_VERIFICATION
_QUESTIONS = reviews.SAME_CONCEPT, reviews.DIVERGING_DEFINITION, MINIMAL_SYLLABUS, *_OF_CONCEPTS
# An edit reaches review a moment after its reply. These are the seconds between tries.
_PAUSES = 0.05, 0.1, 0.2, 0.4, 0.8


@dataclass(frozen=True)
class Sheet:
    state: LectureState
    concepts: Json | None
    """extract's reply. Like `plan`, it is None if its service has nothing yet, or is down."""
    plan: Json | None
    concept_page: ListPage
    objective_page: ListPage
    concept_lines: list[Line]
    objectives: list[ObjectiveLines]
    sessions: list[Line]
    questions: list[Line]
    confirming: Line
    verifying: Line
    last_confirmed: Line
    last_verified: Line
    is_behind: bool


async def load_sheet(ctx: PageRequest, document: Json) -> Sheet:
    api = ctx.api
    concepts, plan, own = await asyncio.gather(
        api.find(f"/v1/documents/{document['id']}/concepts"),
        api.find(f"/v1/courses/{document['course']}/lectures/{document['id']}"),
        _own_tasks(api, document),
    )
    concept_page = Paginator(ctx, "concepts-", _LINES_ON_A_PAGE).of(
        concepts["items"] if concepts else ()
    )
    objective_page = Paginator(ctx, "objectives-", _LINES_ON_A_PAGE).of(
        plan["objectives"] if plan else ()
    )
    versions = (concepts["versions"] if concepts else {}) | (plan["versions"] if plan else {})
    subjects = [concept["id"] for concept in concept_page.rows if concept["status"] != "rejected"]
    subjects += concepts["groups"] if concepts else ()
    # The tasks of an objective that another document states too, or none, do not name this one.
    if plan and plan["versions"].keys() - {task["id"] for task in own or ()}:
        subjects += [objective["id"] for objective in plan["objectives"]]
    viewer = Viewer(ctx.caller.sub, ctx.caller.manages(UUID(document["course"])))
    lines = TaskLines([], {}, viewer)
    pauses = list(_PAUSES) if document["status"] == "ready" else []
    while own is not None:
        others = await _tasks_about(api, document["course"], subjects)
        lines = TaskLines([*own, *others], versions, viewer)
        if not (lines.are_behind and pauses):
            break
        await asyncio.sleep(pauses.pop(0))
        own = await _own_tasks(api, document)

    concept_lines = [lines.of_concept(concept) for concept in concept_page.rows]
    objectives = [lines.of_objective(objective) for objective in objective_page.rows]
    sessions = _in_course_order(lines.each_of(reviews.CLASS_SESSION), plan)
    asked = lines.together(lines.each_of(*CONFIRMED_KINDS))
    moments = {made["decided_at"] for made in asked.decisions}
    # A question about a concept may have been settled with another lecture.
    questions = [
        line
        for line in lines.each_of(*_QUESTIONS)
        if all(made["decided_at"] in moments for made in line.decisions)
    ]
    of_objectives = flatten((line.approval, line.mapping) for line in objectives)
    confirming = lines.together([*sessions, *of_objectives, *concept_lines, *questions])
    verifying = lines.together(flatten(line.verifications.values() for line in objectives))
    waiting = None if own is None else len(asked.waiting + confirming.waiting) + lines.are_behind
    return Sheet(
        state=state_of(document, waiting, len(asked.tasks), plan),
        concepts=concepts,
        plan=plan,
        concept_page=concept_page,
        objective_page=objective_page,
        concept_lines=concept_lines,
        objectives=objectives,
        sessions=sessions,
        questions=questions,
        confirming=confirming,
        verifying=verifying,
        last_confirmed=lines.last_request(confirming),
        last_verified=lines.last_request(verifying),
        is_behind=lines.are_behind,
    )


async def _own_tasks(api: PublicApi, document: Json) -> list[Json] | None:
    wanted = {"document": document["id"], "kinds": _OF_DOCUMENT}
    return await api.optional(api.all(_TASKS, **wanted, with_decided=True, for_others=True))


async def _tasks_about(api: PublicApi, course: str, subjects: list[str]) -> list[Json]:
    wanted = {"course": course, "kinds": (*_OF_CONCEPTS, *_OF_OBJECTIVES)}
    requests = (
        api.all(_TASKS, **wanted, subjects=some, with_decided=True, for_others=True)
        for some in chunked(subjects, _SUBJECTS_AT_ONCE)
    )
    return list(flatten(await api.unless_down(asyncio.gather(*requests), [])))


def _in_course_order(lines: list[Line], plan: Json | None) -> list[Line]:
    """Of sessions. Those that were rejected come last."""
    places = {session["id"]: at for at, session in enumerate(plan["sessions"] if plan else ())}
    return sorted(lines, key=lambda line: places.get(line.tasks[0]["subject"], len(places)))
