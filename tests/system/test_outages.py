from journey_stack import stores
from tests.harness.course_map import CourseMap
from tests.harness.school import DRUGS
from tests.harness.waiting import until
from tests.system.checks import (
    assert_consistent,
    events_lost,
    restarted_with,
    verify,
    wait_until_quiet,
)

INGESTS_PATCHES = "journey.graph.patch.issued.v1.ingest"


def stage(school, document, name):
    stages = school.teacher.get(document["status_url"])["stages"]
    return next(each["state"] for each in stages if each["name"] == name)


def test_an_upload_waits_for_neo4j_and_a_question_does_not(school, own_stores):
    system, home = school.installation, own_stores[0]
    with restarted_with(system, "sync-retry", JOURNEY_RESEND_AFTER_SECONDS="0.2"):
        logged = len(system.log("graph-writer"))
        document = school.send_file()
        stores.stop_store(home, "neo4j", kill=True)
        until(lambda: stage(school, document, "extracted") == "done")
        until(lambda: "waiting: Neo4j" in system.log("graph-writer")[logged:])
        decisions = [school.decide(school.task(drug)["id"], "approve") for drug in DRUGS]
        assert school.draft()["status"] == "draft"
        assert school.teacher.get(document["status_url"])["status"] == "processing"
        assert school.once(decisions[0]["status_url"], "applied", "in_graph")["status"] == "applied"

        stores.up(home, print)
        assert school.processed(document["id"])["status"] == "ready"
        school.once(decisions[0]["status_url"], "in_graph")
        assert_consistent(system)
    # What was only waiting in graph-writer's backlog was not sent again.
    resent = "extract.graph_sync WHERE institution = $1 AND resends > 0"
    assert system.count(resent, school.id) == 0


def test_work_is_taken_while_kafka_is_down_and_goes_on_when_it_is_back(school, own_stores):
    course = CourseMap(school).imported(verify=True)
    assessments = f"{course.path}/objectives/{course.slo('digoxin')['id']}/assessments"
    student = school.add_person("student", "student")
    wait_until_quiet(school.installation)

    stores.stop_store(own_stores[0], "kafka", kill=True)
    school.admin.put(f"{course.path}/students/{student.id}")
    roster = f"Name,Email,Role,Courses,SIS ID\nSample S1,s1@{school.domain},student,CV-1,S1\n"
    assert school.take("roster", roster)["applied"]
    results = {"file": ("results.csv", "Student,Q1\nS1,C\n")}
    form = {"exam": "Quiz", "date": "2026-03-02", "apply": True, "numbered": "leave"}
    school.admin.call("POST", f"{course.path}/result-imports", 200, files=results, data=form)
    school.teacher.post(assessments, {"method": "osce", "title": "Sample OSCE"}, 201)
    # The above are safe because no term can end meanwhile.
    school.admin.post(f"{course.path}/offerings", {"term": school.course}, 503)
    document = school.send_file()
    until(lambda: stage(school, document, "parsed") == "done")
    stores.up(own_stores[0], print)
    assert school.processed(document["id"])["status"] == "ready"
    assert_consistent(school.installation)
    assert school.installation.count("mastery.students WHERE institution = $1", school.id) == 2


def test_rebuild_restores_a_wiped_neo4j(school, own_stores):
    system = school.installation
    school.upload()
    school.confirm(*DRUGS)
    school.settle(school.draft()["task"], "approve")
    assert_consistent(system)
    everything = """
        MATCH (node:Node) OPTIONAL MATCH (node)-[edge]->(end)
        RETURN properties(node) AS node, type(edge) AS type, end.uid AS end,
               properties(edge) AS edge
        ORDER BY node.uid, type, end, edge.aggregate
    """
    before = system.cypher(everything)

    stores.wipe_neo4j(own_stores[0])
    stores.up(own_stores[0], print)
    wiped = verify(system)
    assert wiped["differing"] == wiped["aggregates"] > 0
    rebuilt = system.journey("graph", "rebuild")
    assert "No difference" in rebuilt.stdout, rebuilt.stderr
    assert system.cypher(everything) == before
    assert len(system.cypher("SHOW CONSTRAINTS")) == 3
    assert_consistent(system)


def test_verify_finds_each_planted_difference_and_rebuild_mends_them(school):
    system, school_id = school.installation, str(school.id)
    school.upload()
    assert_consistent(system)
    chunk = "(:ContentChunk {institution: $school, position: %d})"
    planted = {
        "MATCH (n:Course {institution: $school}) SET n.name = 'Other'": "changed node Course",
        "MATCH (n:Lecture {institution: $school}) REMOVE n:Lecture": "changed node Resource",
        f"MATCH {chunk % 0}-[e:FROM_COURSE]->() DELETE e": "missing edge ContentChunk",
        f"MATCH {chunk % 1}-[e:TEACHES]->(:Drug) SET e.confidence = 0.01": "changed edge Content",
        f"MATCH p = {chunk % 2}-[:TEACHES]->(b:Drug) WITH nodes(p)[0] AS a, b "
        "CREATE (a)-[:TEACHES_VERIFIED]->(b)": "unexpected edge ContentChunk",
        "CREATE (:Intruder)": "unexpected node Intruder",
    }
    for statement in planted:
        system.cypher(statement, school=school_id)
    found = [
        f"{how} {element}"
        for difference in verify(system)["differences"]
        for how in ("missing", "unexpected", "changed")
        for element in difference[how]
    ]
    assert len(found) == len(planted), found
    for finding in planted.values():
        assert [each for each in found if each.startswith(finding)], finding
    assert system.journey("graph", "rebuild").returncode == 0


def test_a_lost_patch_is_sent_again(school):
    system = school.installation
    with (
        restarted_with(system, "sync-retry", JOURNEY_RESEND_AFTER_SECONDS="0.5"),
        events_lost(system, "ingest", INGESTS_PATCHES),
    ):
        assert school.upload()["status"] == "ready"
        assert_consistent(system)


def test_a_patch_that_never_arrives_fails_tells_the_admin_once_and_can_heal(school):
    system = school.installation
    with restarted_with(system, "sync-retry", JOURNEY_RESEND_AFTER_SECONDS="0.3"):
        with (
            events_lost(system, "ingest", INGESTS_PATCHES),
            events_lost(system, "sync-retry", INGESTS_PATCHES),
        ):
            document = school.upload()
        assert "did not acknowledge it after 3 resends" in document["error"]

        def told():
            sent = system.topics.data("journey.notification.requested.v1")
            return [each["role"] for each in sent if "did not reach the graph" in each["title"]]

        assert until(told) == ["admin"]
        assert verify(system)["failed"] == 7

        assert system.journey("graph", "rebuild").returncode == 0
        assert school.once(document["status_url"], "ready")["error"] is None
