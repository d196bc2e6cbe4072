import base64
import signal

import psutil

from journey_cli.samples import write_samples
from journey_runtime.registry import service_names
from journey_stack import processes
from tests.harness.school import DRUGS, SUBMITTED, School, inline_upload
from tests.harness.topics import binary
from tests.harness.waiting import until
from tests.system.checks import WITH_DATABASE, assert_consistent, wait_until_quiet


def test_an_upload_event_becomes_an_approved_question_that_cites_its_slide(school, tmp_path):
    system = school.installation
    running = {processes.running(system.home, name) for name in service_names()} - {None}
    assert len(running) == len(service_names())
    deck = write_samples(tmp_path)[0]
    content = base64.b64encode(deck.read_bytes()).decode()
    upload = inline_upload(filename=deck.name, content_base64=content)
    system.topics.send(school.integration.topics["uploads"], binary(SUBMITTED, upload, "e1"))
    document = school.processed(school.result_of("e1")["document"])
    drugs = ("Digoxin", "Furosemide", "Nitroglycerin", "Atorvastatin", "Spironolactone")
    # The deck explains more drugs than a lecture has main concepts.
    for mention in school.teacher.get(f"{document['status_url']}/mentions", limit=500)["items"]:
        if mention["name"] in drugs:
            school.teacher.put(f"{document['status_url']}/concepts/{mention['id']}")
    school.confirm(*drugs)
    draft = school.draft("Digoxin")
    school.settle(draft["task"], "approve")

    item = school.teacher.get(f"/v1/items/{draft['id']}")
    assert item["status"] == "approved"
    source = item["sources"][0]
    chunks = school.teacher.get(f"{document['status_url']}/chunks")["items"]
    assert [chunk["slide"] for chunk in chunks if source["quote"] in chunk["text"]] == [
        source["slide"]
    ]
    chain = """
        MATCH (item:AssessmentItem {item: $item, status: 'approved'})-[:TARGETS]->(concept:Drug),
              (item)-[:SOURCED_FROM]->(chunk)-[link:TEACHES_VERIFIED]->(concept)
        RETURN chunk.slide AS slide, link.verified_by AS teacher
    """
    assert system.cypher(chain, item=item["id"]) == [
        {"slide": source["slide"], "teacher": school.teacher.id}
    ]
    assert_consistent(system)


def test_one_trace_covers_an_upload_from_the_request_to_the_graph_write(school, collector):
    # A batch's write is in the trace of its first patch, which must not be the course's.
    wait_until_quiet(school.installation)
    trace = school.upload()["trace_id"]

    def ways_to_the_graph():
        """For each graph write, the services from the trace's root down to it."""
        spans = {span.id: span for span in collector.spans_of(trace)}
        ways = set()
        for span in [each for each in spans.values() if each.service == "graph-writer"]:
            way = [span]
            while way[-1].parent in spans:
                way.append(spans[way[-1].parent])
            if not way[-1].parent and span.name == "write graph":
                ways.add(tuple(dict.fromkeys(each.service for each in reversed(way))))
        return ways

    wanted = {
        ("gateway", "ingest", "graph-writer"),
        ("gateway", "ingest", "extract", "graph-writer"),
    }
    until(lambda: ways_to_the_graph() >= wanted)
    until(lambda: {"embed", "review"} <= {span.service for span in collector.spans_of(trace)})
    named = {span.name: span.attributes for span in collector.spans_of(trace)}
    for operation in ("send", "process"):
        attributes = named[f"{operation} journey.document.chunked.v1"]
        assert attributes["messaging.operation.name"] == operation
        assert attributes["messaging.destination.name"].endswith("journey.document.chunked.v1")
    assert named["INSERT outbox"]["db.system.name"] == "postgresql"
    assert named["write graph"]["db.system.name"] == "neo4j"


def test_no_log_or_span_holds_a_documents_text_a_query_or_a_token(school, collector):
    school.upload()
    school.confirm(*DRUGS)
    school.teacher.get("/v1/search", q="sodium-potassium")
    trace = school.ended(school.start_run("Digoxin"))["trace_id"]
    until(lambda: {"extract", "item-bank"} <= {span.service for span in collector.spans_of(trace)})
    logs = "".join(map(school.installation.log, service_names()))
    recorded = b"".join(collector.exports) + logs.encode()
    for text in ("sodium-potassium", "Digoxin", school.teacher.token):
        assert text.encode() not in recorded


def test_a_second_institution_sees_nothing_of_the_first(school):
    system = school.installation
    document = school.upload()
    tasks = school.confirm(*DRUGS)
    run = school.ended(school.start_run("Digoxin"))
    decision = school.teacher.get(f"/v1/review/tasks/{tasks[0]}")["decisions"][0]
    course, item = f"/v1/courses/{school.course}", f"/v1/items/{run['item']}"
    other = School(system)

    theirs = [course, f"{course}/documents", f"{course}/concepts", item, f"{item}/versions"]
    theirs += [each["status_url"] for each in (document, run, decision)]
    theirs += [f"{document['status_url']}/chunks", f"/v1/review/tasks/{tasks[0]}"]
    for path in theirs:
        assert school.admin.get(path)
        other.admin.get(path, 404)
        other.teacher.get(path, 404)
    for path in (
        "/v1/search?q=digoxin",
        "/v1/items",
        "/v1/runs",
        "/v1/review/tasks?status=approved",
    ):
        assert school.admin.get(path)["items"]
        assert other.admin.get(path)["items"] == []
    other.admin.call("DELETE", document["status_url"], 404)
    other.admin.call("POST", f"{course}/documents", 404, files={"file": ("a.md", b"Text.")})
    other.admin.call("PUT", f"{course}/teachers/{other.teacher.id}", 404)
    other.admin.call("PUT", f"/v1/integrations/{school.integration.id}/key", 404)
    other.admin.post("/v1/review/decisions", {"tasks": tasks, "verdict": "undo"}, 404)
    other.admin.post("/v1/runs", {"course": school.course, "concept": "Digoxin"}, 404)

    # The same file gives them concepts of their own, which nobody has confirmed.
    other.upload()
    assert other.ended(other.start_run("Digoxin"))["pause"]["at"] == "confirmation"
    other.start_run(run["concept"], 404)
    across = """
        MATCH (a {institution: $ours})--(b {institution: $theirs}) RETURN count(*) AS edges
    """
    assert system.cypher(across, ours=str(school.id), theirs=str(other.id)) == [{"edges": 0}]


def test_every_table_is_confined_to_its_institution_or_says_why_not(system):
    exempt = system.sql(
        """
        SELECT DISTINCT relname FROM pg_class
        WHERE relkind = 'r' AND relnamespace::regnamespace::text = ANY($1)
          AND NOT relforcerowsecurity
        """,
        WITH_DATABASE,
    )
    runtimes = {"migrations", "outbox", "inbox", "jobs", "job_turns", "graph_sync"}
    runtimes |= {"sent_events", "sent_offsets"}
    look_ups = {"institutions", "passwords", "refresh_tokens", "api_keys", "codes", "tries"}
    look_ups |= {"applications", "registration_domains", "provider_visits", "mcp_keys"}
    of_no_school = {"revocations", "revoked_stamps", "signing_keys", "heartbeat"}
    assert {row["relname"] for row in exempt} == runtimes | look_ups | of_no_school


def test_a_service_stops_cleanly_on_sigterm(system, monkeypatch):
    # Only its parent can learn a process's exit code.
    monkeypatch.setattr(system, "forks", False)
    system.stop("extract")
    system.start("extract")
    process = psutil.Process(processes.running(system.home, "extract"))
    logged = len(system.log("extract"))
    process.send_signal(signal.SIGTERM)
    assert process.wait(30) == 0
    assert '"level": "error"' not in system.log("extract")[logged:]
