from journey_contracts.items import ItemDrafted
from journey_contracts.reviews import TaskDecided
from tests.harness.school import DRUGS
from tests.harness.waiting import until
from tests.ingest.test_stalls import sweep
from tests.system.checks import events_lost


def test_a_decision_and_a_run_whose_events_vanished_finish_by_themselves(school):
    system = school.installation
    school.upload()
    school.confirm(*DRUGS[1:])
    task = school.task("Digoxin")["id"]
    with events_lost(system, "review", TaskDecided.event_type):
        decision = school.decide(task, "approve")["status_url"]
    sweep(school, "review", lambda: school.teacher.get(decision)["status"] == "in_graph")

    with events_lost(system, "generation", ItemDrafted.event_type):
        path = school.start_run("Warfarin")["status_url"]
        until(
            lambda: system.count(
                "generation.runs WHERE institution = $1 AND step IS NULL", school.id
            )
        )
    sweep(school, "generation", lambda: school.teacher.get(path)["status"] == "drafted")
