"""The commands that need no stack, fed by `journey ingest parse`."""

import json
import subprocess

import pytest

from tests.harness.installation import JOURNEY, outside_environment
from tests.standins.claude import ClaudeStandIn
from tests.standins.claude_replies import chunk_graph as good_graph

FILLER = "Each item waits there until the program asks for it again. " * 18
TEXT = f"""\
# Структуры

СТЕК is a list that grows at one end. {FILLER}

Стековый code and стеки are not the term, but a Queue is. {FILLER}

## Exercises

1. What is a queue used for?
2. How does a queue differ from a list?
"""
DICTIONARY = [
    {"concept_id": "s", "term": {"primary": "стек", "aliases": []}, "definition": " Kept  as is "},
    {"concept_id": "q", "term": {"primary": "FIFO", "aliases": ["queue"]}, "definition": "Q"},
    {"concept_id": "h", "term": {"primary": "heap", "aliases": []}, "definition": "Never named"},
]


def journey(*arguments, stdin=None, **settings):
    command, environment = [*JOURNEY, *map(str, arguments)], outside_environment() | settings
    return subprocess.run(command, env=environment, input=stdin, capture_output=True, text=True)


@pytest.fixture(scope="module")
def chunk_graph(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    part, dictionary = folder / "slice.json", folder / "dictionary.json"
    part.write_text(json.dumps({"slug": "book", "text": TEXT, "slice_token_start": 5000}))
    dictionary.write_text(json.dumps({"concepts": DICTIONARY}))
    parsed = journey("ingest", "parse", part, "--kind", "textbook", "--json").stdout

    def chunk_graph(**settings):
        done = journey(
            "extract", "chunk-graph", "-", "--dictionary", dictionary, stdin=parsed, **settings
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)["chunk_graph_patch"]

    return chunk_graph


def assert_well_formed(graph):
    chunks, exercises, concepts = (
        [node for node in graph["nodes"] if node["type"] == kind]
        for kind in ("Chunk", "Assessment", "Concept")
    )
    assert [each["id"] for each in chunks] == [f"book:c:{5000 + c['local_start']}" for c in chunks]
    assert all(1 <= each["difficulty"] <= 5 for each in chunks)
    assert [each["id"] for each in exercises] == [
        f"book:q:{5000 + exercises[index]['local_start']}:{index}" for index in (0, 1)
    ]
    assert {each["id"]: each["definition"] for each in concepts} == {"s": " Kept  as is ", "q": "Q"}
    ids = {node["id"] for node in graph["nodes"]}
    assert all({e["source"], e["target"]} <= ids and 0 <= e["weight"] <= 1 for e in graph["edges"])
    mentions = [each for each in graph["edges"] if each["type"] == "MENTIONS"]
    assert {each["weight"] for each in mentions} == {1}
    assert [each["source"] for each in mentions if each["target"] == "s"] == [chunks[0]["id"]]
    assert len(chunks) > 1


def test_a_slice_gives_its_chunk_graph(chunk_graph):
    assert_well_formed(chunk_graph())


def test_ids_and_mentions_stay_computed_when_claude_judges_the_edges(chunk_graph):
    with ClaudeStandIn() as claude:
        graph = chunk_graph(**claude.settings)
        assert claude.requests
    assert_well_formed(graph)


def test_an_edge_to_no_node_is_sent_back_to_claude_for_repair(chunk_graph):
    with ClaudeStandIn() as claude:
        (kind,) = [kind for kind, writer in claude.writers.items() if writer is good_graph]
        prompts = []

        def wrong_at_first(prompt):
            prompts.append(prompt)
            reply = good_graph(prompts[0])
            stray = {"source": 1, "target": 9999, "type": "ELABORATES", "weight": 0.5}
            return reply | {"edges": [*reply["edges"], stray]} if len(prompts) == 1 else reply

        claude.writers = claude.writers | {kind: wrong_at_first}
        graph = chunk_graph(**claude.settings)
        _, second = claude.requests
    assert "9999" in json.dumps(second["messages"][-1])
    assert_well_formed(graph)


def test_a_preview_lists_concepts_and_objectives(tmp_path):
    lecture = tmp_path / "lecture.md"
    lecture.write_text(
        "# Objectives\n\n- Define renin.\n\n# Renin\n\nRenin is an enzyme that the kidney secretes."
    )
    parsed = journey("ingest", "parse", lecture, "--json").stdout
    preview = json.loads(journey("extract", "preview", "-", "--json", stdin=parsed).stdout)
    assert [each["name"] for each in preview["concepts"] if each["confidence"] >= 0.7] == ["Renin"]
    assert [(each["text"], each["bloom"]) for each in preview["objectives"]] == [
        ("Define renin.", 1)
    ]
    assert preview["sessions"] == []


def test_what_is_not_parsed_output_is_refused_with_the_cure():
    done = journey("extract", "preview", "-", stdin="Renin is an enzyme.")
    assert (done.returncode, done.stdout) == (2, "")
    assert "journey ingest parse" in done.stderr
