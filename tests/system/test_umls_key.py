"""A key to UMLS that comes later, and an outage of UMLS."""

from tests.harness.waiting import until
from tests.standins.umls import UmlsStandIn
from tests.system.checks import restarted_with, wait_until_quiet


def test_a_later_key_upgrades_terms_once_umls_answers_and_never_shows(system, school, collector):
    school.upload()
    school.confirm("Digoxin")
    path = f"/v1/concepts/{school.task('Digoxin', 'approved')['subject']}/term"
    before = until(lambda: school.teacher.get(path)["term"])
    wait_until_quiet(system)
    with UmlsStandIn() as umls:
        umls.fail_next("500", "429")
        held, quick = umls.hold(), {"JOURNEY_UMLS_REQUESTS_PER_SECOND": "1000"}
        with restarted_with(system, "lod-enricher", **umls.settings, **quick):
            assert held.arrived.wait(60)
            waiting = school.teacher.get(path)
            assert (waiting["status"], waiting["up_to_date"]) == ("verified", False)
            held.release()
            until(lambda: school.teacher.get(path)["term"]["ids"].get("UMLS") == "C9000001")
            assert school.teacher.get(path)["term"]["id"] == before["id"]
            wait_until_quiet(system)
            asked = len(umls.requests)
            school.teacher.get("/v1/lookups", term="digoxin")
            assert (len(umls.requests), umls.pending_faults) == (asked, [])
    assert "UMLS answers" in system.log("lod-enricher")
    assert umls.key not in system.log("lod-enricher") + str(collector.exports)
