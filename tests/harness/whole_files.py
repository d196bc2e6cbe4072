"""Schools that teach from whole, real files, which take minutes to read."""

from tests.harness.school import School
from tests.harness.waiting import until

PATIENCE = 1800
LONG_SESSIONS = {"JOURNEY_TOKEN_SECONDS": "3600"}


def is_quiet(installation):
    """A document is ready before its links have reached embed, so its status is not enough."""

    def idle():
        waiting = [
            f"SELECT FROM {service}.{rows}"
            for service in ("ingest", "extract", "embed", "lod_enricher", "hetionet_importer")
            for rows in ("jobs WHERE failure IS NULL AND due_at < now() + '1 minute'", "outbox")
        ]
        # Asking is not free, so the server keeps each question for a second.
        query = f"SELECT pg_sleep(1), EXISTS ({' UNION ALL '.join(waiting)}) AS busy"
        return not installation.sql(query)[0]["busy"]

    return idle() and installation.topics.lag() == 0 and idle()


def confirmed_school(installation, files):
    """Every concept is confirmed, the promoted mentions too. `files` maps names to contents."""
    school = School(installation)
    for name, content in files.items():
        school.send_file(content, name)
    until(lambda: is_quiet(installation), PATIENCE)
    for document in school.teacher.get(f"/v1/courses/{school.course}/documents")["items"]:
        assert document["status"] == "ready", f"{document['title']}: {document['error']}"
        promote_mentions(school, document["id"])
    until(lambda: is_quiet(installation), PATIENCE)
    while tasks := [task["id"] for task in school.tasks(kind="concept_link")]:
        school.teacher.post("/v1/review/decisions", {"tasks": tasks, "verdict": "approve"})
        until(lambda: is_quiet(installation), PATIENCE)
    return school


def promote_mentions(school, document):
    path = f"/v1/documents/{document}"
    for mention in list(every(school.teacher, f"{path}/mentions")):
        school.teacher.put(f"{path}/concepts/{mention['id']}")


def every(client, path, **query):
    """What all the pages of a list hold."""
    page = client.get(path, limit=500, **query)
    yield from page["items"]
    if page["next"]:
        yield from every(client, path, **query | {"cursor": page["next"]})


def confirmed_concepts(school, **query):
    path = f"/v1/courses/{school.course}/concepts"
    return list(every(school.teacher, path, verified=True, **query))
