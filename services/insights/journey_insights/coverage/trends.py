"""Each night's heatmaps, and the cells that have fallen since the last."""

from datetime import date
from uuid import UUID

from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.formatting import counted
from journey_contracts.roles import Role
from journey_insights.coverage import store
from journey_insights.coverage.heatmap import Cell, Heatmap
from journey_insights.coverage.tally import CoverageCount
from journey_insights.deps import Deps
from journey_insights.graph.school_year import SchoolYear
from journey_insights.graph.scope import ScopeFilter
from journey_insights.graph.store import UNITS
from journey_runtime import Work

TRACKED_UNITS = ("Program", "AcademicYear")
_MOST_NAMED = 5


def tracked(year: SchoolYear) -> list[ScopeFilter]:
    units = (unit for unit in year.view[UNITS].values() if unit.label in TRACKED_UNITS)
    return [
        ScopeFilter(),
        *(ScopeFilter(unit=UUID(unit.id)) for unit in units),
        *(ScopeFilter(course=UUID(course)) for course in year.offerings),
    ]


async def keep_snapshot(work: Work[Deps], of: ScopeFilter, heatmap: Heatmap, today: date) -> None:
    scope = of.course or of.unit or work.institution
    before = await store.last_snapshot(work, scope)
    with_concepts = (cell for cell in heatmap.cells if cell.concepts)
    filled = {store.cell_key(cell.system, cell.discipline): cell for cell in with_concepts}
    cells = {**filled, "": heatmap.total}
    counts = {key: [cell.concepts, cell.tested, cell.items] for key, cell in cells.items()}
    await store.save_snapshot(work, scope, today, heatmap.scope.school_year, counts)
    least = work.deps.settings.gap_coverage

    def is_low(coverage: float | None) -> bool:
        return coverage is not None and coverage < least

    fallen = [
        cell
        for key, cell in filled.items()
        if is_low(cell.coverage) and not is_low(before.get(key, CoverageCount()).coverage)
    ]
    if of.course and fallen:
        work.publish(_gap_notice(of.course, heatmap, fallen, least))


def _gap_notice(
    course: UUID, heatmap: Heatmap, fallen: list[Cell], least: float
) -> NotificationRequested:
    named = [
        f"{heatmap.systems[cell.system]}, {heatmap.disciplines[cell.discipline]}: "
        f"{cell.tested} of {counted(cell.concepts, 'concept')} tested."
        for cell in sorted(fallen, key=lambda cell: -(cell.priority or 0))[:_MOST_NAMED]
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
