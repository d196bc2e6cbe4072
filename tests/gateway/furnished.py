"""A school that has one of everything, and a well-formed request for any route about it."""

import re

from tests.harness.classroom import sit
from tests.harness.course_map import ILOS, OBJECTIVES, CourseMap
from tests.harness.questions import QUESTIONS, png
from tests.harness.school import DRUGS, LECTURE, PASSWORD, School
from tests.harness.waiting import until
from tests.ingest.parsing.files import Pdf
from tests.system.checks import wait_until_quiet

_BY_FORMAT = {"email": "someone@sample.example", "password": PASSWORD}
_WINDOW = {"opens_at": "2020-01-01T00:00Z", "closes_at": "2190-01-01T00:00Z", "minutes": 9}
_GUEST_LECTURE = {"title": "Valves", "week": 99, "instructor_names": ["Sample guest"]}
_ALERT = """
    INSERT INTO mastery.alerts
        (institution, student, course, milestone, day, risk, basis, reasons, root_causes)
    VALUES ($1, $2, $3, 'Quiz', '2190-01-01', 0.5, '', '{}', '{}') RETURNING id::text
"""


class Furnished(School):
    def __init__(self, installation):
        super().__init__(installation)
        courses = self.take("courses", "Code,Title,Block,Term\nCV-1,Heart,Heart,Spring")
        ended = self.admin.get(f"/v1/courses/{self.course}")["offering"]
        summer = self.admin.post("/v1/terms", {"name": "Summer"})["id"]
        self.admin.post(f"/v1/courses/{self.course}/offerings", {"term": summer})
        course = CourseMap(self).imported()
        document = self.processed(self.send_file(data={"kind": "textbook"})["id"])["id"]
        handout = self.upload(Pdf().lines("Welcome.").data(), "welcome.pdf")["id"]
        task, other_task, *_ = self.confirm(*DRUGS)
        item = self.draft()
        self.session = self.admin.post("/v1/tokens", self.details("admin"))
        self.student = self.add_person("student", "student", self.course)
        self.advisor = self.add_person("advisor", "advisor")
        confirmed, other = (self.admin.get(f"/v1/review/tasks/{it}") for it in (task, other_task))
        until(lambda: self.admin.raw("GET", f"/v1/chains/item/{item['id']}").is_success)
        path = f"/v1/courses/{self.course}"
        batch = self.teacher.post(f"{path}/batches", {"concepts": ["Warfarin"], "count": 2})["id"]
        template = self.teacher.post(
            f"{path}/generation-templates", {"name": "A", "parameters": {}}
        )
        image = self.teacher.call("POST", f"{path}/images", files={"file": ("a.png", png())})
        imported = self.take_items(QUESTIONS)
        assessments = f"{path}/objectives/{course.slo('digoxin')['id']}/assessments"
        self.admin.post("/v1/announcements", {"title": "Digoxin", "body": "Read up on it."})
        self.ids = {
            **self._sat(imported["items"][-1]["item"], image["id"]),
            **dict.fromkeys(["batch", "thread"], batch),
            "template": template["id"],
            "image": image["id"],
            "import_id": imported["id"],
            "imports": {"curriculum": courses["id"], "items": imported["id"], **self._imported()},
            "shell": "mechanism",
            "report": self.once(self.admin.post("/v1/reports", {})["status_url"], "issued")["id"],
            "scan": self.admin.post("/v1/scans", None)["id"],
            "assessment": self.teacher.post(assessments, {"method": "osce", "title": "A"})["id"],
            "notification": until(lambda: self.admin.get("/v1/notifications")["items"])[0]["id"],
            "mcp_key": self.admin.post("/v1/me/mcp-keys", {"name": "A"})["id"],
            "institution": str(self.id),
            "course": self.course,
            "person": self.teacher.id,
            "assignee": None,
            "student": self.student.id,
            "advisor": self.advisor.id,
            "integration": self.integration.id,
            "unit": self.admin.get("/v1/units")[0]["id"],
            "term": self.admin.get("/v1/terms")[0]["id"],
            "offering": ended,
            "section": self.admin.get(f"{course.path}/sections")[0]["id"],
            "ilo": course.ilo("ILO-1")["id"],
            "session": course.listed("sessions")[0]["id"],
            "guest": self.admin.post(f"{path}/sessions", _GUEST_LECTURE)["instructors"][0],
            "objective": course.slo("digoxin")["id"],
            "document": document,
            "paged_document": handout,
            "chunk": item["sources"][0]["chunk"],
            "concept": item["concept"],
            **dict.fromkeys(["prerequisite", "into", "end"], other["subject"]),
            "group": course.listed("concept-groups")[0]["id"],
            "run": self.admin.get("/v1/runs")["items"][0]["id"],
            **dict.fromkeys(["item", "subject"], item["id"]),
            "replay": self.admin.post("/v1/replays", {"all": True})["id"],
            "task": task,
            "decision": confirmed["decisions"][0]["id"],
        }
        wait_until_quiet(installation)

    def _imported(self):
        roster = self.take("roster", f"Name,Email,Role\nSample new,new@{self.domain},advisor")
        path = f"/v1/courses/{self.course}/result-imports"
        files = {"file": ("a.csv", f"Student,Item,Score\n{self.student.id},Q-1,1")}
        form = {"exam": "Paper quiz", "date": "2026-01-05", "numbered": "link"}
        # Its term has ended.
        confirmation = self.teacher.call("POST", path, files=files, data=form)["confirmation"]
        form |= {"apply": True, "confirm": confirmation}
        results = self.teacher.call("POST", path, files=files, data=form)
        return {"people": roster["id"], "results": results["id"]}

    def _sat(self, item, image):
        self.teacher.post(f"/v1/items/{item}/versions", {"version": 1, "images": [{"id": image}]})
        self.settle(self.item(item)["task"], "approve")
        wait_until_quiet(self.installation)
        body = {"title": "Quiz", "selection": {"items": [item]}}
        exam = self.teacher.post(f"/v1/courses/{self.course}/exams", body)["id"]
        self.teacher.put(f"/v1/exams/{exam}/publication", _WINDOW)
        sitting = sit(self.student, f"/v1/exams/{exam}", "A").rpartition("/")[2]
        (alert,) = self.installation.sql(_ALERT, self.id, self.student.id, self.course)
        meeting = {"course": self.course, "kind": "meeting"}
        logged = self.admin.post(f"/v1/students/{self.student.id}/interventions", meeting)
        return {
            "exam": exam,
            "sitting": sitting,
            "alert": alert["id"],
            "intervention": logged["id"],
        }


class Requests:
    """Made from the OpenAPI document, with the given ids wherever a name calls for one."""

    def __init__(self, document, ids):
        self._schemas, self._ids = document["components"]["schemas"], ids

    def of(self, path, operation):
        values = {
            (each["in"], each["name"]): self._value(each["name"], each["schema"])
            for each in operation.get("parameters", ())
            if each["required"]
        }
        if path.startswith("/v1/import-history/"):
            values["path", "import_id"] = self._ids["imports"][path.split("/")[3]]
        if "/slides" in path:
            values["path", "document"] = self._ids["paged_document"]
        options = {"params": {name: v for (at, name), v in values.items() if at == "query"}}
        for media, content in operation.get("requestBody", {}).get("content", {}).items():
            body = self._value("", content.get("schema", {}))
            if media == "multipart/form-data":
                table = OBJECTIVES if "objectives" in path else ILOS
                file = ("a.csv", table) if "imports" in path else ("heart.md", LECTURE)
                options |= {"files": {"file": file}, "data": body | {"file": []}}
            else:
                options["json"] = body
        return re.sub(r"{(\w+)}", lambda name: str(values["path", name[1]]), path), options

    def _value(self, name, schema):
        if "$ref" in schema:
            schema = self._schemas[schema["$ref"].rpartition("/")[2]]
        if "anyOf" in schema:
            return self._value(name, schema["anyOf"][0])
        if "enum" in schema:
            return schema["enum"][0]
        match schema.get("type"):
            case "object":
                properties = schema.get("properties", {})
                if "closes_at" in properties:
                    return _WINDOW
                wanted = schema.get("required") or {"name"} & properties.keys()
                return {field: self._value(field, properties[field]) for field in wanted}
            case "array" if name in ("messages", "dates"):
                return []
            case "array" if name == "options":
                return [{"text": "A", "correct": True}, {"text": "B", "correct": False}]
            case "array" if "prefixItems" in schema:
                return [self._value(name, each) for each in schema["prefixItems"]]
            case "array":
                return [self._value(name.removesuffix("s"), schema["items"])] * schema.get(
                    "minItems", 1
                )
            case "string" if schema.get("format") == "uuid" or name in self._ids:
                return self._ids[name]
            case "string" if schema.get("pattern") == "^[A-Za-z]$":
                return "A"
            case "string":
                return _BY_FORMAT.get(schema.get("format"), "Sample")
        return 1
