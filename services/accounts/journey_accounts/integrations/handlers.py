from journey_accounts.integrations import store
from journey_contracts.external import OutsideEventAnswered, external_topic
from journey_runtime import Work


async def on_outside_events_answered(results: list[OutsideEventAnswered], work: Work) -> None:
    await store.add_results(work, results)
    for result in results:
        topic = external_topic(work.institution, result.integration, "results")
        work.publish(result, cause=result, topic=topic)
