from journey_contracts.base import Model
from journey_contracts.courses import Course
from journey_insights.graph.scope import ScopeShown


class HoursTally(Model):
    hours: float | None
    """Of the sessions that have hours. Null if none has."""
    sessions: int
    sessions_without_hours: int
    """These are among `sessions`, and add nothing to `hours`."""


class MethodHours(HoursTally):
    """The sessions whose main method this is."""

    code: str | None
    """Null for the sessions that have no method."""
    name: str
    also_used_in: int
    """How many sessions have it beside their main method. Their hours are not counted here."""


class CourseHours(HoursTally):
    course: Course
    sections: int
    """How many of its sections have sessions. A title that several of them have counts once."""
    by_method: list[MethodHours]


class TeachingHours(Model):
    scope: ScopeShown
    total: HoursTally
    by_method: list[MethodHours]
    """The most hours first."""
    by_course: list[CourseHours]
    cautions: list[str]
    """What the figures leave out, or may count twice."""
