"""The review queue at school size, through the gateway, with every service in one process."""

import statistics
import tempfile
import time
from pathlib import Path

from journey_runtime.terminal import note
from tests.benchmarks.whole_school import SLOS, WholeSchool
from tests.harness.installation import Installation, own_corner
from tests.harness.waiting import until

LINKS, ROUNDS, REQUESTS = 500, 5, 60
PAGE_MS, CONFIRMING_MS = 100, 2000

_VERIFIED = """
    UNWIND $chunks AS uid MATCH (:Node {uid: uid})-[link:TEACHES_VERIFIED]->()
    RETURN count(link) AS links
"""
_RAW = """
    UNWIND $chunks AS uid MATCH (chunk:Node {uid: uid})-[:TEACHES]->(concept)
    MERGE (chunk)-[link:FLOOR]->(concept) SET link.round = $round
"""


def rows(stores):
    note("The review queue at school size")
    with (
        own_corner(stores) as corner,
        tempfile.TemporaryDirectory() as folder,
        Installation(corner, Path(folder)) as installation,
    ):
        installation.start("all")
        school = WholeSchool(installation)
        try:
            yield from _importing(school)
            yield from _first_pages(school)
            yield _confirming(school)
        finally:
            installation.stop("all")
            school.leave_the_graph()


def _row(title, ours, floor, target):
    figures = f"{ours:,.0f}", f"{floor:,.0f}", f"{ours / floor:.1f}"
    return title, *figures, f"under {target:,} ms", ours < target


def _ms(action):
    began = time.perf_counter()
    action()
    return (time.perf_counter() - began) * 1000


def _importing(school):
    note("  Importing the curriculum")
    school.rest()
    ilos, objectives = school.tables()
    school.take("ilos", ilos)
    taken = _ms(lambda: school.take("objectives", objectives))
    yield f"Importing {SLOS:,} mapped objectives, in ms", f"{taken:,.0f}", "", "", "", None
    yield "  then until all have suggestions, in ms", f"{_ms(school.rest):,.0f}", "", "", "", None


def _first_pages(school):
    """The floor is the least that a request through the gateway can do: read one's own profile."""

    def p90(client, path, **query):
        spent = [_ms(lambda: client.raw("GET", path, params=query)) for _ in range(REQUESTS)]
        return statistics.quantiles(spent[REQUESTS // 6 :], n=10)[-1]

    school.installation.sql("ANALYZE")
    tasks = school.installation.count("review.tasks WHERE status = 'open'")
    several = school.add_person("several", "faculty", *school.courses[:3])
    cases = {
        f"Queue's first page of {tasks:,} tasks, p90 in ms": (school.admin, {}),
        "  for a teacher of one course": (school.teacher, {}),
        "  for a teacher of three": (several, {}),
        "  of one kind": (school.teacher, {"kind": "concept_link"}),
    }
    floor = p90(school.admin, "/v1/me")
    for title, (client, query) in cases.items():
        assert len(client.get("/v1/review/tasks", **query)["items"]) == 50
        yield _row(title, p90(client, "/v1/review/tasks", **query), floor, PAGE_MS)


def _confirming(school):
    """The floor is merging the same edges straight into Neo4j."""
    tasks = [t for it in school.lectures for t in school.tasks(document=it, kind="concept_link")]
    tasks = [task for task in tasks if len(task["evidence"]["excerpts"]) == 1][:LINKS]
    assert len(tasks) == LINKS, len(tasks)
    shown = {task["evidence"]["excerpts"][0]["chunk"] for task in tasks}
    chunks = [f"{school.id}/ContentChunk/{chunk}" for chunk in shown]
    cypher = school.installation.cypher

    def decide(verdict, links):
        ruling = {"tasks": [task["id"] for task in tasks], "verdict": verdict}
        assert not school.teacher.post("/v1/review/decisions", ruling)["undecided"]
        # Counting them all at each poll would take a core from what is being timed.
        until(lambda: bool(cypher(_VERIFIED, chunks=chunks[:1])[0]["links"]) == bool(links))
        until(lambda: cypher(_VERIFIED, chunks=chunks) == [{"links": links}])

    ours, floors = [], []
    for number in range(ROUNDS):
        ours.append(_ms(lambda: decide("approve", LINKS)))
        note(f"  Confirming {LINKS} links: {ours[-1]:,.0f} ms")
        school.rest()
        floors.append(_ms(lambda number=number: cypher(_RAW, chunks=chunks, round=number)))
        decide("undo", 0)
        school.rest()
    title = f"Confirming {LINKS} links, until the graph has them, in ms"
    return _row(title, statistics.median(ours), statistics.median(floors), CONFIRMING_MS)
