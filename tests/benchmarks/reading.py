"""Six chapters into the graph: beside neo4j-graphrag, on two replicas, and beside a flood."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles
from threading import Event

import pytest

from journey_runtime.registry import service_names
from journey_runtime.terminal import note
from journey_stack import tuning
from journey_stack.native import downloads, java, programs
from tests.evaluation.chapters import chapters
from tests.harness.classroom import Classroom
from tests.harness.installation import Installation, own_corner
from tests.harness.school import LECTURE, School
from tests.harness.stores import temporary_stores
from tests.harness.waiting import until
from tests.harness.whole_files import LONG_SESSIONS, PATIENCE
from tests.standins import claude_replies
from tests.standins.claude import ClaudeStandIn
from tests.standins.voyage import VoyageStandIn
from tests.system.checks import wait_until_quiet

ROUNDS, SLOW_CALL_SECONDS, HANDOUTS, FLOOD = 3, 2, 80, 4
_APOC = "org.neo4j.procedure:apoc-core:5.26.0:jar:core"


class SharedClaude(ClaudeStandIn):
    """It finds the same concepts for either pipeline, and gives them in the form that each asks."""

    def __init__(self):
        super().__init__()
        self.seconds_a_call, self.gate = 0, Event()
        self.gate.set()

    def check(self, exchange, body):
        if body.get("stream"):
            super().check(exchange, body)

    def reply(self, exchange, body, fault):
        self.gate.wait()
        time.sleep(self.seconds_a_call)
        if body.get("stream"):
            return super().reply(exchange, body, fault)
        text = body["messages"][-1]["content"].partition("Input text:")[2]
        (read,) = claude_replies.reading({"passages": [{"number": 1, "text": text}]})["passages"]
        nodes = [
            {"id": str(at), "label": it["type"], "properties": {"name": it["name"]}}
            for at, it in enumerate(read["concepts"])
        ]
        content = [{"type": "text", "text": json.dumps({"nodes": nodes, "relationships": []})}]
        message = {"id": "msg_1", "type": "message", "role": "assistant", "content": content}
        usage = {"usage": {"input_tokens": 1, "output_tokens": 1}, "stop_reason": "end_turn"}
        return exchange.send_json(200, message | usage | {"model": body["model"]})


@contextmanager
def _stores_with_apoc():
    """neo4j-graphrag needs it, and we don't."""
    folder, command, settings = downloads.folder("apoc"), java.command, tuning.neo4j
    copying = [programs.prefix() / "bin" / "mvn", "-q", "-B", "dependency:copy"]
    copying += [f"-Dartifact={_APOC}", f"-DoutputDirectory={folder}"]
    programs.install(note)
    downloads.fill_once(folder, lambda: subprocess.run(copying, check=True))

    def with_apoc(jars, *arguments):
        program, flag, path, *rest = command(jars, *arguments)
        return [program, flag, f"{path}:{folder}/*" if "neo4j" in jars.name else path, *rest]

    plugins = {"server.directories.plugins": str(folder)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(java, "command", with_apoc)
        patch.setattr(tuning, "neo4j", lambda memory: settings(memory) | plugins)
        with temporary_stores() as (_, stores):
            yield stores


def rows():
    with (
        _stores_with_apoc() as stores,
        own_corner(stores) as corner,
        tempfile.TemporaryDirectory() as folder,
        SharedClaude() as claude,
        VoyageStandIn() as voyage,
    ):
        keys = claude.settings | voyage.settings
        with Installation(corner, Path(folder), **keys, **LONG_SESSIONS) as system:
            system.start(*service_names())
            yield from _beside_graphrag(system, claude, Path(folder))
            yield from _beside_a_flood(system)
            yield _on_two_replicas(system, claude)


def seconds_to_read(system):
    """In a new school, for which nothing has been paid yet. Until every chapter is ready."""
    school = School(system)
    wait_until_quiet(system)
    began = time.monotonic()
    for chapter in chapters():
        school.send_file(chapter.text, f"{chapter.name}.md")
    until(lambda: _statuses(school) == {"ready"}, PATIENCE)
    seconds = time.monotonic() - began
    wait_until_quiet(system)
    return seconds


def _statuses(school):
    listed = school.teacher.get(f"/v1/courses/{school.course}/documents", limit=500)["items"]
    assert [each["error"] for each in listed if each["error"]] == []
    return {each["status"] for each in listed}


def _beside_graphrag(system, claude, folder):
    note("Installing neo4j-graphrag, for this run only")
    python, files = folder / "theirs/bin/python", [folder / each.name for each in chapters()]
    subprocess.run([sys.executable, "-m", "venv", folder / "theirs"], check=True)
    wanted = "neo4j-graphrag[anthropic,experimental]", "voyageai"
    subprocess.run(
        [sys.executable, "-m", "uv", "pip", "install", "-qp", python, *wanted], check=True
    )
    for file, chapter in zip(files, chapters(), strict=True):
        file.write_text(chapter.text)
    command = [python, "-P", Path(__file__).with_name("graphrag_pipeline.py"), *files]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    rounds = []
    with subprocess.Popen(command, env=os.environ | system.settings, **pipes) as theirs:
        for _ in range(1 + ROUNDS):
            claude.requests.clear()
            ours, our_calls = seconds_to_read(system), len(claude.requests)
            print(file=theirs.stdin)
            seconds, nodes = map(float, theirs.stdout.readline().split())
            rounds.append((ours, seconds, our_calls, len(claude.requests) - our_calls))
            note(f"  {ours:.1f} s, and theirs {seconds:.1f} s for {nodes:,.0f} nodes")
    ours, seconds, our_calls, their_calls = map(median, zip(*rounds[1:], strict=True))
    yield _ratio("Seconds for six chapters, beside neo4j-graphrag", ours, seconds, 1)
    yield _ratio("  calls of the model", our_calls, their_calls, 0.5)


def _ratio(title, ours, other, most):
    figures = f"{ours:,.1f}", f"{other:,.1f}", f"{ours / other:.2f}"
    return title, *figures, f"at most {most}", ours <= most * other


def _on_two_replicas(system, claude):
    """The chapters take too few calls to tell, so this reads handouts of one call each."""

    def seconds_for(count):
        school = School(system)
        claude.gate.clear()
        for number in range(count):
            school.send_file(f"Drug{number} is a sample drug.", f"{number}.txt")
        until(lambda: system.count("extract.jobs WHERE name = 'ReadChunks'") == count, PATIENCE)
        began = time.monotonic()
        claude.gate.set()
        until(lambda: _statuses(school) == {"ready"}, PATIENCE)
        return time.monotonic() - began

    claude.seconds_a_call = SLOW_CALL_SECONDS
    one = seconds_for(HANDOUTS)
    system.launch("extract", "-2")
    until(lambda: "started on" in system.log("extract-2"))
    # So that it has loaded the SDK, as the first has.
    seconds_for(10)
    two = seconds_for(HANDOUTS)
    figures = f"{two:.1f}", f"{one:.1f}", f"{one / two:.2f}"
    return "Seconds on two extract replicas, beside one", *figures, "1.7", one >= 1.7 * two


def _beside_a_flood(system):
    room, flooding = Classroom(system), School(system)
    student = room.student()
    sitting = student.post(f"{room.set_exam()}/sittings", None)["id"]

    def timed(act, count):
        moments = [time.monotonic()] + [act(number) and time.monotonic() for number in range(count)]
        return [after - before for before, after in pairwise(moments)]

    def measured(title):
        answers = timed(
            lambda _: student.put(f"/v1/sittings/{sitting}/answers/1", {"option": "A"}), 200
        )
        uploads = timed(lambda n: room.upload(f"{LECTURE}\n{title} {n}.", f"{title}{n}.md"), 3)
        return 1000 * quantiles(answers, n=20)[-1], median(uploads)

    at_rest, began = measured("Before"), time.monotonic()
    for copy in range(FLOOD):
        for chapter in chapters():
            text, name = chapter.text.replace(". ", f" ({copy}). "), f"{chapter.name}-{copy}.md"
            flooding.send_file(text, name, data={"separate": True})
    answer, upload = measured("During")
    assert _statuses(flooding) != {"ready"}, "the flood has ended too soon to tell"
    until(lambda: _statuses(flooding) == {"ready"}, PATIENCE)
    title = f"Seconds for an upload during another school's {time.monotonic() - began:.0f} s flood"
    yield title, f"{upload:.1f}", f"{at_rest[1]:.1f}", f"{upload / at_rest[1]:.1f}", "", None
    figures = f"{answer:.0f}", f"{at_rest[0]:.0f}", f"{answer / at_rest[0]:.1f}"
    yield "  saving an answer, p95 in ms", *figures, "under 200 ms", answer < 200
