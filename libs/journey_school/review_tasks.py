"""How the owner of a fact opens, changes and closes its review tasks."""

from collections.abc import Collection, Mapping

from journey_contracts.reviews import TaskStated
from journey_runtime import Work
from journey_runtime.read_models.published_store import published_in_scopes
from journey_runtime.read_models.publishing import changed_states, publish_in_scopes


async def restate_tasks(work: Work, wanted: Mapping[str, Collection[TaskStated]]) -> None:
    """Takes all the tasks that each scope should have, such as "links/DOCUMENT".

    A scope's other tasks are closed, and the given versions are ignored.
    """
    published = await published_in_scopes(work, TaskStated, wanted)
    scopes = {task.key: scope for scope, tasks in wanted.items() for task in tasks}
    closed = [
        task.model_copy(update={"closed": True})
        for key, task in published.items()
        if key not in scopes
    ]
    stated = [task for tasks in wanted.values() for task in tasks]
    await publish_in_scopes(work, changed_states([*stated, *closed], published), scopes)
