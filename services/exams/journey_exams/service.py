from pathlib import Path

from journey_exams import copies, privacy
from journey_exams.assembly import routes as assembly
from journey_exams.papers import closing, publishing, results, store
from journey_exams.papers import routes as papers
from journey_exams.sittings import ending, flags, practice, reviewing
from journey_exams.sittings import routes as sittings
from journey_runtime.service import Service

service = Service(
    "exams",
    migrations=Path(__file__).parent / "migrations",
    consumes=[copies.on_students_changed, copies.on_items_changed],
    jobs=[ending.end_in_time, ending.send_attempts, closing.close_exam, privacy.erase_student],
    routes=[
        each.routes
        for each in (
            *(papers, assembly, publishing, results, sittings),
            *(flags, practice, reviewing, privacy),
        )
    ],
    calls=["accounts", "curriculum", "ingest", "item-bank", "mastery"],
    republish=store.republish,
)
