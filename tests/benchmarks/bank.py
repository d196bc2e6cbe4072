"""Importing the largest file of questions, and each bulk action on them all."""

import random
import tempfile
import time
from pathlib import Path

from journey_item_bank.bulk.schemas import MOST_APPLIED
from journey_item_bank.formats.entries import MOST_ITEMS
from journey_runtime.terminal import note
from tests.harness.installation import Installation, own_corner
from tests.harness.school import LECTURE, School

_ACTIONS = {
    "approve": {},
    "tag": {"tags": ["resit"]},
    "release": {},
    "retire": {"reason": "An old syllabus."},
    "restore": {},
}


def rows(stores, count=MOST_ITEMS):
    note(f"Bulk actions on {count:,} questions")
    with (
        own_corner(stores) as corner,
        tempfile.TemporaryDirectory() as folder,
        Installation(corner, Path(folder)) as installation,
    ):
        installation.start("all")
        yield from measured(School(installation), count)


def measured(school, count):
    path, file = f"/v1/courses/{school.course}/item-imports", {"file": ("a.csv", _table(count))}
    began = time.perf_counter()
    report = school.director.call("POST", path, files=file, data={"apply": True})
    yield _row(f"Importing {count:,} questions, in s", began)
    began = time.perf_counter()
    while school.director.get(report["status_url"])["status"] == "examining":
        time.sleep(2)
    while sum(row["tasks"] for row in school.director.get("/v1/review/counts")) < count:
        time.sleep(0.5)
    yield _row("  then until all are in the queue", began)
    for action, more in _ACTIONS.items():
        began = time.perf_counter()
        request = {"action": action, "items": school.director.get("/v1/item-selection"), **more}
        taken = school.director.post("/v1/item-actions", request)["taken"]
        yield _row(f"  choosing all, and the dry run of {action}", began)
        began = time.perf_counter()
        done = _apply(school.director, request, taken)
        yield _row(f"  {action}, of {done:,}", began)


def _apply(director, request, taken):
    reports = [
        director.post(
            "/v1/item-actions",
            request | {"items": taken[start : start + MOST_APPLIED], "apply": True},
        )
        for start in range(0, len(taken), MOST_APPLIED)
    ]
    for url in filter(None, (report["status_url"] for report in reports)):
        while any(decision["status"] == "pending" for decision in director.get(url)):
            time.sleep(0.4)
    return sum(len(report["taken"]) for report in reports)


def _table(count):
    chance, words = random.Random(1), sorted(set(filter(str.isalpha, LECTURE.lower().split())))
    lines = (
        f"Q-{number},Which {' '.join(chance.sample(words, 20))}?,"
        f"{','.join(chance.sample(words, 4))},A"
        for number in range(count)
    )
    return "\n".join(["id,stem,A,B,C,D,answer", *lines])


def _row(title, began):
    return title, f"{time.perf_counter() - began:,.1f}", "", "", "", None
