from journey_contracts.graph import SyncCheckAnswered
from journey_insights.quality.schemas import ScanSchool
from journey_insights.reports.schemas import IssueReport
from journey_insights.sync_checks import store
from journey_runtime import Work


async def on_sync_checked(answer: SyncCheckAnswered, work: Work) -> None:
    if (is_scan := await store.save_answer(work, answer)) is not None:
        key = answer.check
        await work.queue_first(ScanSchool(scan=key) if is_scan else IssueReport(report=key))
