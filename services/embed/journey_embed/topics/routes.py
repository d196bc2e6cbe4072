from journey_contracts.calls.topic_teaching import TopicRequest, topic_passages
from journey_contracts.topics import FoundTopic
from journey_embed.deps import Deps
from journey_embed.topics.judging import find_topic
from journey_runtime.http import STAFF, Context, Routes

routes = Routes("search")


@routes.serve(topic_passages(), STAFF)
async def find_topic_passages(body: TopicRequest, ctx: Context[Deps]) -> FoundTopic:
    return await find_topic(ctx, body.topic, list(filter(ctx.caller.may_see, body.courses)))
