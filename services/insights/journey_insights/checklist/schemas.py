from journey_contracts.base import Model
from journey_insights.quality.schemas import Fix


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
