"""A sample class with a bank of approved items, set up through the public API."""

import csv
import io
from datetime import UTC, datetime, timedelta
from itertools import count
from uuid import uuid4

from journey_contracts.attempts import AttemptsRecorded
from tests.harness.peers import with_peers
from tests.harness.questions import png
from tests.harness.school import School
from tests.harness.topics import envelope
from tests.harness.waiting import until
from tests.system.checks import wait_until_quiet

START = datetime(2026, 3, 2, 9, tzinfo=UTC)
# Attempts of one moment count in the order of their ids, which must not be left to chance.
_ATTEMPTS = count()
# The first option is the key. Each is moved to another place in the bank.
_SAMPLES = """\
Which drug inhibits the sodium pump of heart muscle?|Digoxin|Aspirin|Heparin|Insulin
Which drug comes from the foxglove plant?|Digoxin|Morphine|Quinine|Atropine
Which drug can turn a patient's vision yellow?|Digoxin|Codeine|Lithium|Naproxen
Which drug acts on the thick ascending limb?|Furosemide|Amiloride|Mannitol|Tolvaptan
Which diuretic can harm hearing at high doses?|Furosemide|Eplerenone|Triamterene|Metolazone
Which drug is first given for acute lung edema?|Furosemide|Cetirizine|Famotidine|Ibuprofen
Which anticoagulant is monitored by the INR?|Warfarin|Apixaban|Dabigatran|Enoxaparin
Which drug was first sold as a rat poison?|Warfarin|Paracetamol|Ranitidine|Diazepam
"""
SAMPLES = [line.split("|") for line in _SAMPLES.splitlines()]
KEYS = ["ABCD"[number % 4] for number in range(len(SAMPLES))]


def classroom_services():
    """mastery and exams, their peers, and those that make a classroom's items and its graph."""
    return with_peers("mastery", "exams", "review", "graph-writer", "sync-retry", "notifications")


def table(header, rows):
    written = io.StringIO()
    csv.writer(written).writerows([header, *rows])
    return written.getvalue()


def wrong(letter):
    return "BCDA"["ABCD".index(letter)]


def attempt(student, number, right=True, minute=0, **more):
    """On the item with the outside id Q<number>."""
    return {
        "id": f"a{next(_ATTEMPTS):08}",
        "student": student,
        "item": f"Q{number}",
        "time": (START + timedelta(minutes=minute)).isoformat(),
        "option": KEYS[number] if right else wrong(KEYS[number]),
    } | more


class Classroom(School):
    """Its lecture teaches the drugs, so each item targets the one that is its key."""

    def __init__(self, installation, use="secure"):
        super().__init__(installation)
        self.document = self.upload()["id"]
        self.confirm("Digoxin", "Furosemide", "Warfarin")
        self.concepts = self.concept_ids()
        verified = "curriculum.teachings WHERE institution = $1 AND verified_by IS NOT NULL"
        until(lambda: installation.count(verified, self.id) >= 3)
        self.items = self.take_samples(range(len(SAMPLES)), use)
        self.approve(*self.items)

    def concept_ids(self):
        listed = self.teacher.get(f"/v1/courses/{self.course}/concepts")["items"]
        return {each["name"]: each["id"] for each in listed}

    def take_samples(self, numbers, use="secure"):
        rows = []
        for number in numbers:
            stem, key, *others = SAMPLES[number]
            others.insert(number % 4, key)
            rows.append([f"Q{number}", stem, *others, KEYS[number], f"It is {key}."])
        header = ["id", "stem", *"ABCD", "answer", "rationale"]
        return [each["item"] for each in self.take_items(table(header, rows), use=use)["items"]]

    def approve(self, *items):
        tasks = [self.item(each)["task"] for each in items]
        until(lambda: {*tasks} <= {each["id"] for each in self.tasks(kind="item")})
        made = self.teacher.post("/v1/review/decisions", {"tasks": tasks, "verdict": "approve"})
        for decision in made["decisions"]:
            self.once(decision["status_url"], "in_graph")
        self.rest()

    def illustrate(self, number):
        """Gives that item a second version, with an image."""
        item = self.items[number]
        file = {"file": ("a.png", png())}
        image = self.teacher.call("POST", f"/v1/courses/{self.course}/images", files=file)
        edit = {"version": 1, "images": [{"id": image["id"]}]}
        self.teacher.post(f"/v1/items/{item}/versions", edit)
        self.approve(item)

    def student(self, name=None, section=None):
        client = self.add_person(name or uuid4().hex, "student", self.course)
        if section:
            self.admin.put(f"/v1/courses/{self.course}/students/{client.id}", {"section": section})
        self.rest()
        return client

    def enrol(self, count, prefix="S"):
        """By a roster, with no passwords. Gives their ids by their SIS ids."""
        names = [f"{prefix}{number}" for number in range(count)]
        rows = [[f"Sample {it}", f"{it}@{self.domain}", "student", "CV-1", it] for it in names]
        self.take("roster", table(["Name", "Email", "Role", "Courses", "SIS ID"], rows))
        self.rest()
        listed = self.admin.get("/v1/people", role="student", limit=500)["items"]
        ids = {each["outside_ids"].get("sis"): each["id"] for each in listed}
        return {name: ids[name] for name in names}

    def send(self, *attempts, system="sis"):
        event = envelope(AttemptsRecorded.event_type, {"system": system, "attempts": attempts})
        headers = {"Content-Type": "application/cloudevents+json"}
        return self.integration.post("/v1/events", event, 202, headers=headers)["result_url"]

    def record(self, *attempts, **more):
        """Sends them, and waits until all has followed."""
        url = self.send(*attempts, **more)
        (result,) = until(lambda: self.integration.get(url)["items"])
        assert result["accepted"], result
        self.rest()

    def rest(self):
        wait_until_quiet(self.installation)

    def mastery(self, student, by=None):
        listed = (by or self.admin).get(f"/v1/students/{student}/mastery")["items"]
        return {each["name"]: each for each in listed}

    def set_exam(self, numbers=range(4), **window):
        selection = {"items": [self.items[each] for each in numbers]}
        exam = self.teacher.post(
            f"/v1/courses/{self.course}/exams", {"title": "Quiz", "selection": selection}
        )
        self.publish(exam["id"], **window)
        return f"/v1/exams/{exam['id']}"

    def publish(self, exam, opens=-1, closes=3600, status=200, **more):
        """Its times are in seconds from now."""
        now = datetime.now(UTC)
        window = {
            "opens_at": (now + timedelta(seconds=opens)).isoformat(),
            "closes_at": (now + timedelta(seconds=closes)).isoformat(),
            "minutes": 30,
        }
        return self.teacher.put(
            f"/v1/exams/{exam.rpartition('/')[2]}/publication", window | more, status
        )


def sit(student, exam, letters, finish=True):
    """A space leaves a question out."""
    path = f"/v1/sittings/{student.post(f'{exam}/sittings', None)['id']}"
    for number, letter in enumerate(letters, 1):
        if letter != " ":
            student.put(f"{path}/answers/{number}", {"option": letter})
    if finish:
        student.put(f"{path}/end")
    return path
