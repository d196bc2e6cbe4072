from journey_contracts.items import ItemChanged
from journey_contracts.students import StudentChanged
from journey_exams.read_models import store
from journey_runtime import Work
from journey_school.erasure.student_records import obey_erasures


async def on_students_changed(changes: list[StudentChanged], work: Work) -> None:
    await store.save_students(work, await obey_erasures(work, changes))


async def on_items_changed(changes: list[ItemChanged], work: Work) -> None:
    await store.save_items(work, changes)
