"""How far a school has come in setting up, and what to do next."""

import tomllib
from collections.abc import Iterable, Iterator
from importlib.resources import files

from journey_contracts.base import Model
from journey_insights.compliance.evidence import read_sat
from journey_insights.graph.memory import View
from journey_insights.graph.records import (
    CONCEPTS,
    COURSES,
    DOCUMENTS,
    ILOS,
    ITEMS,
    SLOS,
)
from journey_insights.graph.school_year import above
from journey_insights.graph.scope import Narrowing, Scope, read_scope
from journey_insights.quality.rules import Fix
from journey_runtime.http import ADMIN, Context, Routes

routes = Routes("data quality")

_STEPS = tomllib.loads(files(__package__).joinpath("checklist.toml").read_text("utf-8"))


class SetupStep(Model):
    step: str
    title: str
    is_done: bool
    """For every course of the present school year."""
    courses_done: int
    lacking: list[str]
    """The other courses' codes."""
    next: Fix | None


class Checklist(Model):
    school_year: str | None
    courses: int
    steps: list[SetupStep]
    next: Fix | None
    """For the first step that is not done."""


@routes.get("/v1/setup", ADMIN)
async def get_checklist(ctx: Context) -> Checklist:
    kinds = ILOS, SLOS, DOCUMENTS, CONCEPTS, ITEMS
    view, scope = await read_scope(ctx, Narrowing(), *kinds, as_now=True)
    sat = await read_sat(ctx.runtime, ctx.caller.institution, scope.year)
    people = await ctx.ask("accounts", "/v1/headcounts")
    reached = dict(_in_the_graph(view, scope)) | {
        "faculty": (it["course"] for it in people if it["role"] != "student"),
        "students": (it["course"] for it in people if it["role"] == "student"),
        "attempts": (it.course for it in view[ITEMS].values() if it.id in sat),
    }
    steps = [_step(name, set(reached[name]), scope) for name in _STEPS]
    return Checklist(
        school_year=scope.shown.school_year,
        courses=len(scope.courses),
        steps=steps,
        next=next((each.next for each in steps if each.next), None),
    )


def _in_the_graph(view: View, scope: Scope) -> Iterator[tuple[str, Iterable[str]]]:
    """The courses that have come as far as each step."""
    offerings = scope.offering_ids
    ilos = [each for each in view[ILOS].values() if each.offering in offerings]
    slos = [each for each in view[SLOS].values() if each.offering in offerings]
    yield "hierarchy", (it.id for it in view[COURSES].values() if any(above(view, it)))
    yield "terms", (course for course, offered in scope.offerings.items() if offered.term)
    yield "ilos", (it.course for it in ilos)
    yield "frameworks", {it.course for it in ilos} - {it.course for it in ilos if not it.mappings}
    yield "material", (it.course for it in view[DOCUMENTS].values())
    yield "concepts", (course for it in view[CONCEPTS].values() for course in it.courses)
    yield "objectives", (it.course for it in slos)
    yield "mappings", (it.course for it in slos if it.fulfills)
    yield "items", (it.course for it in view[ITEMS].values() if it.is_approved)


def _step(name: str, reached: set[str], scope: Scope) -> SetupStep:
    title, advice, request = (_STEPS[name][part] for part in ("title", "advice", "request"))
    lacking = [each for each in scope.shown.courses if str(each.id) not in reached]
    is_done, fix = bool(scope.courses) and not lacking, None
    if not is_done and (lacking or "{course}" not in request):
        method, path = request.format(course=lacking[0].id if lacking else "").split()
        fix = Fix(advice=advice, method=method, path=path)
    return SetupStep(
        step=name,
        title=title,
        is_done=is_done,
        courses_done=len(scope.courses) - len(lacking),
        lacking=[each.code for each in lacking],
        next=fix,
    )
