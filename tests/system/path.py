"""The path from an upload event to an approved question, for a client that outlasts restarts."""

from journey_cli.api import Api
from tests.harness.school import DRUGS, SUBMITTED, inline_upload
from tests.harness.topics import envelope
from tests.harness.waiting import until


def walk_the_path(school):
    """Returns the approved item. Each POST is repeated under one key until it is answered."""
    url = school.installation.url
    with (
        Api(url, school.admin.token) as admin,
        Api(url, school.integration.token) as sender,
    ):

        def once(path, status):
            return until(lambda: (now := admin.get(path))["status"] == status and now)

        def open_tasks(kind, wanted):
            def found():
                tasks = admin.all("/v1/review/tasks", kind=kind)
                ids = [task["id"] for task in tasks if task["title"].endswith(wanted)]
                return len(ids) == len(wanted) and ids

            return until(found)

        def approve(tasks):
            made = admin.post("/v1/review/decisions", {"tasks": tasks, "verdict": "approve"})
            for decision in made["decisions"]:
                once(decision["status_url"], "in_graph")

        admin.get("/v1/me")
        sender.get("/v1/events/results")
        course = admin.post("/v1/courses", {"code": "PATH-1", "title": "Sample course"})["id"]
        receipt = sender.post("/v1/events", envelope(SUBMITTED, inline_upload(course="PATH-1")))
        (result,) = until(lambda: sender.get(receipt["result_url"])["items"])
        once(f"/v1/documents/{result['document']}", "ready")
        approve(open_tasks("concept_link", DRUGS))
        run = admin.post("/v1/runs", {"course": course, "concept": "Digoxin"})
        item = once(run["status_url"], "drafted")["item"]
        approve(open_tasks("item", ("Digoxin",)))
        return admin.get(f"/v1/items/{item}")
