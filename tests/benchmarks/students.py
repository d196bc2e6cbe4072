"""mastery and exams under load, with each service in a process of its own."""

import asyncio
import random
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median, quantiles

import aiohttp
import uvloop
from aiokafka import AIOKafkaProducer

from journey_contracts.attempts import AttemptsRecorded
from journey_runtime.kafka.client import Kafka
from journey_runtime.registry import service_names
from journey_runtime.settings import KafkaSettings, load_settings
from journey_runtime.terminal import note
from tests.benchmarks.large_class import SYSTEMS, LargeClass
from tests.harness.installation import Installation, own_corner
from tests.harness.stores import temporary_stores
from tests.harness.topics import binary
from tests.harness.waiting import until
from tests.harness.whole_files import LONG_SESSIONS, PATIENCE
from tests.system.checks import wait_until_quiet

RATE, SECONDS, PROBED = 200, 60, 20
CLASS, ANSWERS, THINKING = 200, 10, 4
BACKLOG, BATCH = 1_000_000, 500


@contextmanager
def _school(stores):
    settings = LONG_SESSIONS | {"JOURNEY_SETTLING_SECONDS": "5"}
    with (
        own_corner(stores) as corner,
        tempfile.TemporaryDirectory() as folder,
        Installation(corner, Path(folder), **settings) as installation,
    ):
        installation.start(*service_names())
        school = LargeClass(installation)
        assert school.integration
        wait_until_quiet(installation)
        yield school


def rows(stores):
    note("Exams and attempts")
    with _school(stores) as school:
        row, exam = _assembling(school)
        yield row
        yield from _arriving(school)
        yield from _sitting(school, exam)


def _row(title, ours, target, unit="ms"):
    note(f"  {title}: {ours:,.0f} {unit}")
    return f"{title}, in {unit}", f"{ours:,.0f}", "", "", f"under {target:,} {unit}", ours < target


def _figure(title, ours):
    note(f"  {title}: {ours:,.0f}")
    return title, f"{ours:,.0f}", "", "", "", None


def _since(began):
    return (time.perf_counter() - began) * 1000


def _assembling(school):
    blueprint = {
        "length": 100,
        "minutes": 120,
        "bloom": {1: {"max": 10}, 2: {"min": 20}, 3: {"min": 30}, 4: {"min": 15, "max": 25}},
        "miller": {1: {"max": 30}, 2: {"min": 40}},
        "systems": {code: {"min": 10, "max": 16} for code in SYSTEMS},
    }
    spent = []
    for _ in range(5):
        began = time.perf_counter()
        exam = school.teacher.post(
            f"/v1/courses/{school.course}/exams", {"title": "Final", "blueprint": blueprint}
        )
        spent.append(_since(began))
    return _row("Assembling 100 of 5,000 items, median", median(spent), 2000), exam["id"]


def _session(school):
    return aiohttp.ClientSession(
        school.installation.url, connector=aiohttp.TCPConnector(limit=0), raise_for_status=True
    )


def _bearer(client):
    return {"Authorization": f"Bearer {client.token}"}


def _producer(school):
    return AIOKafkaProducer(
        **Kafka(load_settings(KafkaSettings, school.installation.settings)).options()
    )


def _attempt(number, student, item, at):
    said = {"student": student, "item": str(item.item), "option": "ABCDE"[number % 5]}
    return said | {"id": f"a{number}", "time": at.isoformat()}


async def _send(producer, school, attempts):
    value, headers = binary(AttemptsRecorded.event_type, {"attempts": attempts})
    await producer.send(school.integration.topics["attempts"], value, headers=headers)


def _in_graph(school):
    return school.installation.cypher("MATCH (it:AttemptRecord) RETURN count(it) AS count")[0][
        "count"
    ]


def _arriving(school):
    """One event for each attempt. Every twentieth is asked for through the gateway."""
    chance, evidence, before = random.Random(0), Counter(), _in_graph(school)

    async def probe(session, student, concept, wanted):
        began, path = time.perf_counter(), f"/v1/students/{student}/mastery?concept={concept}"
        while True:
            await asyncio.sleep(0.025)
            async with session.get(path, headers=_bearer(school.admin)) as reply:
                if any(each["evidence"] >= wanted for each in (await reply.json())["items"]):
                    return _since(began)

    async def arrive():
        async with _producer(school) as producer, _session(school) as session:
            began, probes = time.perf_counter(), []
            for number in range(RATE * SECONDS):
                await asyncio.sleep(began + number / RATE - time.perf_counter())
                student, item = chance.choice(school.students), chance.choice(school.items)
                evidence[pair := (student, item.concept)] += 1
                await _send(producer, school, [_attempt(number, student, item, datetime.now(UTC))])
                if number % PROBED == 0:
                    probes.append(asyncio.create_task(probe(session, *pair, evidence[pair])))
            return await asyncio.gather(*probes)

    spent, ended = uvloop.run(arrive()), time.perf_counter()
    yield _row(
        f"At {RATE} attempts a second, mastery is readable, p99", quantiles(spent, n=100)[-1], 500
    )
    yield _figure("  the median, in ms", median(spent))
    until(lambda: _in_graph(school) == before + RATE * SECONDS, PATIENCE)
    yield _row("  the graph has the last of them", _since(ended) / 1000, 20, "s")


def _sitting(school, exam):
    """All start in the same instant, and then answer every four seconds on average."""
    with ThreadPoolExecutor(4) as threads:
        students = list(
            threads.map(
                lambda n: school.add_person(f"s{n}", "student", school.course), range(CLASS)
            )
        )
    now = datetime.now(UTC)
    window = {"opens_at": now.isoformat(), "closes_at": (now + timedelta(hours=3)).isoformat()}
    school.teacher.put(f"/v1/exams/{exam}/publication", window | {"minutes": 120})
    wait_until_quiet(school.installation)
    starts, saves, chance = [], [], random.Random(0)

    async def sit(session, student):
        began = time.perf_counter()
        async with session.post(f"/v1/exams/{exam}/sittings", headers=_bearer(student)) as reply:
            path = f"/v1/sittings/{(await reply.json())['id']}/answers"
        starts.append(_since(began))
        for number in range(1, ANSWERS + 1):
            await asyncio.sleep(chance.uniform(0, 2 * THINKING))
            began = time.perf_counter()
            async with session.put(
                f"{path}/{number}", json={"option": "B"}, headers=_bearer(student)
            ):
                saves.append(_since(began))

    async def all_at_once():
        async with _session(school) as session:
            await asyncio.gather(*(sit(session, each) for each in students))

    uvloop.run(all_at_once())
    yield _row(f"Saving an answer in a class of {CLASS}, p95", quantiles(saves, n=20)[-1], 200)
    yield _figure("  until the last has the questions, in ms", max(starts))


def backlog_rows():
    """Each on stores of its own, as the graph that follows is large."""
    yield from backlog(shuffled=False)
    yield from backlog(shuffled=True)


def backlog(shuffled):
    """It waits in Kafka when mastery starts."""
    order = "shuffled" if shuffled else "in time order"
    note(f"A backlog of attempts, {order}")
    with temporary_stores() as (_, stores), _school(stores) as school:
        system = school.installation
        system.stop("mastery")
        uvloop.run(_fill(school, shuffled))
        began = time.perf_counter()
        system.start("mastery")
        _watch(lambda: BATCH * system.count("accounts.event_results"), BACKLOG, "attempts")
        _watch(lambda: system.count("mastery.learners WHERE urgency > 0"), 0, "replays to come")
        spent = _since(began) / 1000
        assert system.sql("SELECT sum(evidence) FROM mastery.estimates")[0]["sum"] == BACKLOG
        yield _row(f"{BACKLOG:,} attempts, {order}, reach mastery", spent, 600, "s")
        if not shuffled:
            return
        _watch(lambda: _in_graph(school), BACKLOG, "in the graph")
        yield _figure("  and the graph, in s", _since(began) / 1000)
        school.admin = school.sign_in("admin")
        began = time.perf_counter()
        school.admin.post("/v1/mastery-model/fits", None)

        def at_work():
            fit = school.admin.get("/v1/mastery-model")
            return fit["is_fitting"] + fit["replays_waiting"]

        _watch(at_work, 0, "fits and replays to come")
        assert school.admin.get("/v1/mastery-model")["attempts"] == BACKLOG
        yield _figure("  a night's fit on them, and every replay, in s", _since(began) / 1000)


async def _fill(school, shuffled):
    chance, start = random.Random(0), datetime(2025, 8, 1, tzinfo=UTC)
    numbers = chance.sample(range(BACKLOG), BACKLOG) if shuffled else range(BACKLOG)
    async with _producer(school) as producer:
        for first in range(0, BACKLOG, BATCH):
            attempts = [
                _attempt(
                    n,
                    chance.choice(school.students),
                    chance.choice(school.items),
                    start + timedelta(seconds=20 * n),
                )
                for n in numbers[first : first + BATCH]
            ]
            await _send(producer, school, attempts)


def _watch(count, wanted, what):
    noted = time.monotonic()

    def has_come():
        nonlocal noted
        now = count()
        if time.monotonic() - noted > 30:
            noted = time.monotonic()
            note(f"  {now:,} {what}")
        return now == wanted

    until(has_come, 3600)
