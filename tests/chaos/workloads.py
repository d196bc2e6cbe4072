"""What people and other systems keep doing meanwhile, and how each effect is found afterwards."""

from collections import Counter
from contextlib import suppress
from itertools import count

import asyncpg
import httpx2

from journey_contracts.attempts import AttemptsRecorded
from tests.chaos.ledger import Outcome, discrepancies, send
from tests.harness.classroom import attempt
from tests.harness.school import DRUGS, LECTURE, SUBMITTED, inline_upload
from tests.harness.topics import envelope


class Workload:
    """`effects` is a query for each effect's mark, in which $1 is the school."""

    seconds_between = 2.0
    effects = ""
    endings = ()

    def __init__(self, room):
        self.room, self.entries, self._numbers = room, [], count(1)
        self.name = type(self).__name__.lower()

    def step(self, tries):
        number = next(self._numbers)
        if entry := self.request(f"{self.name}-{number}", number, tries):
            self.entries.append(entry)

    def has_finished(self, entry):
        reply = self.room.admin.raw("GET", entry.reply["status_url"], timeout=5)
        return reply.is_success and reply.json()["status"] in self.endings

    def marks(self, query):
        return Counter(row["mark"] for row in self.room.installation.sql(query, self.room.id))

    def faults(self):
        yield from discrepancies(self.entries, self.marks(self.effects))
        for entry in self.entries:
            if entry.outcome is Outcome.ACKNOWLEDGED and not self.has_finished(entry):
                yield f"unfinished: {entry.mark}"


def _handout(mark, number):
    """One of the lecture's passages, which its mark makes new."""
    passage = LECTURE.split("\n\n")[2 + 2 * (number % len(DRUGS))]
    return f"# Sample handout {mark}\n\n{passage} This is handout {mark}.\n"


class Uploads(Workload):
    effects = """
        SELECT replace(filename, '.md', '') AS mark FROM ingest.documents
        JOIN embed.passages ON document = documents.id WHERE documents.institution = $1
    """
    endings = ("ready",)

    def request(self, mark, number, tries):
        path, file = f"/v1/courses/{self.room.course}/documents", _handout(mark, number)
        options = {"files": {"file": (f"{mark}.md", file)}, "data": {"separate": True}}
        return send(self.room.teacher, mark, tries, "POST", path, **options)


class _Events(Workload):
    def post(self, kind, data, mark, tries):
        event = envelope(kind, data, mark)
        return send(self.room.integration, mark, tries, "POST", "/v1/events", json=event)

    def result_of(self, entry):
        reply = self.room.integration.raw("GET", entry.reply["result_url"], timeout=5)
        return next(iter(reply.json()["items"]), None) if reply.is_success else None

    def faults(self):
        yield from super().faults()
        query = "SELECT event_id AS mark FROM accounts.event_results WHERE institution = $1"
        yield from (f"result {each}" for each in discrepancies(self.entries, self.marks(query)))


class Submissions(_Events):
    seconds_between = 4.0
    effects = Uploads.effects

    def request(self, mark, number, tries):
        upload = inline_upload(_handout(mark, number), id=mark, filename=f"{mark}.md")
        return self.post(SUBMITTED, upload, mark, tries)

    def has_finished(self, entry):
        if not ((result := self.result_of(entry)) and result["accepted"]):
            return False
        reply = self.room.admin.raw("GET", f"/v1/documents/{result['document']}", timeout=5)
        return reply.is_success and reply.json()["status"] == "ready"


class Attempts(_Events):
    seconds_between = 0.5
    effects = "SELECT outside_id AS mark FROM mastery.attempts WHERE institution = $1"

    def __init__(self, room):
        super().__init__(room)
        self.students = room.enrol(4)

    def request(self, mark, number, tries):
        # Many come late, and have their student replayed.
        one = attempt(f"S{number % 4}", number % 8, number % 3 > 0, number * 397 % 5000, id=mark)
        return self.post(
            AttemptsRecorded.event_type, {"system": "sis", "attempts": [one]}, mark, tries
        )

    def has_finished(self, entry):
        return bool((result := self.result_of(entry)) and result["accepted"])

    def faults(self):
        yield from super().faults()
        logged = sum(
            n for mark, n in self.marks(self.effects).items() if mark.startswith(self.name)
        )
        estimates = (it for key in self.students.values() for it in self.room.mastery(key).values())
        if (counted := sum(each["evidence"] for each in estimates)) != logged:
            yield f"miscounted: mastery rests on {counted} attempts, of {logged}"


class Decisions(Workload):
    effects = "SELECT reason AS mark FROM review.decisions WHERE institution = $1"
    endings = ("in_graph", "superseded")

    def __init__(self, room):
        super().__init__(room)
        self._tasks = [room.task(each)["id"] for each in ("Amlodipine", "Metoprolol")]

    def request(self, mark, number, tries):
        """It changes its mind again and again. After one that was lost, the next is refused."""
        path = f"/v1/review/tasks/{self._tasks[number % 2]}/decisions"
        body = {"verdict": "undo" if (number - 1) // 2 % 2 else "approve", "reason": mark}
        return send(self.room.teacher, mark, tries, "POST", path, json=body)

    def faults(self):
        """An audit entry is no state, so no republishing would bring it back."""
        yield from super().faults()
        query = """
            SELECT substring(detail FROM 'decisions-[0-9]+$') AS mark FROM accounts.audit_log
            WHERE institution = $1
        """
        yield from (f"audit {fault}" for fault in discrepancies(self.entries, self.marks(query)))


class Runs(Workload):
    seconds_between = 4.0
    effects = """
        SELECT specification->>'instructions' AS mark FROM generation.runs
        LEFT JOIN item_bank.items ON items.run = runs.id WHERE runs.institution = $1
    """
    endings = ("drafted", "declined")

    def request(self, mark, number, tries):
        concept = ("Digoxin", "Furosemide", "Warfarin")[number % 3]
        body = {"course": self.room.course, "concept": concept, "instructions": mark}
        return send(self.room.teacher, mark, tries, "POST", "/v1/runs", json=body)

    def faults(self):
        yield from super().faults()
        query = """
            SELECT id::text AS mark FROM generation.runs WHERE institution = $1
            AND status = 'drafted' AND item NOT IN (SELECT id FROM item_bank.items)
        """
        yield from (f"lost: the item of run {each}" for each in self.marks(query))


class Answers(Workload):
    """One student changes each answer again and again. The last acknowledged one must stand."""

    seconds_between = 0.5

    def __init__(self, room):
        super().__init__(room)
        self._student = room.student()
        exam = room.set_exam(range(8), closes=86_400, minutes=1440)
        self._sitting = self._student.post(f"{exam}/sittings", None)["id"]

    def request(self, mark, number, tries):
        path = f"/v1/sittings/{self._sitting}/answers/{number % 8 + 1}"
        body = {"option": "ABC"[number % 3], "sequence": number}
        return send(self._student, str(number), tries, "PUT", path, json=body)

    def has_finished(self, entry):
        return True

    def faults(self):
        query = "SELECT number, sequence, option FROM exams.answers WHERE sitting = $1"
        kept = {it["number"]: it for it in self.room.installation.sql(query, self._sitting)}
        for entry in self.entries:
            sent = int(entry.mark)
            stands = kept.get(sent % 8 + 1, {"sequence": 0})
            if entry.outcome is Outcome.ACKNOWLEDGED and stands["sequence"] < sent:
                yield f"lost: answer {sent}"
            elif stands["sequence"] == sent and (
                entry.outcome is Outcome.REFUSED or stands["option"] != "ABC"[sent % 3]
            ):
                yield f"wrong: answer {sent} stands as {stands['option']}, and was {entry.outcome}"


class HandIns(Workload):
    """One student sits one short exam after another. Each hand-in must reach mastery."""

    effects = "SELECT exam::text AS mark FROM mastery.attempts WHERE institution = $1 AND stands"

    def __init__(self, room):
        super().__init__(room)
        self._student = room.student()
        self._exam = None
        self._sitting = None

    def request(self, mark, number, tries):
        try:
            self._exam = self._exam or self.room.set_exam([0], closes=86_400, minutes=1440)
            self._sitting = (
                self._sitting or self._student.post(f"{self._exam}/sittings", None)["id"]
            )
            self._student.put(f"/v1/sittings/{self._sitting}/answers/1", {"option": "A"})
        except (AssertionError, httpx2.TransportError) as error:
            if "not-found" in str(error):
                # A restore has taken it away.
                self._exam = self._sitting = None
            return None
        mark, path = self._exam.rpartition("/")[2], f"/v1/sittings/{self._sitting}/end"
        self._exam = self._sitting = None
        return send(self._student, mark, tries, "PUT", path)

    def has_finished(self, entry):
        with suppress(OSError, asyncpg.PostgresError, asyncpg.InterfaceError):
            return self.room.installation.count("mastery.attempts WHERE exam = $1", entry.mark) > 0
        return False


KINDS = Uploads, Submissions, Attempts, Decisions, Runs, HandIns, Answers
