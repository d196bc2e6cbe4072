"""Each night's heatmaps, and the cells that have fallen since the last."""

from datetime import date
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.formatting import counted
from journey_contracts.roles import Role
from journey_insights.coverage.heatmap import Cell, Heatmap
from journey_insights.coverage.routes import UsmleDiscipline, UsmleSystem
from journey_insights.coverage.tally import Count
from journey_insights.graph.records import UNITS
from journey_insights.graph.school_year import SchoolYear
from journey_insights.graph.scope import Narrowed, Narrowing, read_scope, unit_in
from journey_runtime import Problem, Work
from journey_runtime.http import STAFF, Context, Routes

routes = Routes("coverage")

_TRACKED_UNITS = ("Program", "AcademicYear")
_MOST_NAMED = 5


class TrendPoint(Model):
    day: date
    concepts: int
    tested: int
    items: int
    coverage: float | None


def tracked(year: SchoolYear) -> list[Narrowing]:
    units = (each for each in year.view[UNITS].values() if each.label in _TRACKED_UNITS)
    return [
        Narrowing(),
        *(Narrowing(unit=UUID(each.id)) for each in units),
        *(Narrowing(course=UUID(course)) for course in year.offerings),
    ]


def _key(system: str | None, discipline: str | None) -> str:
    return f"{system}/{discipline}" if system else ""


async def keep_snapshot(work: Work, of: Narrowing, heatmap: Heatmap, today: date) -> None:
    scope = of.course or of.unit or work.institution
    query = "SELECT cells FROM snapshots WHERE scope = $1 ORDER BY day DESC LIMIT 1"
    before = await work.db.fetchval(query, scope) or {}
    filled = {_key(it.system, it.discipline): it for it in heatmap.cells if it.concepts}
    cells = {
        key: [it.concepts, it.tested, it.items] for key, it in {**filled, "": heatmap.total}.items()
    }
    await work.db.execute(
        """
        INSERT INTO snapshots (scope, day, school_year, cells) VALUES ($1, $2, $3, $4)
        ON CONFLICT (institution, scope, day) DO UPDATE SET school_year = $3, cells = $4
        """,
        *(scope, today, heatmap.scope.school_year, cells),
    )
    least = work.deps.settings.gap_coverage

    def is_low(coverage: float | None) -> bool:
        return coverage is not None and coverage < least

    fallen = [
        cell
        for key, cell in filled.items()
        if is_low(cell.coverage) and not is_low(Count(*before.get(key, ())).coverage)
    ]
    if of.course and fallen:
        work.publish(_gap_notice(of.course, heatmap, fallen, least))


def _gap_notice(
    course: UUID, heatmap: Heatmap, fallen: list[Cell], least: float
) -> NotificationRequested:
    named = [
        f"{heatmap.systems[it.system]}, {heatmap.disciplines[it.discipline]}: "
        f"{it.tested} of {counted(it.concepts, 'concept')} tested."
        for it in sorted(fallen, key=lambda cell: -(cell.priority or 0))[:_MOST_NAMED]
    ]
    rest = [f"And {len(fallen) - len(named)} more."] if len(fallen) > len(named) else []
    return NotificationRequested(
        kind=NotificationKind.COVERAGE_GAP,
        role=Role.FACULTY,
        course=course,
        title=f"Coverage has fallen below {least:.0%} in {counted(len(fallen), 'area')}",
        body="\n".join([*named, *rest]),
        link=f"/v1/coverage/gaps?course={course}",
    )


@routes.get("/v1/coverage/trend", STAFF)
async def get_trend(
    ctx: Context,
    asked: Narrowed,
    system: UsmleSystem | None = None,
    discipline: UsmleDiscipline | None = None,
) -> list[TrendPoint]:
    """A point for each day with a scan, of one cell or of all. A unit is a program or a year."""
    course, unit = asked.course, asked.unit
    _, scope = await read_scope(ctx, asked)
    if course is None and ctx.caller.visible_courses is not None:
        raise Problem(422, "invalid-request", "Choose one of your courses.")
    if (system is None) != (discipline is None):
        raise Problem(422, "invalid-request", "Give both a system and a discipline, or neither.")
    if course is None and unit and unit_in(scope.year, unit).label not in _TRACKED_UNITS:
        raise Problem(422, "wrong-unit", "Trends are kept for programs and years of study.")
    query = """
        SELECT day, cells->$3::text FROM snapshots
        WHERE scope = $1 AND school_year IS NOT DISTINCT FROM $2 ORDER BY day
    """
    wanted = course or unit or ctx.caller.institution, scope.shown.school_year
    async with ctx.work() as work:
        rows = await work.db.fetch(query, *wanted, _key(system, discipline))
    counts = ((day, Count(*numbers or ())) for day, numbers in rows)
    return [TrendPoint(day=day, coverage=it.coverage, **it._asdict()) for day, it in counts]
