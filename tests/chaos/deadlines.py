"""An exam whose deadline passes during a fault, sat by browsers that hold what they can't save."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from threading import Event

import httpx2

from tests.harness.classroom import KEYS
from tests.harness.waiting import PATIENCE, until

# Stopping one of these stops saving, so its time must be given back.
NEEDED = "exams", "gateway", "web", "postgres"
_QUESTIONS = 4
_EXAM_SECONDS = 6
_BEFORE_DEADLINE = 4
_AFTER_DEADLINE = 1.5
_RETRY_SECONDS = 1


class Deadlines:
    def __init__(self, room, count=3):
        self._room = room
        self._students = [
            room.add_person(f"sitter{n}", "student", room.course) for n in range(count)
        ]
        room.rest()
        self._exams = []

    def across(self, fault):
        """The fault begins before the deadline and ends after it. Gives what was found wrong."""
        deadline, sittings = self._begin()
        has_begun = Event()

        def sit(student, sitting):
            """Every answer is chosen in time, and all but the first during the fault."""
            statuses = [_save(student, sitting, 1)]
            has_begun.wait()
            return statuses + [_save(student, sitting, n) for n in range(2, _QUESTIONS + 1)]

        with ThreadPoolExecutor(len(sittings)) as browsers:
            saving = browsers.map(sit, self._students, sittings)
            try:
                # These are the fault's beginning and end, and no wait for anything.
                time.sleep(max(0, deadline - _BEFORE_DEADLINE - time.monotonic()))
                with fault:
                    has_begun.set()
                    time.sleep(max(0, deadline + _AFTER_DEADLINE - time.monotonic()))
            finally:
                has_begun.set()
            refused = [status for statuses in saving for status in statuses if status != 200]
        return [f"{len(refused)} held answers were refused: {set(refused)}"] if refused else []

    def _begin(self):
        """Where the machine is too busy to start the sittings in time, the next exam is longer."""
        for seconds in (_EXAM_SECONDS * 2**tries for tries in range(4)):
            with suppress(AssertionError):
                exam = self._room.set_exam(range(_QUESTIONS), closes=seconds)
                started = [student.post(f"{exam}/sittings", None) for student in self._students]
                ends = datetime.fromisoformat(started[0]["deadline"])
                if (left := (ends - datetime.now(UTC)).total_seconds()) > _BEFORE_DEADLINE:
                    self._exams.append(exam.rpartition("/")[2])
                    return time.monotonic() + left, [sitting["id"] for sitting in started]
        raise AssertionError("no exam could be started in time")

    def faults(self):
        """Each sitting has ended by itself, and each of its answers has reached mastery."""
        wanted = sorted(KEYS[:_QUESTIONS] * len(self._students))
        with suppress(AssertionError):
            until(lambda: all(self._counted(exam) == wanted for exam in self._exams))
        for exam in self._exams:
            if (counted := self._counted(exam)) != wanted:
                yield f"lost: of the answers {wanted} to the exam {exam}, {counted} count"

    def _counted(self, exam):
        query = "SELECT option FROM mastery.attempts WHERE exam = $1 AND stands ORDER BY option"
        return [row["option"] for row in self._room.installation.sql(query, exam)]


def _save(student, sitting, number):
    """As the page does: again after any failure that is not a refusal."""
    path = f"/v1/sittings/{sitting}/answers/{number}"
    answer = {"option": KEYS[number - 1], "sequence": 1}
    give_up = time.monotonic() + PATIENCE
    while time.monotonic() < give_up:
        with suppress(httpx2.TransportError):
            reply = student.raw("PUT", path, json=answer, timeout=5)
            if not reply.is_server_error:
                return reply.status_code
        time.sleep(_RETRY_SECONDS)
    return "no answer"
