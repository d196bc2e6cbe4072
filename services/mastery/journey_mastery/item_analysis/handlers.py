from journey_contracts.reviews import Outcome, TaskDecided
from journey_mastery.item_analysis.review_tasks import OWNER
from journey_runtime import Work


async def on_task_decided(decision: TaskDecided, work: Work) -> None:
    """The decision is the whole record: only a teacher's own edit or ruling changes a key."""
    if decision.owner == OWNER:
        work.publish(decision.answer(Outcome.APPLIED))
        work.report_when_in_graph(decision.watched)
