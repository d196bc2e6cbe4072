from journey_contracts.calls.topic_teaching import TopicRequest, UnreadDocuments, unread_documents
from journey_ingest.unread import store
from journey_runtime.http import STAFF, Context, Routes

routes = Routes("documents")


@routes.serve(unread_documents(), STAFF)
async def list_unread_documents(body: TopicRequest, ctx: Context) -> UnreadDocuments:
    async with ctx.work() as work:
        return await store.unread_in(work, list(filter(ctx.caller.may_see, body.courses)))
