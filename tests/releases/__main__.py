"""Records the formats of this version, with a sample school that it has stored."""

import json
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from journey_contracts.catalogue import EVENTS
from journey_runtime.terminal import show
from tests.gateway.furnished import Furnished
from tests.harness.classroom import attempt
from tests.harness.installation import Installation, own_corner
from tests.harness.school import SUBMITTED, inline_upload
from tests.harness.stores import any_stores
from tests.harness.topics import binary
from tests.releases.names import public_names
from tests.releases.recorded import SCHOOL, Release, migration_digests, services
from tests.releases.replies import readings
from tests.system.checks import wait_until_quiet
from tools.generated.events import current_schemas
from tools.generated.openapi import document

_SYLLABUS = """\
# Sample syllabus

## Course objectives

1. Explain how loop diuretics act on the nephron.
"""


def lived_in(installation):
    school = Furnished(installation)
    sent = {
        "uploads": (SUBMITTED, inline_upload(_SYLLABUS, filename="syllabus.md", kind="syllabus")),
        "attempts": (
            "journey.attempts.recorded.v1",
            {"attempts": [attempt(school.student.id, 0, item=school.ids["item"])]},
        ),
    }
    for channel, event in sent.items():
        installation.topics.send(school.integration.topics[channel], binary(*event, channel))
        assert school.result_of(channel)["accepted"]
    school.teacher.put(f"/v1/exams/{school.ids['exam']}/release", {"scores": True, "answers": True})
    leaver = school.add_person("leaver", "student", school.course)
    school.admin.call("DELETE", f"/v1/students/{leaver.id}")
    wait_until_quiet(installation)
    return school


def sample_events(school):
    """The smallest, a middling and the largest record of each topic."""
    topics, prefix = (
        school.installation.topics,
        school.installation.settings["JOURNEY_KAFKA_PREFIX"],
    )
    outside = [school.integration.topics[each] for each in ("uploads", "attempts")]
    for topic in [*(name for kind in EVENTS for name in kind.topics()), *outside]:
        records = sorted(topics.read(topic), key=lambda each: len(each.value))
        for place in sorted({0, len(records) // 2, len(records) - 1}) if records else ():
            record = records[place]
            yield {
                "topic": record.topic.removeprefix(prefix),
                "headers": [(name, value.decode()) for name, value in record.headers],
                "value": json.loads(record.value),
            }


def record(release):
    with (
        any_stores() as stores,
        own_corner(stores) as corner,
        tempfile.TemporaryDirectory() as folder,
        Installation(corner, Path(folder)) as installation,
    ):
        installation.start("all")
        school, routes = lived_in(installation), document(services())
        replies = list(readings(school, routes))
        wait_until_quiet(installation)
        people = {name: school.details(name) for name in ("admin", "student")}
        parts = {
            "names": public_names(),
            "migrations": migration_digests(),
            "schemas": current_schemas(),
            "events": list(sample_events(school)),
            "openapi": routes,
            "school": {"people": people, "key": school.integration.token, "replies": replies},
        }
        release.folder.mkdir()
        for part, content in parts.items():
            release.write(part, content)
        done = installation.journey("backup", release.folder / SCHOOL)
        assert done.returncode == 0, done.stderr
        (release.folder / SCHOOL).chmod(0o644)


release = Release(metadata.version("journey-os"))
if release.folder.exists():
    sys.exit(f"{release.version} is recorded already. Raise the version in pyproject.toml first.")
record(release)
show(f"Recorded {release.version}. Commit tests/releases/{release.version}.")
