"""Coverage, compliance, reports and the scan at school size, through the gateway."""

import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

import pypdfium2

from journey_runtime.registry import service_names
from journey_runtime.terminal import note
from tests.benchmarks.graphed_school import PER_LECTURE, GraphedSchool
from tests.harness.installation import Installation, own_corner
from tests.harness.stores import temporary_stores
from tests.harness.waiting import until
from tests.harness.whole_files import LONG_SESSIONS, PATIENCE

REQUESTS, CHANGES = 50, 7
HEATMAP, LCME = "/v1/coverage/heatmap", "/v1/compliance/lcme"

_PLAIN = """
    MATCH (system:USMLE_System)<-[:MAPS_TO]-(concept:SubConcept {institution: $school})
          -[:MAPS_TO]->(discipline:USMLE_Discipline)
    WHERE EXISTS { ()-[:TEACHES_VERIFIED]->(concept) }
    OPTIONAL MATCH (item:AssessmentItem {status: 'approved'})-[:TARGETS]->(concept)
    RETURN system.id AS system, discipline.id AS discipline, count(DISTINCT concept) AS concepts,
           count(DISTINCT item) AS items
"""


@contextmanager
def graphed_school():
    """On stores of its own, as emptying so large a graph takes longer than filling it."""
    with (
        temporary_stores() as (_, stores),
        own_corner(stores) as corner,
        tempfile.TemporaryDirectory() as folder,
        Installation(corner, Path(folder), **LONG_SESSIONS) as installation,
    ):
        installation.start(*service_names())
        yield GraphedSchool(installation)


def rows():
    note("Insights at school size")
    with graphed_school() as school:
        yield from measured(school)


def measured(school):
    yield _row("The first heatmap after a start", _ms(lambda: school.admin.get(HEATMAP)))
    yield from _views(school)
    yield from _jobs(school)


def _ms(action):
    began = time.perf_counter()
    action()
    return (time.perf_counter() - began) * 1000


def _row(title, ours, target=None, floor=None):
    note(f"  {title}: {ours:,.0f} ms" + (f", beside {floor:,.0f}" if floor else ""))
    beside = (f"{floor:,.0f}", f"{ours / floor:.2f}") if floor else ("", "")
    verdict = (f"under {target:,} ms", ours < target) if target else ("", None)
    return f"{title}, in ms", f"{ours:,.0f}", *beside, *verdict


def _views(school):
    def asking(path):
        return _ms(lambda: school.admin.get(path))

    def plain():
        return school.installation.cypher(_PLAIN, school=str(school.id))

    def after(path, owner, patches):
        spent = []
        for number in range(CHANGES):
            asking(path)
            school.project(owner, patches(number))
            school.settle_graph()
            spent.append(asking(path))
        return max(spent)

    def p90(path):
        return quantiles([asking(path) for _ in range(REQUESTS)], n=10)[-1]

    def lecture(number):
        return [school.links(number * PER_LECTURE + at) for at in range(PER_LECTURE)]

    def item(_):
        return [school.item()]

    floor = median(_ms(plain) for _ in range(5))
    yield _row("The heatmap, p90", p90(HEATMAP), 50, floor)
    changes = {
        "an item is approved": ("item-bank", item),
        "a passage is confirmed": ("extract", lambda number: [school.links(number)]),
        "a whole lecture's links change": ("extract", lecture),
    }
    for what, change in changes.items():
        yield _row(f"  the slowest just after {what}", after(HEATMAP, *change), 500, floor)
    shown = ("system", "discipline", "concepts", "items")
    ours = {
        tuple(map(it.get, shown)) for it in school.admin.get(HEATMAP)["cells"] if it["concepts"]
    }
    assert ours == {tuple(row.values()) for row in plain()}
    yield _row("The LCME view, p90", p90(LCME), 200)
    yield _row("  the slowest just after an item is approved", after(LCME, "item-bank", item), 200)
    yield _row("The order of teaching, for the whole school", asking("/v1/coverage/sequence"))
    # A cursor that is not there has all of it read, as a school without a fault has.
    to_the_end = _ms(lambda: school.admin.get("/v1/coverage/sequence", 404, cursor=school.course))
    yield _row("  read to its end", to_the_end)


def _jobs(school):
    done = {}

    def see_through(path, status):
        url = school.admin.post(path, {})["status_url"]
        done[path] = until(
            lambda: (it := school.admin.get(url))["status"] != status and it, PATIENCE
        )
        assert not done[path]["problem"], done[path]

    spent = _ms(lambda: see_through("/v1/reports", "preparing"))
    pdf = school.admin.raw("GET", f"{done['/v1/reports']['status_url']}/files/pdf").content
    yield _row(f"The full report, of {len(pypdfium2.PdfDocument(pdf))} pages", spent, 10_000)
    yield _row("The nightly scan", _ms(lambda: see_through("/v1/scans", "running")), 60_000)
    assert done["/v1/scans"]["counts"]["drift"] == 0
