"""The web app in Chromium, at school size, with each service in a process of its own."""

import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

from journey_runtime.registry import service_names
from journey_runtime.terminal import note
from tests.benchmarks.full_school import FullSchool
from tests.harness.browser import chromium, visitors
from tests.harness.crawling import Surfer, kind_of
from tests.harness.installation import Installation, own_corner
from tests.harness.keyed import ONLY_EXACT_DUPLICATES
from tests.harness.school import DRUGS
from tests.harness.stores import temporary_stores
from tests.harness.waiting import until
from tests.harness.whole_files import LONG_SESSIONS
from tests.ingest.parsing.files import Pdf
from tests.standins.claude import ClaudeStandIn

VISITS, PRESSES, RUNS = 3, 40, 4
SECONDS_A_PIECE = 0.15
# About the time in which a quick reader could take a question in.
READING_MILLISECONDS = 500

_LECTURE_DRUGS = """
    atenolol bisoprolol carvedilol labetalol propranolol nadolol esmolol sotalol timolol prazosin
    doxazosin terazosin losartan valsartan candesartan irbesartan verapamil diltiazem nifedipine
    spironolactone eplerenone atropine clopidogrel ticagrelor bosentan amiodarone lidocaine
"""
_READY = "performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd"
_SINCE_THE_PRESS = """shown => {
    const next = painted.find(([text, at]) => at > pressed && text !== shown);
    return next && next[1] - pressed;
}"""
# A task that is queued in a frame's callback runs once that frame has been painted.
_WATCH = """selector => {
    window.painted = [];
    const clock = (time) => performance.timeOrigin + time;
    addEventListener("keydown", (event) => (window.pressed = clock(event.timeStamp)));
    new MutationObserver(() => {
        const text = document.querySelector(selector)?.textContent;
        requestAnimationFrame(() => setTimeout(() => {
            if (text) painted.push([text, clock(performance.now())]);
        }));
    }).observe(document.getElementById("view-question"), { childList: true, subtree: true });
}"""


@contextmanager
def full_school():
    with (
        ClaudeStandIn() as claude,
        temporary_stores() as (_, stores),
        own_corner(stores) as corner,
        tempfile.TemporaryDirectory() as folder,
        Installation(corner, Path(folder), **LONG_SESSIONS, **ONLY_EXACT_DUPLICATES) as made,
    ):
        made.start("generation", **claude.settings)
        made.start(*service_names())
        claude.seconds_a_piece = SECONDS_A_PIECE
        yield FullSchool(made)


def rows():
    note("The web app at school size")
    with full_school() as school:
        yield from measured(school)


def measured(school):
    with chromium() as browser, visitors(browser, school.installation.url) as visit:
        teacher = visit(school.details("teacher")).page
        yield _row("The next item after N", _presses(school, teacher, "n"), 150)
        yield _row("The next item after approving", _presses(school, teacher, "a"), 150)
        yield _row("A delta until it is painted", _deltas(school, teacher), 100)
        yield from _pages(school, visit)
        yield _row("A lecture's page", _lecture_visits(school, teacher), 300)


def _row(title, times, target):
    p95 = quantiles(times, n=20, method="inclusive")[-1]
    note(f"  {title}: median {median(times):.0f} ms, p95 {p95:.0f} ms, of {len(times)}")
    return f"{title}, p95 in ms", f"{p95:.0f}", "", "", f"under {target} ms", p95 < target


def _pages(school, visit):
    """One of each kind that each role's links lead to. Crawling for them warms the services."""
    times = {}
    for role in "teacher", "admin", "student", "advisor":
        with Surfer(school.installation.url, school.details(role)) as surfer:
            replies = [reply for _, reply in surfer.crawl(1, downloads=False) if reply.is_success]
        page = visit(school.details(role)).page
        urls = {kind_of(it.url.path): str(it.url) for it in reversed(replies)}
        for _ in range(VISITS):
            for kind, url in urls.items():
                page.goto(url)
                times.setdefault((role, kind), []).append(page.evaluate(_READY))
    for (role, kind), own in sorted(times.items(), key=lambda each: -median(each[1]))[:12]:
        note(f"  {median(own):.0f} ms: {kind}, as {role}")
    yield _row(f"A page, of {len(times)}", [each for own in times.values() for each in own], 300)


def _lecture_visits(school, page):
    """Of 40 pages, with 10 objectives and 25 main concepts to confirm. Its pictures are cached."""
    names = _LECTURE_DRUGS.split()
    objectives = (f"• Explain how {name} acts on its receptor." for name in names[:10])
    pdf = Pdf().lines("Learning objectives", size=18, y=700).lines(*objectives, y=660)
    for name in islice(cycle(names), 39):
        sentence = f"{name.title()} is a drug that blocks a receptor of the heart."
        pdf.turn().lines(name.title(), size=18, y=700).lines(sentence, y=660)
    document = school.upload(pdf.data(), "receptors.pdf")["id"]
    until(lambda: len(school.tasks(document=document)) >= 35)
    for slide in school.teacher.get(f"/v1/documents/{document}/slides")["slides"]:
        for size in "full", "small":
            school.teacher.raw("GET", f"{slide['picture_url']}&size={size}").raise_for_status()
    times = []
    for _ in range(PRESSES + 1):
        page.goto(f"/documents/{document}")
        page.wait_for_selector("#confirm")
        times.append(page.evaluate(_READY))
    return times[1:]


def _presses(school, page, key):
    page.goto(f"/courses/{school.course}/workbench?mode=review")
    page.wait_for_selector("[data-item]")
    page.evaluate(_WATCH, "#item .lead-in")
    times = []
    while len(times) < PRESSES:
        shown = page.inner_text("#item .lead-in")
        is_measured = key == "n" or page.is_enabled("[data-approve]")
        page.keyboard.press(key if is_measured else "n")
        page.wait_for_timeout(READING_MILLISECONDS)
        spent = until(lambda shown=shown: page.evaluate(_SINCE_THE_PRESS, shown))
        times += [spent] * is_measured
    return times


def _deltas(school, page):
    """From when a client of generation itself gets each piece of a vignette."""
    times = []
    for concept in DRUGS[:RUNS]:
        page.goto(f"/courses/{school.course}/workbench?concept={concept}")
        page.wait_for_selector("#view-syllabus li")
        page.evaluate(_WATCH, "#draft .vignette")
        page.click("#generate")
        (run,) = until(lambda: school.teacher.get("/v1/runs", status="running")["items"])
        with ThreadPoolExecutor(1) as thread:
            watching = thread.submit(_pieces, school, run["events_url"])
            page.wait_for_selector("#pause button")
        painted = page.evaluate("painted")
        times += [
            next(at for text, at in painted if len(text) >= len(piece)) - sent
            for piece, sent in watching.result()
        ]
    return times


def _pieces(school, path):
    installation, pieces = school.installation, []
    headers = {"Authorization": f"Bearer {school.teacher.token}"}
    with installation.http.stream(
        "GET", installation.urls["generation"] + path, headers=headers
    ) as reply:
        for line in reply.iter_lines():
            changes = json.loads(line[6:]).get("delta") if '"STATE_DELTA"' in line else ()
            pieces += [
                (it["value"], 1000 * time.time())
                for it in changes
                if it["path"] == "/draft/vignette"
            ]
    return pieces
