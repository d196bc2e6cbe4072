"""Nothing stays in progress for ever, though an event that it waits for has vanished."""

import asyncio
import errno
import shutil
from contextlib import nullcontext, suppress
from dataclasses import replace

import pytest

from journey_contracts.documents import DocumentChunked
from journey_ingest.originals import FolderOriginals
from journey_runtime import Unavailable
from journey_runtime.failures.retries import is_outage, user_message
from journey_runtime.jobs.stalls import revive_stalled
from journey_runtime.registry import load_service
from journey_runtime.replica import Replica
from tests.cli.test_doctor import findings_of
from tests.harness.waiting import run, until
from tests.system.checks import events_lost, wait_until_quiet


def sweep(school, name, is_done):
    """As a replica does that has less patience than the installation's, for this school alone."""
    service = load_service(name)
    settings = service.load_settings(
        school.installation.settings | {"JOURNEY_STALLED_SECONDS": "1"}
    )

    async def only_this_school(db):
        return [school.id]

    async def sweeping():
        async with Replica(replace(service, deps=nullcontext), settings) as runtime:
            await runtime.open()
            task = asyncio.create_task(revive_stalled(runtime, service.stalls[0]))
            try:
                return await asyncio.to_thread(until, is_done)
            finally:
                task.cancel()
                with suppress(asyncio.CancelledError):
                    await task

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("journey_runtime.runtime.active_institutions", only_this_school)
        return run(sweeping())


def stuck_document(school):
    system = school.installation
    with events_lost(system, "ingest", DocumentChunked.event_type):
        document = school.send_file()
        wait_until_quiet(system)
    return document


def make_older(school, minutes):
    for table, column in (("documents", "version_at"), ("reports", "reported_at")):
        school.installation.sql(
            f"UPDATE ingest.{table} SET {column} = {column} - $2 * interval '1 minute' "
            "WHERE institution = $1",
            school.id,
            minutes,
        )


def test_uploading_a_stuck_file_again_heals_it_and_the_doctor_sees_it_first(school):
    stuck = stuck_document(school)
    assert "is still being read" in school.send_file()["message"]
    make_older(school, 2)
    assert [told for told in findings_of(school.installation, "ingest") if "standing still" in told]
    again = school.send_file()
    assert (again["id"], again["change"]) == (stuck["id"], "retried")
    assert school.processed(stuck["id"])["status"] == "ready"
    make_older(school, 2)
    assert "Nothing has changed" in school.send_file()["message"]


def test_a_stuck_document_is_tried_again_by_itself_and_then_fails_with_a_cause(school):
    path = stuck_document(school)["status_url"]
    with events_lost(school.installation, "ingest", DocumentChunked.event_type):
        sweep(school, "ingest", lambda: school.teacher.get(path)["status"] == "failed")
    failed = school.teacher.get(path)
    assert (failed["version"], "Upload it again" in failed["error"]) == (2, True)
    school.teacher.call("POST", f"{path}/versions", 202, data={"back_to": 2})
    assert school.processed(failed["id"])["status"] == "ready"


def test_a_form_that_was_opened_earlier_changes_no_document(school):
    document = school.upload()
    path, shown = document["status_url"], {"If-Match": document["etag"]}
    school.teacher.call("POST", f"{path}/versions", 202, data={"title": "New"}, headers=shown)
    school.teacher.call("POST", f"{path}/versions", 412, data={"title": "Old"}, headers=shown)
    school.teacher.call("PUT", f"{path}/release", 412, headers=shown)
    school.teacher.call("DELETE", path, 412, headers=shown)
    assert school.teacher.get(path)["title"] == "New"


async def test_a_full_disk_under_the_originals_is_waited_for_and_told_plainly(
    tmp_path, monkeypatch
):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", fail)
    with pytest.raises(Unavailable) as raised:
        await FolderOriginals(tmp_path).add("school/file", tmp_path / "upload")
    assert "disk is full" in user_message(raised.value)
    assert is_outage(raised.value.__cause__)
    assert list((tmp_path / "school").iterdir()) == []
