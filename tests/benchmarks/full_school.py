"""Every service's share of a school at full size, in one installation."""

import random
from datetime import UTC, datetime, timedelta

from journey_contracts.attempts import AttemptsRecorded
from journey_runtime.terminal import note
from tests.benchmarks.graphed_school import ITEMS, GraphedSchool
from tests.benchmarks.large_class import LargeClass
from tests.benchmarks.synthetic_school import DOCUMENTS, PASSAGES
from tests.benchmarks.whole_school import PATIENCE, UPLOADED, WholeSchool
from tests.harness.classroom import table
from tests.harness.school import DRUGS
from tests.harness.topics import envelope
from tests.harness.waiting import until

DRAFTS, RUNS = 50, 100
# The students whose pages are opened have a year's answers. The others have a few.
BUSY_STUDENTS, A_YEARS_ANSWERS, A_FEW_ANSWERS = 10, 1700, 30


class FullSchool(LargeClass, WholeSchool, GraphedSchool):
    def __init__(self, installation):
        super().__init__(installation)
        self.copy_rows("ingest.documents", DOCUMENTS // UPLOADED - 1)
        self.upload()
        self.confirm(*DRUGS)
        self.copy_rows("extract.verdicts", PASSAGES // 2 // len(DRUGS))
        self.ended(self.start_run("Digoxin"))
        self.copy_rows("generation.runs", RUNS)
        self._fill_bank()
        self._fill_class()
        self.settle_graph()
        self.once(self.admin.post("/v1/reports", {"course": self.course})["status_url"], "issued")
        scan = self.admin.post("/v1/scans", None)["status_url"]
        until(lambda: self.admin.get(scan)["status"] == "done", PATIENCE)
        installation.sql("ANALYZE")

    def _copy_graph(self):
        """It has the real thing."""

    def task(self, title, status="open", **query):
        return super().task(title, status, q=title, **query)

    def _fill_bank(self):
        rows = [
            [n, f"Which drug is first given for {name}?", *random.Random(n).sample(DRUGS, 4), "A"]
            for n, name in enumerate(self._names[:DRAFTS])
        ]
        self.take_items(table(["id", "stem", *"ABCD", "answer"], rows))
        self.copy_rows("item_bank.items item_bank.versions", ITEMS // DRAFTS - 1)

    def _fill_class(self):
        note("  Sending the class's answers")
        student = self.add_person("student", "student", self.course)
        advisor = self.add_person("advisor", "advisor")
        everyone, chance, now = [student.id, *self.students], random.Random(0), datetime.now(UTC)
        for each in everyone[:BUSY_STUDENTS]:
            self.admin.put(f"/v1/people/{each}/advisors/{advisor.id}")
        until(lambda: not self.installation.topics.lag(), PATIENCE)
        attempts = [
            {
                "id": f"{each}/{n}",
                "student": each,
                "item": str(chance.choice(self.items).item),
                "time": (now - timedelta(hours=5 * n)).isoformat(),
                "score": float(chance.random() < (0.4 if at % 3 == 0 else 0.7)),
            }
            for at, each in enumerate(everyone)
            for n in range(A_YEARS_ANSWERS if at < BUSY_STUDENTS else A_FEW_ANSWERS, 0, -1)
        ]
        for start in range(0, len(attempts), 1000):
            event = envelope(AttemptsRecorded.event_type, {"attempts": attempts[start:][:1000]})
            headers = {"Content-Type": "application/cloudevents+json"}
            self.integration.post("/v1/events", event, 202, headers=headers)
        until(lambda: self.installation.count("mastery.attempts") == len(attempts), PATIENCE)

        exam = {"title": "Final", "blueprint": {"length": 100, "unseen": False}}
        path = f"/v1/exams/{self.teacher.post(f'/v1/courses/{self.course}/exams', exam)['id']}"
        window = {"opens_at": now.isoformat(), "closes_at": (now + timedelta(1)).isoformat()}
        self.teacher.put(f"{path}/publication", window | {"minutes": 300})
        student.post(f"{path}/sittings", None)
        dates = [{"title": "Board", "day": str(now.date() + timedelta(weeks=3))}]
        self.teacher.put(f"/v1/courses/{self.course}/exam-dates", {"dates": dates})
        self.admin.post("/v1/early-warning/forecasts", None)
        until(lambda: not self.admin.get("/v1/early-warning")["is_forecasting"], PATIENCE)
        busy = "SELECT FROM mastery.outbox LIMIT 1"
        until(lambda: not (self.installation.sql(busy) or self.installation.topics.lag()), PATIENCE)
