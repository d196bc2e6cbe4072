from collections.abc import Iterable
from uuid import UUID

from journey_contracts.reviews import TaskStated
from journey_curriculum.plans.records import Slo
from journey_runtime import Work
from journey_runtime.postgres import fetch_mapping
from journey_runtime.read_models.published_store import published_in_scopes


async def stated_sessions(work: Work, offering: UUID) -> dict[UUID, UUID]:
    """By document, the session that a person has said it is."""
    query = """
        SELECT DISTINCT document, session FROM placements
        WHERE offering = $1 AND with_document AND session IS NOT NULL
    """
    return await fetch_mapping(work.db, query, offering)


async def task_versions(work: Work, slos: Iterable[Slo]) -> dict[UUID, int]:
    tasks = await published_in_scopes(work, TaskStated, [f"slo/{slo.id}" for slo in slos])
    return {task.task: task.version for task in tasks.values() if not task.closed}
