"""Versions that are in use or once were, which are the evidence of what a term assessed."""

from uuid import UUID

from journey_contracts.term_records import ApprovedVersion, CoursesRequest
from journey_item_bank import store
from journey_item_bank.patches import patch_of
from journey_runtime import Job, JobRun
from journey_runtime.http import Context, Routes
from journey_runtime.http.rules import services

routes = Routes("items")


class ProjectRetiredVersions(Job):
    """A migration queues it, for versions that lost their objectives in the graph on retiring."""


@routes.post("/internal/approved-versions", services("curriculum"))
async def list_approved_versions(
    asked: CoursesRequest, ctx: Context
) -> dict[UUID, list[ApprovedVersion]]:
    """By course."""
    async with ctx.work() as work:
        return {course: await store.approved_versions(work, course) for course in asked.courses}


async def project_retired_versions(job: ProjectRetiredVersions, run: JobRun) -> None:
    async with run.finish() as work:
        await store.lock_bank(work)
        await work.project_changed([patch_of(held) for held in await store.retired_versions(work)])
