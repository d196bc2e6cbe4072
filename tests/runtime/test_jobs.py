import asyncio
from datetime import timedelta
from uuid import uuid4

from journey_runtime import Hopeless, Job, Unavailable
from journey_runtime.jobs import worker
from tests.harness.sample_service import NoteFiled, migrated, serving
from tests.harness.topics import Topics
from tests.harness.waiting import eventually

SCHOOL = uuid4()


class Write(Job):
    text: str

    def failure(self, service, cause):
        return NoteFiled(text=f"{self.text} failed: {cause}")


async def write(job: Write, run):
    async with run.finish() as work:
        await work.db.execute("INSERT INTO notes (text) VALUES ($1)", job.text)


async def queue(runtime, *texts, school=SCHOOL):
    await runtime.open()
    async with runtime.work(school) as work:
        for text in texts:
            work.queue(Write(text=text))


async def drained(sql):
    await eventually(
        lambda: sql("SELECT 1 WHERE NOT EXISTS (SELECT FROM notes.jobs WHERE failure IS NULL)")
    )
    return await sql("SELECT text FROM notes.notes")


async def test_schools_take_turns_however_much_one_has_queued(corner, tmp_path, sql):
    runtime = await migrated(corner | {"JOURNEY_JOB_SLOTS": "1"}, tmp_path, jobs=[write])
    await queue(runtime, *["flood"] * 20)
    await queue(runtime, "other", "other", school=uuid4())
    async with serving(runtime):
        order = await drained(sql)
    assert len(order) == 22
    assert order[:4].count("other") == 2


async def test_a_school_whose_jobs_are_all_stuck_holds_up_no_other(corner, tmp_path, sql):
    started, release = [], asyncio.Event()

    async def in_turn(job: Write, run):
        started.append(job.text)
        async with run.finish() as work:
            await work.lock("all of this school's notes")
            if job.text == "flood":
                await release.wait()
            await work.db.execute("INSERT INTO notes (text) VALUES ($1)", job.text)

    async with serving(await migrated(corner, tmp_path, jobs=[in_turn])) as runtime:
        await queue(runtime, *["flood"] * 8)
        await eventually(lambda: len(started) == 5)
        await queue(runtime, "other", "other", school=uuid4())
        await eventually(lambda: sql("SELECT 1 FROM notes.notes HAVING count(*) = 2"))
        assert started == ["flood"] * 5 + ["other"] * 2
        release.set()
        assert len(await drained(sql)) == 10


async def test_a_job_can_go_ahead_of_its_schools_others(corner, tmp_path, sql):
    runtime = await migrated(corner | {"JOURNEY_JOB_SLOTS": "1"}, tmp_path, jobs=[write])
    await queue(runtime, "a", "b")
    async with runtime.work(SCHOOL) as work:
        await work.queue_first(Write(text="first"))
    async with serving(runtime):
        assert await drained(sql) == ["first", "a", "b"]


async def test_a_delayed_job_runs_when_it_falls_due_and_waits_for_no_poll(
    corner, tmp_path, sql, monkeypatch
):
    monkeypatch.setattr(worker, "_POLL_SECONDS", 3600)
    runtime = await migrated(corner, tmp_path, jobs=[write])
    await runtime.open()
    async with runtime.work(SCHOOL) as work:
        work.queue(Write(text="later"), delay=timedelta(minutes=30))
    async with serving(runtime):
        async with runtime.work(SCHOOL) as work:
            work.queue(Write(text="soon"), delay=timedelta(seconds=1))
        assert await eventually(lambda: sql("SELECT text FROM notes.notes")) == ["soon"]


async def test_a_run_that_lost_its_lease_commits_nothing(corner, tmp_path, sql):
    runs = []

    async def overtaken(job: Write, run):
        runs.append(run)
        if len(runs) == 1:
            await sql("UPDATE notes.jobs SET due_at = now()")
            await eventually(lambda: runs[-1].finished)
        try:
            await write(job, run)
        finally:
            runs.append(run)

    async with serving(await migrated(corner, tmp_path, jobs=[overtaken])) as runtime:
        await queue(runtime, "a")
        await eventually(lambda: len(runs) == 4)
        assert await drained(sql) == ["a"]


async def test_a_long_job_keeps_its_lease(corner, tmp_path, sql, monkeypatch):
    for module in ("run", "worker"):
        monkeypatch.setattr(f"journey_runtime.jobs.{module}.LEASE_SECONDS", 1.5)
    starts = []

    async def long(job: Write, run):
        (first_end,) = await sql("SELECT due_at FROM notes.jobs")
        starts.append(first_end)
        await eventually(lambda: sql("SELECT 1 WHERE now() > $1::timestamptz + '2.5 s'", first_end))
        await write(job, run)

    async with serving(await migrated(corner, tmp_path, jobs=[long])) as runtime:
        await queue(runtime, "a")
        assert await drained(sql) == ["a"]
    assert len(starts) == 1


async def test_outages_never_use_up_a_jobs_tries(corner, tmp_path, sql):
    faults = [Unavailable("down", retry_after=0)] * 12 + [KeyError("slip")] * (worker.TRIES - 1)

    async def flaky(job: Write, run):
        if faults:
            raise faults.pop()
        await write(job, run)

    async with serving(await migrated(corner, tmp_path, jobs=[flaky])) as runtime:
        await queue(runtime, "a")
        assert await drained(sql) == ["a"]


async def test_a_job_that_cannot_succeed_tells_its_cause_once(corner, tmp_path, sql):
    async def fail(job: Write, run):
        raise Hopeless("corrupt") if job.text == "hopeless" else KeyError("slip")

    runtime = await migrated(corner, tmp_path, jobs=[fail])
    await queue(runtime, "hopeless", "buggy", "deadly")
    deaths = "UPDATE notes.jobs SET lost_leases = $1 WHERE payload->>'text' = 'deadly'"
    await sql(deaths, worker.MOST_LOST_LEASES)
    async with serving(runtime):
        assert await drained(sql) == []
        await eventually(lambda: sql("SELECT 1 WHERE NOT EXISTS (SELECT FROM notes.outbox)"))
    assert sorted(each["text"] for each in Topics(runtime.settings).data(NoteFiled.event_type)) == [
        "buggy failed: something failed on our side, and the operator's log says what",
        "deadly failed: the service stopped 10 times during this work",
        "hopeless failed: corrupt",
    ]


async def test_a_clean_stop_hands_a_job_back_at_once(corner, tmp_path, sql):
    began = asyncio.Event()

    async def endless(job: Write, run):
        began.set()
        await asyncio.Future()

    async with serving(await migrated(corner, tmp_path, jobs=[endless])) as runtime:
        await queue(runtime, "a")
        await began.wait()
    assert await sql("SELECT lease IS NULL AND due_at <= now() FROM notes.jobs") == [True]
