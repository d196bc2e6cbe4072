"""Importing Hetionet, with every service in a process of its own, on stores that are then deleted.

It needs the published files, and it checks their reference answers against Neo4j.
"""

import statistics
import tempfile
import time
from pathlib import Path
from uuid import uuid4

import psutil

from journey_contracts.base import derived_id
from journey_contracts.standard_terms import ConceptGrounded, StandardTerm
from journey_graph.layout import lay_out
from journey_hetionet_importer.network.files import read_network
from journey_hetionet_importer.network.matching import code_of
from journey_hetionet_importer.network.metagraph import METAEDGE
from journey_hetionet_importer.school_graph.patches import SchoolSubgraph
from journey_hetionet_importer.settings import HetionetSettings
from journey_runtime.registry import service_names
from journey_runtime.terminal import note
from journey_stack import processes
from journey_terminology.starter import starter_vocabulary
from tests.benchmarks.graph import RAW_BATCH
from tests.benchmarks.hetionet_answers import wrong_answers
from tests.harness.installation import Installation, own_corner
from tests.harness.school import School
from tests.harness.stores import temporary_stores
from tests.harness.waiting import until
from tests.harness.whole_files import promote_mentions
from tests.shared_data import SHARED_DATA

FOLDER = SHARED_DATA / "hetionet"
FILES = [FOLDER / f"hetionet-v1.0-{name}" for name in ("nodes.tsv", "edges.sif.gz")]
CHAPTER = SHARED_DATA / "documents/textbook/pharmacology-ch18.md"
PATIENCE = 3600
# The floor writes every fifth block.
_FLOOR_STEP = 5
_RAW = """
    UNWIND $edges AS edge
    MERGE (a:Node {uid: edge[0]}) MERGE (b:Node {uid: edge[1]})
    CREATE (a)-[link:%s]->(b) SET link = edge[2]
"""
_PROSE = "We meet on the usual day, and we talk over what was read during the week. " * 8
_LISINOPRIL = """
    MATCH (drug {institution: $school}) WHERE toLower(drug.name) = 'lisinopril'
    RETURN drug.id AS id, EXISTS { (:ContentChunk)-[:TEACHES_VERIFIED]->(drug) } AS taught,
           EXISTS { (drug)-[e:BINDS]->() WHERE e.hetionet_id ENDS WITH 'Gene::1636' } AS binds,
           EXISTS { (drug)-[:TREATS]->(it) WHERE toLower(it.name) = 'hypertension' } AS treats
"""


def rows():
    if not all(path.exists() for path in (*FILES, CHAPTER)):
        note("Hetionet is left out, as its files are not under JOURNEY_TEST_DATA.")
        return
    network = read_network(*FILES, starter_vocabulary())
    with (
        temporary_stores() as (_, stores),
        own_corner(stores) as corner,
        tempfile.TemporaryDirectory() as folder,
        Installation(corner, Path(folder)) as system,
    ):
        system.start(*service_names())
        assert system.journey("hetionet-importer", "load", FOLDER).returncode == 0
        yield from _chapter(School(system))
        yield _seeded(School(system), network)
        yield from _full(system, network)


def _row(title, ours, floor, target, met):
    ratio = f"{ours / floor:.2f}" if floor else ""
    note(f"  {title}: {ours:,.1f}")
    return title, f"{ours:,.1f}", f"{floor:,.1f}" if floor else "", ratio, target, met


def _settled(school):
    """Gives the status once the school's import is all in the graph."""
    busy = "SELECT FROM lod_enricher.jobs UNION ALL SELECT FROM hetionet_importer.jobs"
    system = school.installation
    until(lambda: not (system.sql(busy) or system.topics.lag() or system.sql(busy)), PATIENCE)
    return school.sign_in("admin").get("/v1/hetionet")


def _chapter(school):
    note("The chapter on antihypertensive drugs")
    document = school.send_file(CHAPTER.read_bytes(), CHAPTER.name)["id"]
    until(lambda: school.admin.get(f"/v1/documents/{document}")["status"] == "ready", PATIENCE)
    promote_mentions(school, document)
    _settled(school)
    while tasks := [task["id"] for task in school.tasks(kind="concept_link")]:
        school.teacher.post("/v1/review/decisions", {"tasks": tasks, "verdict": "approve"})
    _settled(school)
    note(f"  {_settled(school)}")
    found = school.installation.cypher(_LISINOPRIL, school=str(school.id))
    is_whole = len(found) == 1 and all(found[0].values())
    yield "Lisinopril is one node: taught, binds ACE, treats", str(is_whole), "", "", "", is_whole
    query = "SELECT id FROM hetionet_importer.concepts WHERE entities <> '{}'"
    matched = school.installation.sql(query)
    teacher, spent = school.sign_in("teacher"), []
    for row in matched * 2:
        began = time.perf_counter()
        teacher.get(f"/v1/concepts/{row['id']}/metapaths")
        spent.append((time.perf_counter() - began) * 1000)
    p99 = statistics.quantiles(spent[len(matched) :], n=100, method="inclusive")[-1]
    yield _row(f"Metapaths of {len(matched)} concepts, p99 in ms", p99, 0, "under 50", p99 < 50)


def _seeded(school, network):
    note("The diseases and the compounds that treat them")
    ids, names = network.entities.ids, network.entities.names
    seeds = {at for at, entity in enumerate(ids) if entity.startswith("Disease")}
    seeds |= set(network.sources[network.metaedges == METAEDGE["CtD"]].tolist())
    events = [
        ConceptGrounded(
            concept=derived_id(at),
            version=1,
            status="verified",
            name=names[at],
            type="Disease" if code.startswith("DOID") else "Drug",
            term=StandardTerm(id=code, name=names[at], ids={code.partition(":")[0]: code}),
        )
        for at, code in ((at, code_of(ids[at])) for at in seeds)
    ]
    began = time.perf_counter()
    school.installation.topics.publish(school.id, *events)
    edges = _until_imported(school)["edges"]
    seconds = time.perf_counter() - began
    title = f"Seconds to import {len(seeds)} concepts' {edges:,} edges"
    return _row(title, seconds, 0, "under 60", seconds < 60)


def _until_imported(school, meanwhile=lambda: None):
    session = school.admin.post("/v1/tokens", school.details("admin"))

    def finished():
        meanwhile()
        # A poll in each 50 ms would be a load of its own.
        time.sleep(0.5)
        school.admin.token = school.admin.post("/v1/tokens/refresh", session)["access_token"]
        state = school.admin.get("/v1/hetionet")
        return state["status"] == "ready" and state["edges"] and state

    return until(finished, PATIENCE)


def _upload_seconds(school):
    """Each has new words, so that nothing is cached, and no concept, so that no import follows."""
    spent = []
    for _ in range(5):
        text = "\n\n".join(f"## Part {n}\n\n{uuid4()} {_PROSE}" for n in range(20))
        began = time.perf_counter()
        assert school.upload(text, f"{uuid4()}.md")["status"] == "ready"
        spent.append(time.perf_counter() - began)
    return statistics.median(spent)


def _full(system, network):
    note("The whole file")
    uploader, school = School(system), School(system)
    _upload_seconds(uploader)
    usual, floor = _upload_seconds(uploader), _raw_rate(system, network)
    # The earlier schools would import it all too.
    system.stop("hetionet-importer")
    system.sql("TRUNCATE hetionet_importer.job_turns, hetionet_importer.jobs")
    system.start("hetionet-importer", JOURNEY_HETIONET_SCOPE="full")
    names, peaks, during = ("hetionet-importer", "graph-writer"), [], []
    running = [psutil.Process(processes.running(system.home, name)) for name in names]
    school.admin, uploader.admin = school.sign_in("admin"), uploader.sign_in("admin")
    uploader.teacher = uploader.sign_in("teacher")

    def meanwhile():
        peaks.append(sum(each.memory_info().rss for each in running) / 1e6)
        if len(peaks) == 40:
            during.append(_upload_seconds(uploader))

    began = time.perf_counter()
    school.admin.put("/v1/hetionet/import")
    rate = _until_imported(school, meanwhile)["edges"] / (time.perf_counter() - began)
    yield _row("Edges/s of the whole file", rate, floor, "at least 0.5", rate >= floor / 2)
    yield _row("  MB of importer and graph-writer", max(peaks), 0, "under 1,000", max(peaks) < 1000)
    yield _row("  seconds for an upload meanwhile", during[0], usual, "2", during[0] <= 2 * usual)
    wrong = wrong_answers(system, school.id, FOLDER)
    yield "  reference answers that Neo4j gets wrong", str(wrong or 0), "", "", "0", not wrong


def _raw_rate(system, network):
    """The same edges with the same properties, and the time of their queries alone."""
    share = SchoolSubgraph(
        uuid4(), network, {}, HetionetSettings.model_construct(hetionet_scope="full")
    )
    blocks = [name for name in share.digests() if name.startswith("edges")][::_FLOOR_STEP]
    school, seconds, count, batches = str(uuid4()), 0, 0, {}
    for name in blocks:
        for edge in lay_out(share.patch(name), school, "hetionet-importer")[1]:
            batches.setdefault(edge.type, []).append([edge.start, edge.end, edge.properties])
        for kind in [it for it in batches if len(batches[it]) >= RAW_BATCH or name == blocks[-1]]:
            edges, began = batches.pop(kind), time.perf_counter()
            system.cypher(_RAW % kind, edges=edges)
            seconds, count = seconds + time.perf_counter() - began, count + len(edges)
    return count / seconds
