from journey_contracts.base import PLATFORM
from journey_contracts.common_events import ActionAudited
from journey_insights.deps import Deps
from journey_insights.quality import store
from journey_insights.quality.jobs import schedule_night
from journey_runtime import Work


async def on_actions_audited(actions: list[ActionAudited], work: Work[Deps]) -> None:
    """Any action shows that there is a school."""
    if work.institution != PLATFORM and await store.add_school(work):
        await schedule_night(work)
