"""A sample class. Its answers are simulated, and every figure about it is worked out from them."""

import math
import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import NamedTuple
from uuid import uuid4

from journey_cli.api import Api, ApiRefused, Json, poll
from journey_cli.demo.bank import Bank
from journey_cli.demo.school import SampleSchool
from journey_contracts.attempts import AttemptsRecorded
from journey_contracts.items import LETTERS

# As many as an item analysis takes.
_CLASS_SIZE = 20
_ADVISEES = 8
_WEEKS = 6
_ANSWERS_A_WEEK = 10
_QUIZ_LENGTH = 5
_PATIENCE_SECONDS = 60
_AS_CLOUD_EVENT = {"Content-Type": "application/cloudevents+json"}


class _Student(NamedTuple):
    id: str
    details: Json
    ability: float

    def choice(self, item: Json, weeks_ago: int) -> str:
        """Students get better by the week, and each is better on some keys than on others."""
        (key,) = [at for at, option in enumerate(item["options"]) if option["correct"]]
        name = self.details["name"]
        knack = random.Random(f"{name} {item['options'][key]['text']}").gauss(0, 1)
        chance = 1 / (1 + math.exp(0.25 * weeks_ago - self.ability - knack))
        dice = random.Random(f"{name} {item['stem']} {weeks_ago}")
        return LETTERS[key if dice.random() < chance else dice.randrange(len(item["options"]))]


def hold_classes(school: SampleSchool, bank: Bank) -> None:
    with school.sign_in("admin") as admin, school.sign_in("teacher") as teacher:
        students = _enrol(school, admin)
        _practise(admin, students, bank.practice)
        past = _set_exam(teacher, school.course, "Sample quiz 1", bank.secure[:_QUIZ_LENGTH])
        window = _publish(teacher, past, timedelta(hours=-1), timedelta(hours=1))
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(partial(_sit, school.url, past, bank.secure), students))
        closed = window | {"closes_at": datetime.now(UTC).isoformat()}
        teacher.put(f"{past}/publication", closed)
        release = {"scores": True, "answers": True, "analysis": True}
        _until_accepted(lambda: teacher.put(f"{past}/release", release))
        for title, at, opens in ("Sample quiz 2", 1, 0), ("Sample block exam", 2, 21):
            items = bank.secure[at * _QUIZ_LENGTH :][:_QUIZ_LENGTH]
            exam = _set_exam(teacher, school.course, title, items)
            _publish(teacher, exam, timedelta(days=opens), timedelta(days=opens + 7))
        poll(
            lambda: admin.get("/v1/item-analyses"),
            lambda now: any(_is_analysed(admin, item["id"]) for item in now["items"]),
        )
        admin.post("/v1/early-warning/forecasts", {})
        poll(lambda: admin.get("/v1/early-warning"), lambda now: not now["is_forecasting"])
    with school.sign_in("advisor") as advisor:
        made_at = datetime.now(UTC) - timedelta(weeks=2)
        note = {"kind": "study_plan", "note": "A sample entry.", "made_at": made_at.isoformat()}
        path = f"/v1/students/{students[1].id}/interventions"
        advisor.post(path, note | {"course": school.course})


def _enrol(school: SampleSchool, admin: Api) -> list[_Student]:
    """The first is the one who signs in, and the next two struggle."""
    abilities = [0.0, -1.6, -1.2, *(0.4 + 0.15 * at for at in range(_CLASS_SIZE - 3))]
    students = [_Student(school.ids["student"], school.people["student"], abilities[0])]
    for number, ability in enumerate(abilities[1:], 2):
        details = school.newcomer(f"student {number:02}")
        student = admin.post("/v1/people", details | {"role": "student"})["id"]
        admin.put(f"/v1/courses/{school.course}/students/{student}")
        if number <= _ADVISEES:
            admin.put(f"/v1/people/{student}/advisors/{school.ids['advisor']}")
        students.append(_Student(student, details, ability))
    return students


def _practise(admin: Api, students: Sequence[_Student], items: Sequence[Json]) -> None:
    integration = admin.post("/v1/integrations", {"name": "Sample system (simulated answers)"})
    now = datetime.now(UTC)
    dice = random.Random(0)
    with Api(admin.url, integration["key"]) as system:
        for weeks_ago in range(_WEEKS, 0, -1):
            attempts = [
                {
                    "id": uuid4().hex,
                    "student": student.id,
                    "item": item["id"],
                    "time": (now - timedelta(weeks=weeks_ago, minutes=minute)).isoformat(),
                    "option": student.choice(item, weeks_ago),
                }
                for student in students
                for minute, item in enumerate(dice.sample(items, min(_ANSWERS_A_WEEK, len(items))))
            ]
            envelope = {"specversion": "1.0", "id": uuid4().hex, "source": "urn:journey:demo"}
            content = {"type": AttemptsRecorded.event_type, "data": {"attempts": attempts}}
            system.send("POST", "/v1/events", json=envelope | content, headers=_AS_CLOUD_EVENT)


def _set_exam(teacher: Api, course: str, title: str, items: Sequence[Json]) -> str:
    exam = {"title": title, "selection": {"items": [item["id"] for item in items]}}
    made = _until_accepted(lambda: teacher.post(f"/v1/courses/{course}/exams", exam))
    return f"/v1/exams/{made['id']}"


def _publish(teacher: Api, exam: str, opens: timedelta, closes: timedelta) -> Json:
    now = datetime.now(UTC)
    times = {"opens_at": (now + opens).isoformat(), "closes_at": (now + closes).isoformat()}
    window = times | {"minutes": 15, "pass_mark": 0.6}
    teacher.put(f"{exam}/publication", window)
    return window


def _sit(url: str, exam: str, items: Sequence[Json], student: _Student) -> None:
    with Api(url) as api:
        api.sign_in(student.details["email"], student.details["password"])
        sitting = _until_accepted(lambda: api.send("POST", f"{exam}/sittings"))
        path = f"/v1/sittings/{sitting['id']}"
        for question in sitting["questions"]:
            item = next(item for item in items if _is_shown_as(item["stem"], question))
            answer = {"option": student.choice(item, 0)}
            api.put(f"{path}/answers/{question['number']}", answer)
        api.put(f"{path}/end")


def _is_shown_as(stem: str, question: Json) -> bool:
    return stem.startswith(question["vignette"]) and stem.endswith(question["lead_in"])


def _is_analysed(admin: Api, exam: str) -> bool:
    return bool(admin.get(f"/v1/item-analyses/{exam}")["students"] == _CLASS_SIZE)


def _until_accepted(send: Callable[[], Json]) -> Json:
    """exams hears of a new student or item a moment after it is made."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return send()
        except ApiRefused:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)
