"""Writing questions, with Claude's stand-in, on a real chapter that fills the context."""

import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from threading import Barrier

import httpx2

from journey_llm.usage import DEFAULT_PRICES, Usage
from journey_runtime.terminal import note
from tests.harness.keyed import ONLY_EXACT_DUPLICATES, with_keyed_generation
from tests.harness.waiting import until
from tests.harness.whole_files import LONG_SESSIONS, PATIENCE, confirmed_concepts, confirmed_school
from tests.harness.workbench import Workbench
from tests.shared_data import SHARED_DATA
from tests.standins.claude import ClaudeStandIn, tokens_sent

RUNS, ALONE = 50, 15
CHAPTER = "documents/textbook/*ch17*.md"
# A piece is 20 tokens, so this is about the pace of a real model.
SECONDS_A_PIECE = 0.3


def rows(stores):
    chapter = min(SHARED_DATA.glob(CHAPTER), default=None)
    if chapter is None:
        note("Writing questions is not measured: the real teaching files are absent.")
        return
    note("Writing questions")
    settings = ONLY_EXACT_DUPLICATES | LONG_SESSIONS
    with (
        ClaudeStandIn() as claude,
        tempfile.TemporaryDirectory() as folder,
        with_keyed_generation(stores, Path(folder), claude.settings, **settings) as installation,
    ):
        school = confirmed_school(installation, {chapter.name: chapter.read_bytes()})
        concepts = sorted(confirmed_concepts(school), key=lambda each: -each["verified_passages"])
        names = [each["id"] for each in concepts]
        yield from _one_at_a_time(school, claude, names[:ALONE])
        claude.seconds_a_piece = SECONDS_A_PIECE
        installation.http = httpx2.Client(
            timeout=PATIENCE, trust_env=False, limits=httpx2.Limits(max_connections=None)
        )
        yield from _all_at_once(school, names[ALONE : ALONE + RUNS])


def _row(title, ours, target, floor=None):
    against = (f"{floor:,.0f}", f"{ours / floor:.1f}") if floor else ("", "")
    return title, f"{ours:,.0f}", *against, f"under {target:,} ms", ours < target


def _ms_since(began):
    return (time.perf_counter() - began) * 1000


def _p95(values):
    return quantiles(values, n=20)[-1]


def _generate(bench, concept, until=None):
    state = {"parameters": {"concepts": [concept], "mode": "auto"}}
    return bench.send(until, state=state, forwardedProps={"action": "generate"})


def _one_at_a_time(school, claude, concepts):
    """The stand-in answers at once, so all of the time counts as ours."""
    spent, sent, whole = [], [], []
    for concept in concepts:
        claude.requests.clear()
        bench, began = Workbench(school.teacher, school.course), time.perf_counter()
        item = _generate(bench, concept)["result"]["item"]
        spent.append(_ms_since(began))
        sent.append(sum(map(_list_price, claude.requests)))
        whole.append(school.item(item)["provenance"]["dollars"])
    yield _row("Our share of one item, median in ms", median(spent), 1000)
    dearest = max(sent)
    title = f"Its prompts at list price, uncached, dearest of {len(sent)}"
    yield title, f"${dearest:.3f}", "", "", "under $0.10", dearest < 0.1
    yield "  as billed, with the stand-in's replies", f"${max(whole):.3f}", "", "", "", None


def _list_price(request):
    usage = Usage(model=request["model"], input_tokens=tokens_sent(request), output_tokens=0)
    return DEFAULT_PRICES[request["model"]].dollars(usage)


def _all_at_once(school, concepts):
    """All start in the same instant. The floor is as many requests for one's own profile."""
    assert len(concepts) == RUNS
    together = Barrier(RUNS)

    def floor(_):
        together.wait()
        began = time.perf_counter()
        school.teacher.get("/v1/me")
        return _ms_since(began)

    def client(concept):
        bench = Workbench(school.teacher, school.course)
        together.wait()
        times = [time.perf_counter()]

        def is_writing(_):
            times.append(time.perf_counter())
            return bench.state and bench.state["draft"] and bench.state["draft"]["vignette"]

        _generate(bench, concept, is_writing)
        began = time.perf_counter()
        bench.watch(until=lambda event: event["type"] == "STATE_SNAPSHOT")
        caught_up = _ms_since(began)
        assert bench.watch()["result"]["item"], json.dumps(bench.events[-1])
        assert bench.state == school.teacher.get(f"/v1/threads/{bench.thread}")
        return (times[1] - times[0]) * 1000, caught_up

    with ThreadPoolExecutor(RUNS) as threads:
        least = [_p95(list(threads.map(floor, range(RUNS)))) for _ in range(2)][-1]
        first, caught_up = zip(*threads.map(client, concepts), strict=True)
    until(lambda: not school.installation.topics.lag())
    yield _row(f"First event of {RUNS} runs started at once, p95 in ms", _p95(first), 500, least)
    yield _row("  a reconnect's catching up, the slowest in ms", max(caught_up), 1000)
