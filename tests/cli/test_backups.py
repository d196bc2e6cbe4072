"""What a backup catches while things move, and what a restore does not bring back."""

from itertools import count
from uuid import uuid4
from zipfile import ZipFile

import pytest

from journey_cli.backups import create, events
from journey_cli.backups.manifest import EVENTS, read_manifest, table_entry
from journey_cli.backups.restore import load_backup
from journey_cli.operator.services import chosen_services
from journey_contracts.external import DocumentSubmitted, external_topic
from journey_runtime import Hopeless
from journey_runtime.kafka.client import DEAD_LETTERS
from journey_runtime.kafka.dead_letters import read_dead_letters, retry
from tests.harness.installation import Installation, own_corner
from tests.harness.sample_service import NoteTaken, migrated, serving
from tests.harness.school import SUBMITTED, Client, School, inline_upload
from tests.harness.topics import binary, envelope, stamped
from tests.harness.waiting import eventually, run, until
from tests.system.checks import WITH_DATABASE, wait_until_quiet


async def backup_with(monkeypatch, runtime, corner, file, moment, happening):
    """Something happens just after the backup's nth look at Kafka. Gives what the backup holds."""
    looks, extent_of = count(1), events.extent_of

    async def look(*arguments):
        found = await extent_of(*arguments)
        if next(looks) == moment:
            await happening()
        return found

    with monkeypatch.context() as patch, ZipFile(file, "w") as archive:
        for module in (events, create):
            patch.setattr(module, "extent_of", look)
        await create.take_backup([runtime.service], corner, archive, print)
    with ZipFile(file) as archive:
        records = [
            events.KeptEvent.model_validate_json(line).record
            for line in archive.read(EVENTS).splitlines()
        ]
        rows = archive.read(table_entry("notes", "notes"))
    letters = {key: value for topic, key, value, _ in records if topic == DEAD_LETTERS}
    unread = [value for topic, _, value, _ in records if topic != DEAD_LETTERS]
    return b" ".join([rows, *unread, *filter(None, letters.values())])


@pytest.fixture
def corner(stores):
    with own_corner(stores) as settings:
        yield settings


async def test_a_dead_letter_that_is_retried_at_any_moment_of_a_backup_is_in_it(
    corner, tmp_path, monkeypatch
):
    async def refuse(note: NoteTaken, work):
        raise Hopeless("not yet")

    runtime = await migrated(corner, tmp_path, consumes=[refuse])
    async with serving(runtime):
        await runtime.kafka.send([stamped(NoteTaken(text=f"n{n}"), uuid4()) for n in (1, 2, 3)])

        async def all_letters():
            letters = await read_dead_letters(runtime.kafka)
            return len(letters) == 3 and letters

        letters = await eventually(all_letters)
    for moment, letter in enumerate(letters, 1):
        retrying = lambda letter=letter: retry(runtime.kafka, letter)  # noqa: E731
        held = await backup_with(monkeypatch, runtime, corner, tmp_path / "b.zip", moment, retrying)
        assert [text for text in (b"n1", b"n2", b"n3") if text not in held] == []
    await runtime.kafka.close()


async def test_the_first_event_of_an_integration_that_is_added_during_a_backup_is_in_it(
    corner, tmp_path, monkeypatch
):
    async def on_upload(upload: DocumentSubmitted, work):
        pass

    async with await migrated(corner, tmp_path, consumes=[on_upload]) as runtime:

        async def send():
            topic = external_topic(uuid4(), uuid4(), "uploads")
            message = binary(SUBMITTED, inline_upload(id="the first"))
            await runtime.kafka.send_raw([(topic, "key", *message)])

        assert b"the first" in await backup_with(
            monkeypatch, runtime, corner, tmp_path / "b.zip", 1, send
        )


def test_a_restore_keeps_what_was_withdrawn_since_withdrawn_and_reads_integrations(
    corner, tmp_path
):
    services, file = chosen_services([]), tmp_path / "backup.zip"
    with Installation(corner, tmp_path) as system:
        system.start("all")
        school = School(system)
        erased = school.add_person("erased", "student", school.course)
        dropped = school.add_person("dropped", "student", school.course)
        revoked = school.admin.post("/v1/integrations", {"name": "Old LMS"})
        school.add_person("careful", "advisor")
        kept = school.integration
        with ZipFile(file, "w") as archive:
            run(create.take_backup(services, system.environment(), archive, print))

        school.admin.call("DELETE", f"/v1/students/{erased.id}", 204)
        school.admin.call("DELETE", f"/v1/courses/{school.course}/students/{dropped.id}")
        school.admin.call("PATCH", f"/v1/people/{school.teacher.id}", json={"active": False})
        school.admin.call("DELETE", f"/v1/integrations/{revoked['id']}/key", 204)
        passwords = {
            "current": school.details("careful")["password"],
            "password": "another password",
        }
        school.sign_in("careful").put("/v1/me/password", passwords)
        wait_until_quiet(system)
        system.stop("all")
        system.sql(f"DROP SCHEMA {', '.join(WITH_DATABASE)} CASCADE")
        with ZipFile(file) as archive:
            run(load_backup(services, system.environment(), archive, read_manifest(archive), print))
        system.start("all")
        wait_until_quiet(system)

        anyone = Client(system)
        for name in ("erased", "teacher", "careful"):
            anyone.post("/v1/tokens", school.details(name), 401)
        anyone.post("/v1/tokens/refresh", {"refresh_token": dropped.refresh_token}, 401)
        assert school.sign_in("dropped").get("/v1/me")["courses"] == []
        assert system.count("exams.erased_students WHERE student = $1", erased.id) == 1
        Client(system, revoked["key"]).get("/v1/events/results", 401)
        school.admin = school.sign_in("admin")
        (notice,) = until(lambda: school.admin.get("/v1/notifications")["items"])
        assert "taken away again (5 changes)" in notice["body"]
        kept.post("/v1/events", envelope(SUBMITTED, inline_upload(), "e1"), 202)
        assert school.result_of("e1")["accepted"]
