from journey_contracts.topics import TopicSearchRequested
from journey_embed.topics.jobs import SearchTopic
from journey_runtime import Work


async def on_topic_search_requested(request: TopicSearchRequested, work: Work) -> None:
    await work.queue_unless_waiting(SearchTopic(request=request))
