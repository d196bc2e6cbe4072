from journey_accounts.people.store import lock_people
from journey_accounts.privacy import store
from journey_contracts.attempts import StudentRecordsChanged
from journey_runtime import Work
from journey_school.erasure.store import erased_among


async def on_student_records_changed(changes: list[StudentRecordsChanged], work: Work) -> None:
    """One that was on its way during an erasure, or is sent again by a restore, is not kept."""
    await lock_people(work)
    erased = await erased_among(work, [change.student for change in changes])
    await store.forget_has_records(work, erased)
