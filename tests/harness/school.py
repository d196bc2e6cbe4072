"""A sample school, set up and driven through the public API."""

import base64
import secrets
from functools import cached_property
from uuid import UUID

from tests.harness.waiting import until

PASSWORD = "a sample password"
SUBMITTED = "journey.document.submitted.v1"

# Small, and with enough drugs for the built-in drafter to find distractors.
LECTURE = """\
# Sample lecture: drugs for the heart

## Digoxin

Digoxin is a cardiac glycoside that inhibits the sodium-potassium ATPase of cardiac muscle cells.

## Furosemide

Furosemide is a loop diuretic that blocks sodium reabsorption in the thick ascending limb.

## Atorvastatin

Atorvastatin is a statin that inhibits HMG-CoA reductase in the liver.

## Amlodipine

Amlodipine is a dihydropyridine that blocks L-type calcium channels in arterial smooth muscle.

## Warfarin

Warfarin is an anticoagulant that inhibits vitamin K epoxide reductase.

## Metoprolol

Metoprolol is a beta blocker that slows the heart by blocking beta-1 adrenergic receptors.
"""


def inline_upload(content=LECTURE, **changes):
    encoded = base64.b64encode(content.encode()).decode()
    upload = {"id": "lms-1", "course": "CV-1", "filename": "heart.md", "content_base64": encoded}
    return upload | changes


class Client:
    """Someone with a token. A call gives the reply's JSON, once its status is the expected one."""

    def __init__(self, installation, token=None, refresh_token=None):
        self.installation = installation
        self.token = token
        self.refresh_token = refresh_token

    def raw(self, method, path, headers=None, **options):
        """With a refresh token, it renews a token that has ended, as any client must."""
        reply = self._send(method, path, headers, options)
        if reply.status_code == 401 and self.refresh_token and self._refresh():
            return self._send(method, path, headers, options)
        return reply

    def _refresh(self):
        body = {"refresh_token": self.refresh_token}
        reply = Client(self.installation).raw("POST", "/v1/tokens/refresh", json=body)
        if reply.is_success:
            self.token = reply.json()["access_token"]
        return reply.is_success

    def _send(self, method, path, headers, options):
        sent = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        url = self.installation.url + path
        return self.installation.http.request(
            method, url, headers=sent | (headers or {}), **options
        )

    def call(self, method, path, status=None, **options):
        reply = self.raw(method, path, **options)
        assert reply.status_code == status if status else reply.is_success, reply.text
        return reply.json() if reply.content else None

    def get(self, path, status=None, /, **query):
        return self.call("GET", path, status, params=query or None)

    def put(self, path, body=None, status=None):
        return self.call("PUT", path, status, json=body)

    def post(self, path, body, status=None, **options):
        return self.call("POST", path, status, json=body, **options)


def operator(installation):
    secret = {"secret": installation.settings["JOURNEY_OPERATOR_SECRET"]}
    token = Client(installation).post("/v1/tokens/operator", secret)["access_token"]
    return Client(installation, token)


class School:
    def __init__(self, installation):
        self.installation = installation
        self.domain = f"{secrets.token_hex(4)}.example"
        founding = {"name": "Sample school", "admin": self.details("admin")}
        self.id = UUID(operator(installation).post("/v1/institutions", founding)["id"])
        self.admin = self.sign_in("admin")
        self.course = self.add_course("CV-1")
        self.teacher = self.add_person("teacher", "faculty", self.course)

    def details(self, name):
        return {"name": f"Sample {name}", "email": f"{name}@{self.domain}", "password": PASSWORD}

    def sign_in(self, name):
        session = Client(self.installation).post("/v1/tokens", self.details(name))
        return Client(self.installation, session["access_token"], session["refresh_token"])

    def add_course(self, code):
        return self.admin.post("/v1/courses", {"code": code, "title": "Sample course"})["id"]

    def add_person(self, name, role, *courses, director=False):
        person = self.admin.post("/v1/people", self.details(name) | {"role": role})["id"]
        for course in courses:
            path = f"/v1/courses/{course}/{'students' if role == 'student' else 'teachers'}"
            self.admin.call("PUT", f"{path}/{person}", json={"director": director})
        client = self.sign_in(name)
        client.id = person
        return client

    @cached_property
    def director(self):
        return self.add_person("director", "faculty", self.course, director=True)

    def take(self, kind, table, status=200, **form):
        """Imports a table, and applies it unless told not to.

        Unless a refusal is expected, it confirms what a table of the curriculum asks it to.
        """
        file = ("table.csv", table.encode() if isinstance(table, str) else table)
        path, options = f"/v1/imports/{kind}", {"files": {"file": file}}
        form = {"apply": True} | form
        if status == 200 and kind != "roster" and form["apply"] and "confirm" not in form:
            checked = self.admin.call("POST", path, data=form | {"apply": False}, **options)
            form |= {"confirm": checked["confirmation"]} if checked["confirmation"] else {}
        return self.admin.call("POST", path, status, data=form, **options)

    def export(self, kind, **query):
        reply = self.admin.raw("GET", f"/v1/exports/{kind}", params=query)
        assert reply.status_code == 200, reply.text
        return reply.content

    @cached_property
    def integration(self):
        made = self.admin.post("/v1/integrations", {"name": "Sample LMS"})
        client = Client(self.installation, made["key"])
        client.id, client.topics = made["id"], made["topics"]
        return client

    def result_of(self, event_id):
        def results():
            return self.integration.get("/v1/events/results", event_id=event_id)["items"]

        (result,) = until(results)
        return result

    def send_file(self, content=LECTURE, name="heart.md", course=None, **options):
        content = content.encode() if isinstance(content, str) else content
        path = f"/v1/courses/{course or self.course}/documents"
        sender = self.admin if course else self.teacher
        return sender.call("POST", path, 202, files={"file": (name, content)}, **options)

    def upload(self, content=LECTURE, name="heart.md", course=None):
        return self.processed(self.send_file(content, name, course)["id"])

    def processed(self, document):
        return self.once(f"/v1/documents/{document}", "ready", "failed")

    def once(self, path, *statuses):
        """What is at the path, once it has one of the statuses."""

        def reached():
            reply = self.admin.raw("GET", path)
            return reply.is_success and reply.json()["status"] in statuses and reply.json()

        return until(reached)

    def tasks(self, status="open", **query):
        return self.admin.get("/v1/review/tasks", status=status, limit=500, **query)["items"]

    def task(self, title, status="open", **query):
        def found():
            return [t for t in self.tasks(status, **query) if t["title"].lower() == title.lower()]

        return until(found)[0]

    def decide(self, task, verdict, status=202, by=None, **more):
        path = f"/v1/review/tasks/{task}/decisions"
        return (by or self.teacher).post(path, {"verdict": verdict, **more}, status)

    def settle(self, task, verdict, by=None, **more):
        self.once(f"/v1/review/tasks/{task}", "open", "approved", "rejected")
        made = self.decide(task, verdict, by=by, **more)
        return self.once(made["status_url"], "in_graph", "refused")

    def confirm(self, *titles):
        tasks = [self.task(title)["id"] for title in titles]
        made = self.teacher.post("/v1/review/decisions", {"tasks": tasks, "verdict": "approve"})
        for decision in made["decisions"]:
            self.once(decision["status_url"], "in_graph")
        return tasks

    def start_run(self, concept, status=202, **asked):
        body = {"course": self.course, "concept": concept, **asked}
        return self.teacher.post("/v1/runs", body, status)

    def ended(self, run):
        """Or paused."""
        return self.once(run["status_url"], "drafted", "declined", "failed", "cancelled", "paused")

    def act(self, run, action="continue", status=200, by=None, **more):
        path = f"{run['status_url']}/actions"
        return (by or self.teacher).post(path, {"action": action, **more}, status)

    def draft(self, concept="Digoxin", **asked):
        run = self.ended(self.start_run(concept, **asked))
        assert run["status"] == "drafted", run["error"]
        return self.item(run["item"])

    def item(self, key):
        """Once it has been examined."""
        return until(lambda: (now := self.teacher.get(f"/v1/items/{key}"))["examined"] and now)

    def take_items(self, content, name="items.csv", status=202, **form):
        """Imports questions, and applies them unless told not to."""
        file = (name, content.encode() if isinstance(content, str) else content)
        options = {"files": {"file": file}, "data": {"apply": True} | form}
        report = self.teacher.call(
            "POST", f"/v1/courses/{self.course}/item-imports", status, **options
        )
        return self.once(report["status_url"], "queued", "failed") if report.get("id") else report

    def edges(self, kind):
        """The school's edges of one type, by the name of the node that each leads to."""
        rows = self.installation.cypher(
            f"""
            MATCH ()-[edge:{kind} {{institution: $school}}]->(end)
            RETURN toLower(end.name) AS name, properties(edge) AS edge
            """,
            school=str(self.id),
        )
        return {row["name"]: row["edge"] for row in rows}


DRUGS = ("Digoxin", "Furosemide", "Atorvastatin", "Amlodipine", "Warfarin", "Metoprolol")
