"""The same requests in one school at school size, and when it has grown to ten times that."""

import re
import time
from contextlib import contextmanager
from functools import partial
from statistics import median

import pytest

from journey_runtime.terminal import note
from tests.benchmarks import bulk, search
from tests.benchmarks.synthetic_school import PASSAGES
from tests.benchmarks.web import full_school
from tests.benchmarks.whole_school import PATIENCE
from tests.harness.crawling import Surfer, kind_of
from tests.harness.school import LECTURE
from tests.harness.stores import temporary_stores
from tests.harness.waiting import until

TIMES, MOST_SLOWER, ROUNDS = 10, 3, 5
# What sums the whole school up may grow with it.
_SUMMARY = re.compile(
    r"/(start|hierarchy|(coverage|compliance)\S*)? as admin"
    r"|GET /v1/(coverage/\w+|review/counts|setup|headcounts|groundings|units)"
)


@contextmanager
def with_memory():
    """What a deployment would give stores of the larger size. The smaller gets the same."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JOURNEY_NEO4J_HEAP", "2g")
        patch.setenv("JOURNEY_NEO4J_PAGE_CACHE", "3g")
        sized = "shared_buffers=2GB maintenance_work_mem=2GB max_wal_size=2GB"
        patch.setenv("JOURNEY_POSTGRES_OPTIONS", sized)
        yield


def rows():
    note(f"A school that grows {TIMES} times")
    with with_memory(), full_school() as school:
        bulk.give_everyone_a_years_answers(school.installation)
        requests = Requests(school)
        before, read_before = requests.timed(), reading_ms(school)
        grow(school)
        yield from compared(before, requests.timed())
        yield _ratio("A handout, until it is ready", reading_ms(school), read_before, MOST_SLOWER)


def reading_ms(school):
    school.admin, school.teacher = map(school.sign_in, ("admin", "teacher"))

    def read():
        mark = time.time_ns()
        assert school.upload(f"{LECTURE}\nThis is {mark}.", f"{mark}.md")["status"] == "ready"

    return _median_ms(read)


def search_rows():
    with with_memory(), temporary_stores() as (_, stores):
        before, after = (search.measured_among(stores, PASSAGES * it) for it in (1, TIMES))
    for title, (p95, recall) in after.items():
        yield _ratio(f"{title}, p95", p95, before[title][0], MOST_SLOWER)
        yield "  recall@10", f"{recall:.3f}", f"{before[title][1]:.3f}", "", "", None


def grow(school):
    installation = school.installation
    installation.stop("sync-retry")
    bulk.multiply(school, TIMES)
    installation.start("sync-retry")
    note("  Filling the graph")
    school.settle_graph(2 * PATIENCE)
    until(lambda: not installation.topics.lag(), PATIENCE)
    # insights holds the graph in memory, and a copy of another size would not be the same start.
    installation.stop("insights")
    installation.start("insights")
    installation.sql("VACUUM ANALYZE")


class Requests:
    """A page of each kind for each role, each list of the API, and the commonest changes."""

    def __init__(self, school):
        self._school, self._pages = school, {}
        for role in "teacher", "admin", "student", "advisor":
            with Surfer(school.installation.url, school.details(role)) as surfer:
                replies = [it for _, it in surfer.crawl(1, downloads=False) if it.is_success]
            self._pages[role] = {kind_of(it.url.path): it.url for it in reversed(replies)}
        admin = school.sign_in("admin")
        paths = admin.get("/openapi.json")["paths"]
        self._lists = [
            path
            for path, methods in paths.items()
            if "get" in methods and not re.search(r"/exports/|/events$|{(?!course})", path)
            if admin.raw("GET", path.format(course=school.course)).is_success
        ]

    def timed(self):
        """Each one's median in ms, after a first that may fill caches."""
        note("  Timing requests")
        return {title: _median_ms(request) for title, request in self.each()}

    def each(self):
        school = self._school
        for role, pages in self._pages.items():
            with Surfer(school.installation.url, school.details(role)) as surfer:
                surfer.timeout = PATIENCE
                for kind, url in pages.items():
                    yield f"{kind} as {role}", lambda it=surfer, url=url: _fetch(it, url)
        admin = school.sign_in("admin")
        for path in self._lists:
            target = path.format(course=school.course)
            yield f"GET {path}", partial(admin.call, "GET", target, timeout=PATIENCE)
        yield from self._changes()

    def _changes(self):
        school = self._school
        school.admin, school.teacher, student = map(school.sign_in, ("admin", "teacher", "student"))
        course = f"/v1/courses/{school.course}"
        sitting = student.get("/v1/sittings")["items"][-1]["id"]
        answer = f"/v1/sittings/{sitting}/answers/1"
        tasks = iter(school.tasks(kind="concept_link", course=school.course))
        blueprint = {"title": "Quiz", "blueprint": {"length": 20, "unseen": False}}
        yield "Signing in", partial(school.sign_in, "teacher")
        yield "Saving an answer", partial(student.put, answer, {"option": "A"})
        yield "Assembling an exam", partial(school.teacher.post, f"{course}/exams", blueprint)
        yield "Deciding a task", lambda: school.decide(next(tasks)["id"], "reject")
        yield "Starting a run", partial(school.start_run, "Digoxin")
        yield "Uploading", lambda: school.send_file(str(time.time()), f"{time.time()}.txt")


def _fetch(surfer, url):
    surfer.get(url).raise_for_status()


def _median_ms(request):
    spent = []
    for _ in range(1 + ROUNDS):
        began = time.perf_counter()
        request()
        spent.append(1000 * (time.perf_counter() - began))
    return median(spent[1:])


def compared(before, after):
    ratios = {title: after[title] / before[title] for title in before}
    summaries = {title for title in ratios if _SUMMARY.fullmatch(title)}
    for titles, most in ((ratios.keys() - summaries, MOST_SLOWER), (summaries, TIMES)):
        ranked = sorted(titles, key=ratios.get, reverse=True)
        for title in ranked[: max(5, sum(ratios[it] > most for it in ranked))]:
            yield _ratio(title, after[title], before[title], most)
        middle = ranked[len(ranked) // 2]
        yield _ratio(f"The median of these {len(ranked)}", after[middle], before[middle], most)


def _ratio(title, after, before, most):
    figures = f"{after:,.0f}", f"{before:,.0f}", f"{after / before:.1f}"
    return f"{title}, in ms", *figures, f"at most {most}", after <= most * before
