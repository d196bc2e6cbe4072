import tomllib
from collections.abc import Iterable
from importlib.resources import files

from journey_contracts.students import CourseMembershipChanged
from journey_insights.checklist.schemas import Checklist, SetupStep
from journey_insights.compliance.evidence import read_sat
from journey_insights.deps import Deps
from journey_insights.graph.cache import GraphView
from journey_insights.graph.school_year import units_above
from journey_insights.graph.scope import CourseScope, ScopeFilter, read_scope
from journey_insights.graph.store import CONCEPTS, COURSES, DOCUMENTS, ILOS, ITEMS, SLOS
from journey_insights.quality.schemas import Fix
from journey_runtime.http import ADMIN, Context, Routes
from journey_runtime.read_models import latest_of_all

routes = Routes("data quality")

_STEPS = tomllib.loads(files(__package__).joinpath("steps.toml").read_text("utf-8"))


@routes.get("/v1/setup", ADMIN)
async def get_checklist(ctx: Context[Deps]) -> Checklist:
    kinds = ILOS, SLOS, DOCUMENTS, CONCEPTS, ITEMS
    view, scope = await read_scope(ctx, ScopeFilter(), *kinds, as_now=True)
    sat = await read_sat(ctx, scope.year)
    await ctx.catch_up(CourseMembershipChanged, required=False)
    async with ctx.work() as work:
        headcounts = await latest_of_all(work, CourseMembershipChanged)
    reached = _in_the_graph(view, scope) | {
        "faculty": (str(headcount.course) for headcount in headcounts if headcount.staff),
        "students": (str(headcount.course) for headcount in headcounts if headcount.students),
        "attempts": (item.course for item in view[ITEMS].values() if item.id in sat),
    }
    steps = [_step(name, set(reached[name]), scope) for name in _STEPS]
    return Checklist(
        school_year=scope.shown.school_year,
        courses=len(scope.courses),
        steps=steps,
        next=next((step.next for step in steps if step.next), None),
    )


def _in_the_graph(view: GraphView, scope: CourseScope) -> dict[str, Iterable[str]]:
    """The courses that have come as far as each step."""
    offerings = scope.offering_ids
    ilos = [ilo for ilo in view[ILOS].values() if ilo.offering in offerings]
    slos = [slo for slo in view[SLOS].values() if slo.offering in offerings]
    courses = view[COURSES].values()
    with_ilos = {ilo.course for ilo in ilos}
    return {
        "hierarchy": (course.id for course in courses if any(units_above(view, course))),
        "terms": (course for course, offered in scope.offerings.items() if offered.term),
        "ilos": with_ilos,
        "frameworks": with_ilos - {ilo.course for ilo in ilos if not ilo.mappings},
        "material": (document.course for document in view[DOCUMENTS].values()),
        "concepts": (course for concept in view[CONCEPTS].values() for course in concept.courses),
        "objectives": (slo.course for slo in slos),
        "mappings": (slo.course for slo in slos if slo.fulfills),
        "items": (item.course for item in view[ITEMS].values() if item.is_approved),
    }


def _step(name: str, reached: set[str], scope: CourseScope) -> SetupStep:
    title, advice, request = (_STEPS[name][part] for part in ("title", "advice", "request"))
    lacking = [course for course in scope.shown.courses if str(course.id) not in reached]
    is_done = bool(scope.courses) and not lacking
    fix = None
    if not is_done and (lacking or "{course}" not in request):
        method, path = request.format(course=lacking[0].id if lacking else "").split()
        fix = Fix(advice=advice, method=method, path=path)
    return SetupStep(
        step=name,
        title=title,
        is_done=is_done,
        courses_done=len(scope.courses) - len(lacking),
        lacking=[course.code for course in lacking],
        next=fix,
    )
