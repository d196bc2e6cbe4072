from journey_contracts.topics import TopicSearchAnswered
from journey_insights.reports.schemas import IssueReport
from journey_insights.topics import store
from journey_runtime import Work


async def on_topic_search_answered(answer: TopicSearchAnswered, work: Work) -> None:
    if await store.save_answer(work, answer):
        await work.queue_first(IssueReport(report=answer.report))
