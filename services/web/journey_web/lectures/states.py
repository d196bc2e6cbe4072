"""How far each of a course's documents has come."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum

from more_itertools import flatten

from journey_contracts import reviews
from journey_contracts.formatting import natural_order
from journey_contracts.syllabi import MINIMAL_SYLLABUS
from journey_web.api import Json, PublicApi
from journey_web.page_request import PageRequest
from journey_web.pagination import ListPage, Paginator

_LISTED = 10
# What a teacher settles by confirming a document.
CONFIRMED_KINDS = (
    reviews.CONCEPT_LINK,
    reviews.CLASS_SESSION,
    reviews.OBJECTIVE,
    reviews.OBJECTIVE_MAPPING,
    reviews.SAME_CONCEPT,
    reviews.DIVERGING_DEFINITION,
    MINIMAL_SYLLABUS,
)


class LectureState(StrEnum):
    """What most needs a person comes first."""

    FAILED = "failed"
    TO_CONFIRM = "to_confirm"
    BEING_READ = "being_read"
    CONFIRMED = "confirmed"
    VERIFIED = "verified"
    NOTHING_TO_CONFIRM = "nothing_to_confirm"
    READY = "ready"
    """It has been read, and the review queue can't be reached."""
    WITHDRAWN = "withdrawn"


def state_of(document: Json, waiting: int | None, asked: int, plan: Json | None) -> LectureState:
    """`asked` counts its tasks, and `waiting` the open ones. `plan` is curriculum's progress."""
    if document["status"] == "processing":
        return LectureState.BEING_READ
    if document["status"] != "ready" or waiting is None:
        return LectureState(document["status"])
    if waiting or (plan and plan["proposed"]):
        return LectureState.TO_CONFIRM
    if plan and plan["verified"] and not plan["to_verify"]:
        return LectureState.VERIFIED
    has_mappings = plan and plan["to_verify"]
    return LectureState.CONFIRMED if asked or has_mappings else LectureState.NOTHING_TO_CONFIRM


async def lectures_of(api: PublicApi, course: object) -> list[Json]:
    """The course's documents, newest first, each with its `state` and its `plan`."""
    wanted = {"course": course, "kinds": CONFIRMED_KINDS, "by_document": True}
    documents, waiting, asked, progress = await asyncio.gather(
        api.all(f"/v1/courses/{course}/documents"),
        api.find("/v1/review/counts", **wanted),
        api.find("/v1/review/counts", **wanted, with_decided=True),
        api.find(f"/v1/courses/{course}/lectures"),
    )
    plans = {plan["document"]: plan for plan in progress or ()}
    open_tasks = _by_document(waiting or [])
    all_tasks = _by_document(asked or [])

    def with_state(document: Json) -> Json:
        key = document["id"]
        count = None if waiting is None else open_tasks[key]
        state = state_of(document, count, all_tasks[key], plans.get(key))
        return document | {"state": state, "plan": plans.get(key)}

    return [with_state(document) for document in documents]


async def lectures_to_list(ctx: PageRequest, courses: Iterable[object]) -> ListPage:
    """The most pressing first, and none that is withdrawn."""
    of_courses = await asyncio.gather(*(lectures_of(ctx.api, course) for course in courses))
    order = list(LectureState)
    lectures = sorted(
        (lecture for lecture in flatten(of_courses) if lecture["status"] != "withdrawn"),
        key=lambda lecture: (
            order.index(lecture["state"]),
            not (lecture["plan"] and lecture["plan"]["to_verify"]),
            natural_order(lecture["title"]),
        ),
    )
    return Paginator(ctx, "lectures-", _LISTED).of(lectures)


def _by_document(counts: list[Json]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for count in counts:
        totals[count.get("document", "")] += count["tasks"]
    return totals
