from operator import attrgetter

from journey_contracts.attempts import ExamChanged
from journey_contracts.items import ItemChanged
from journey_contracts.students import StudentChanged
from journey_mastery.attempts.outside_id_store import aliases_of_targets, resolve_aliases
from journey_mastery.deps import Deps
from journey_mastery.job_queue_store import (
    lock_attempts,
    queue_after_scores_change,
    queue_alert_reassessment,
)
from journey_mastery.read_models import store
from journey_mastery.rescoring.notifications import notify_of_changed_keys
from journey_mastery.student_records.store import publish_who_has_records
from journey_runtime import Work
from journey_runtime.failures.retries import until_next
from journey_runtime.work import StartNight
from journey_school.erasure.student_records import obey_erasures


async def on_students_changed(changes: list[StudentChanged], work: Work[Deps]) -> None:
    await lock_attempts(work)
    changes = await obey_erasures(work, changes)
    latest = {change.student: change for change in sorted(changes, key=attrgetter("version"))}
    before = await store.students_by_id(work, list(latest))
    saved = await store.save_students(work, latest)
    students = [change.student for change in saved]
    outside_ids = [value for change in saved for value in change.outside_ids.values()]
    await resolve_aliases(work, students, outside_ids)
    # An outcome can be imported before its student's event is here.
    await publish_who_has_records(work, set(students) - before.keys())
    # An alert that lapsed while its student was out of the course comes back with them.
    joined = [
        change.student
        for change in saved
        if change.student not in before or set(change.courses) - set(before[change.student].courses)
    ]
    await queue_alert_reassessment(work, joined, only_their_own=True)
    await work.queue_unless_waiting(StartNight(), delay=until_next(work.deps.settings.fitting_hour))


async def on_items_changed(changes: list[ItemChanged], work: Work[Deps]) -> None:
    await lock_attempts(work)
    await store.save_item_versions(work, changes)
    items = {change.item for change in changes}
    before = await store.items_by_id(work, items)
    currents = await store.refresh_items(work, items)
    after = await store.items_by_id(work, items)
    outside_ids = [version.outside_id for version in currents if version.outside_id]
    await resolve_aliases(work, items, outside_ids)
    scored_differently = [
        item
        for item, old in before.items()
        if old.traced_concepts != after[item].traced_concepts
        or old.versions != after[item].versions
    ]
    await queue_after_scores_change(work, await aliases_of_targets(work, scored_differently))
    replaced = {
        item: old.current_number
        for item, old in before.items()
        if old.current_number is not None and old.current_number != after[item].current_number
    }
    await notify_of_changed_keys(work, replaced)


async def on_exams_changed(changes: list[ExamChanged], work: Work) -> None:
    await lock_attempts(work)
    await store.save_exams(work, changes)
