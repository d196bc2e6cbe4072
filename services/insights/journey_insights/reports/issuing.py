"""The job that gathers a report's facts, renders its files and keeps them."""

import asyncio
from datetime import UTC, datetime
from uuid import UUID

from journey_contracts.graph import OwnerSync
from journey_insights.apart import run_apart
from journey_insights.compliance import evidence as chains
from journey_insights.compliance.colours import align, editions_of
from journey_insights.compliance.names import names_for
from journey_insights.coverage import heatmap
from journey_insights.graph.memory import school_graph
from journey_insights.graph.school_year import FRAME, read_school_year
from journey_insights.graph.scope import scope_of
from journey_insights.reports.composing import compose
from journey_insights.reports.facts import Facts, Issue, NewReport, narrowed
from journey_insights.reports.table import as_csv
from journey_runtime import Job, JobRun, Problem
from journey_runtime.failures import HopelessInPrivate

# The others write nothing that a report shows.
_OWNERS_READ = ("curriculum", "ingest", "extract", "item-bank", "mastery")
_OWNERS_READ_WHEN_ENDED = ("curriculum", "mastery")


class IssueReport(Job):
    report: UUID


async def issue_report(job: IssueReport, run: JobRun) -> None:
    # Not at the top, as no other work of the service needs Typst or python-docx.
    from journey_insights.reports.pdf import as_pdf
    from journey_insights.reports.word import as_docx

    async with run.work() as work:
        query = "SELECT request, courses, requested_by FROM reports WHERE id = $1"
        ((request, courses, requester),) = await work.db.fetch(query, job.report)
    try:
        facts = await _gather(run, job.report, NewReport(**request), courses, requester)
    except Problem as refusal:
        raise HopelessInPrivate(refusal.detail) from None
    document = await asyncio.to_thread(compose, facts)
    files = await asyncio.gather(
        run_apart(as_pdf, document), run_apart(as_docx, document), asyncio.to_thread(as_csv, facts)
    )
    async with run.finish() as work:
        await work.db.execute(
            "UPDATE reports SET issue = $2 WHERE id = $1", job.report, facts.issue
        )
        await work.db.executemany(
            "INSERT INTO report_files (report, format, content) VALUES ($1, $2, $3)",
            [(job.report, *file) for file in zip(("pdf", "docx", "csv"), files, strict=True)],
        )


async def _gather(
    run: JobRun, key: UUID, request: NewReport, courses: list[UUID] | None, requester: UUID
) -> Facts:
    runtime, school = run.runtime, run.institution
    settings, issued_at = runtime.deps.settings, datetime.now(UTC)
    # Before the graph is read, so that all that it calls arrived is in the report.
    states = await runtime.client.ask(school, "sync-retry", "/internal/graph/sync", list[OwnerSync])
    zone = await runtime.client.school_zone(school)
    graph = await school_graph(runtime, school).read(*FRAME, *heatmap.KINDS, *chains.KINDS)
    year = await read_school_year(runtime, school, zone, graph, request.school_year, request.term)
    view, scope = scope_of(year, request, courses)
    owners = _OWNERS_READ_WHEN_ENDED if scope.ended_at else _OWNERS_READ
    sync = [each for each in states if each.owner in owners]
    evidence = await chains.gather_evidence(runtime, school, view, scope)
    alignments = []
    for framework in dict.fromkeys(request.frameworks):
        known = await editions_of(runtime, school, framework, scope)
        aligned = align(framework, known, scope, evidence, request.edition)
        alignments.append(narrowed(aligned, request.standards))
    mapped = (it for aligned in alignments for entry in aligned.entries for it in entry.ilos)
    names = await names_for(runtime, school, mapped, evidence, requester)
    drawn = heatmap.heatmap_of(view, scope, settings.recovery_days)
    editions = {str(each.framework): each.edition.edition for each in alignments}
    return Facts(
        id=key,
        request=request,
        school=await runtime.client.ask(school, "accounts", "/internal/institution/name", str),
        zone=zone,
        requested_by=names.person(requester),
        issue=Issue(
            issued_at=issued_at,
            scope=scope.shown.name,
            school_year=scope.shown.school_year,
            term=scope.shown.term,
            editions=editions | {"usmle": drawn.edition},
            unsynced_changes=sum(each.pending + each.failed for each in sync),
        ),
        sync=sync,
        heatmap=drawn,
        low_coverage=settings.gap_coverage,
        alignments=alignments,
        evidence=evidence,
        names=names,
    )
