"""The job that gathers a report's facts, renders its files and keeps them."""

import asyncio
from collections.abc import Collection

from journey_contracts.courses import CourseChanged, EditionsChanged
from journey_contracts.graph import SyncCheckAnswered
from journey_contracts.institutions import InstitutionChanged
from journey_contracts.outlines import OutlineChanged
from journey_contracts.topics import TOPIC_COLUMNS
from journey_files.spreadsheets.csv_export import csv_file
from journey_insights.compliance import evidence as chains
from journey_insights.compliance.colours import align, editions_of
from journey_insights.compliance.names import names_for
from journey_insights.coverage import heatmap
from journey_insights.deps import Deps
from journey_insights.graph.school_year import STRUCTURE, read_school_year
from journey_insights.graph.scope import scope_of
from journey_insights.graph.store import COURSES, SESSIONS
from journey_insights.hours import tally
from journey_insights.reports import store
from journey_insights.reports.content import compose
from journey_insights.reports.csv_rows import as_csv
from journey_insights.reports.facts import ReportFacts, narrowed
from journey_insights.reports.schemas import Issue, IssueReport
from journey_insights.subprocess_runner import run_in_subprocess
from journey_insights.sync_checks import store as sync_checks
from journey_insights.topics import store as topic_searches
from journey_insights.topics import teaching
from journey_runtime import JobRun, Problem, Unavailable
from journey_runtime.failures import HopelessInPrivate
from journey_runtime.read_models import latest_of_all
from journey_school.institutions import school_name, school_zone

# The others write nothing that a report shows.
_OWNERS_READ = ("curriculum", "ingest", "extract", "item-bank", "mastery")
_OWNERS_READ_WHEN_ENDED = ("curriculum", "mastery")


async def issue_report(job: IssueReport, run: JobRun[Deps]) -> None:
    # Not at the top, as no other work of the service needs Typst or python-docx.
    from journey_insights.reports.pdf import as_pdf
    from journey_insights.reports.word import as_docx

    # Before the graph is read, so the report holds every change that the check found applied.
    if not (sync := await sync_checks.answer_or_request(run, job.report, is_scan=False)):
        return
    async with run.work() as work:
        order = await store.get_order(work, job.report)
    try:
        facts = await _gather(run, order, sync)
    except Problem as refusal:
        raise HopelessInPrivate(refusal.detail) from None
    document = await asyncio.to_thread(compose, facts)
    pdf, docx, csv = await asyncio.gather(
        run_in_subprocess(as_pdf, document),
        run_in_subprocess(as_docx, document),
        asyncio.to_thread(as_csv, facts),
    )
    hours = csv_file(tally.CSV_HEADER, tally.csv_rows(facts.hours))
    files = {"pdf": pdf, "docx": docx, "csv": csv, "hours": hours}
    if facts.topics:
        rows = (row for topic in facts.topics for row in topic.rows())
        files["topics"] = csv_file(TOPIC_COLUMNS, rows)
    async with run.finish() as work:
        await store.save_issue(work, order.id, facts.issue, files)
        await sync_checks.forget(work, order.id)
        await topic_searches.forget(work, order.id)


async def _require_current_copies(run: JobRun, courses: Collection[str]) -> None:
    """An issued report never changes, so it waits for whatever curriculum has still to send."""
    await run.catch_up(CourseChanged, OutlineChanged, EditionsChanged, InstitutionChanged)
    async with run.work() as work:
        if len(await latest_of_all(work, CourseChanged, courses)) < len(courses):
            raise Unavailable("the school's courses have not arrived from curriculum yet")


async def _gather(
    run: JobRun[Deps], order: store.ReportOrder, checked: SyncCheckAnswered
) -> ReportFacts:
    settings = run.deps.settings
    request = order.request
    kinds = *STRUCTURE, SESSIONS, *heatmap.KINDS, *chains.KINDS, *teaching.KINDS
    graph = await run.deps.schools.read(run.institution, *kinds)
    await _require_current_copies(run, graph[COURSES].keys())
    zone = await school_zone(run)
    year = await read_school_year(run, zone, graph, request.school_year, request.term)
    view, scope = scope_of(year, request, order.courses)
    owners = _OWNERS_READ_WHEN_ENDED if scope.ended_at else _OWNERS_READ
    sync = [state for state in checked.owners if state.owner in owners]
    evidence = await chains.gather_evidence(run, view, scope)
    alignments = []
    for framework in dict.fromkeys(request.frameworks):
        known = await editions_of(run, framework, scope)
        aligned = align(framework, known, scope, evidence, request.edition)
        alignments.append(narrowed(aligned, request.standards))
    mapped = (ilo for aligned in alignments for entry in aligned.entries for ilo in entry.ilos)
    names = await names_for(run, mapped, evidence, order.requested_by, required=True)
    usmle = heatmap.heatmap_of(view, scope, settings.recovery_days)
    async with run.work() as work:
        found = await topic_searches.answers(work, order.id)
    editions = {str(aligned.framework): aligned.edition.edition for aligned in alignments}
    return ReportFacts(
        id=order.id,
        request=request,
        school=await school_name(run),
        zone=zone,
        requested_by=names.person(order.requested_by),
        issue=Issue(
            issued_at=checked.checked_at,
            scope=scope.shown.name,
            school_year=scope.shown.school_year,
            term=scope.shown.term,
            editions=editions | {"usmle": usmle.edition},
            unsynced_changes=sum(state.pending + state.failed for state in sync),
            has_hours=True,
        ),
        hours=tally.teaching_hours(view, scope),
        sync=sync,
        heatmap=usmle,
        alignments=alignments,
        evidence=evidence,
        names=names,
        topics=await teaching.teaching_of(run, view, scope, found) if found else [],
    )
