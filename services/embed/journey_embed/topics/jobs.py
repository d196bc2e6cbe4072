"""Finds the passages for one of a report's topics."""

from journey_contracts.documents import DocumentChunked
from journey_contracts.topics import TopicSearchAnswered, TopicSearchRequested
from journey_embed.deps import Deps
from journey_embed.topics.judging import find_topic
from journey_runtime import Job, JobRun


class SearchTopic(Job):
    request: TopicSearchRequested


async def search_topic(job: SearchTopic, run: JobRun[Deps]) -> None:
    request = job.request
    # A report never changes, so it waits for the passages that are on their way.
    await run.catch_up(DocumentChunked)
    found = await find_topic(run, request.query, request.courses)
    async with run.finish() as work:
        work.publish(
            TopicSearchAnswered(report=request.report, position=request.position, found=found)
        )
