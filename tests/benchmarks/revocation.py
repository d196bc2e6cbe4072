"""How long a deactivated teacher's token goes on working, with each service in its own process."""

import tempfile
import time
from pathlib import Path

from journey_runtime.registry import service_names
from journey_runtime.terminal import note
from tests.harness.installation import Installation, own_corner
from tests.harness.school import Client, School
from tests.harness.stores import any_stores

ROUNDS = 20
TARGET_MS = 2000
# One for each service that answers a teacher. The last is answered by the gateway itself.
PATHS = (
    *("/v1/me", "/v1/courses", "/v1/items", "/v1/review/tasks", "/v1/notifications", "/v1/exams"),
    *("/v1/courses/{}/documents", "/v1/courses/{}/concepts", "/v1/search?q=heart", "/v1/alerts"),
    *("/v1/coverage/heatmap", "/v1/runs", "/v1/hetionet", "/v1/lookups?term=aspirin", "/mcp"),
)


def rows():
    note("Withdrawing a right")
    with (
        any_stores() as stores,
        own_corner(stores) as corner,
        tempfile.TemporaryDirectory() as folder,
        Installation(corner, Path(folder)) as system,
    ):
        system.start(*service_names())
        school = School(system)
        rounds = [_round(school, f"teacher{number}") for number in range(ROUNDS)]
    slowest = max(ours for ours, _ in rounds)
    floor = max(floor for _, floor in rounds)
    figures = f"{slowest:,.0f}", f"{floor:,.0f}", f"{slowest / floor:.1f}"
    title = f"Until {len(PATHS)} services refuse a token, slowest in ms"
    yield title, *figures, f"under {TARGET_MS:,} ms", slowest < TARGET_MS


def _round(school, name):
    """The floor is asking each of them once more, when they all know."""
    teacher = school.add_person(name, "faculty", school.course)
    token = Client(school.installation, teacher.token)
    paths = [path.format(school.course) for path in PATHS]
    assert all(
        token.raw("POST" if path == "/mcp" else "GET", path).status_code != 401 for path in paths
    )
    school.admin.call("PATCH", f"/v1/people/{teacher.id}", json={"active": False})
    return _ms_until_refused(token, paths), _ms_until_refused(token, paths)


def _ms_until_refused(token, paths):
    began = time.perf_counter()
    for path in paths:
        while token.raw("POST" if path == "/mcp" else "GET", path).status_code != 401:
            assert time.perf_counter() - began < 60, path
    return (time.perf_counter() - began) * 1000
