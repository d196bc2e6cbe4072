from journey_accounts.integrations import store
from journey_contracts.outside import OutsideEventAnswered, outside_topic
from journey_runtime.work import Work


async def on_outside_events_answered(results: list[OutsideEventAnswered], work: Work) -> None:
    await store.add_results(work, results)
    for result in results:
        topic = outside_topic(work.institution, result.integration, "results")
        work.publish(result, cause=result, topic=topic)
