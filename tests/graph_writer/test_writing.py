import random
from uuid import uuid4

import pytest

from journey_contracts.graph import BulkPatchIssued, Edge, Node, PatchIssued, Ref
from journey_graph_writer.deps import GraphWriterSettings, open_store
from journey_runtime.settings import BadSettings, load_settings
from tests.harness.installation import graph_driver
from tests.harness.waiting import until


@pytest.fixture
async def store(stores):
    async with open_store(load_settings(GraphWriterSettings, stores)) as opened:
        yield opened


@pytest.fixture
def snapshot(stores):
    """A school's nodes and edges, without the school's own id."""
    with graph_driver(stores) as driver:

        def take(school):
            query = """
                MATCH (node:Node {institution: $school})
                RETURN split(node.uid, '/')[-1], labels(node), node.value,
                       [(node)-[edge]->(end) | [split(end.uid, '/')[-1], edge.value]]
            """
            rows = driver.execute_query(query, school=str(school)).records
            return {
                name: (set(labels), value, sorted(edges)) for name, labels, value, edges in rows
            }

        yield take


def concept(name):
    return Ref("SubConcept", name)


def random_history(chance):
    """Each aggregate may hold the node of its own name, and edges between any nodes."""
    names = "abcde"
    for name in names[:4]:
        for version in range(1, 5):
            value = {"value": f"{name}{version}"}
            labels = chance.sample(["Drug", "Disease"], chance.randint(0, 2))
            nodes = [Node(ref=concept(name), further_labels=labels, properties=value)]
            pairs = [map(concept, chance.choices(names, k=2)) for _ in range(chance.randint(0, 3))]
            edges = [Edge(start=a, type="RELATED_TO", end=b, properties=value) for a, b in pairs]
            kept = nodes if chance.random() < 0.6 else []
            yield PatchIssued(
                aggregate=name, owner="extract", version=version, nodes=kept, edges=edges
            )


def wanted_by(latest):
    edges = [edge for patch in latest for edge in patch.edges]
    graph = {ref.id: ({"Node"}, None) for edge in edges for ref in (edge.start, edge.end)}
    for node in (node for patch in latest for node in patch.nodes):
        graph[node.ref.id] = (
            {"Node", "SubConcept", *node.further_labels},
            node.properties["value"],
        )
    return {
        name: (
            *node,
            sorted([e.end.id, e.properties["value"]] for e in edges if e.start.id == name),
        )
        for name, node in graph.items()
    }


@pytest.mark.parametrize("seed", range(12))
async def test_patches_in_any_order_and_any_number_of_times_give_the_latest_state(
    store, snapshot, seed
):
    chance, school = random.Random(seed), uuid4()
    history = list(random_history(chance))
    arrivals = history + chance.sample(history, 6)
    chance.shuffle(arrivals)
    if seed % 2:
        # Mostly in order, so that more of the patches replace one another.
        arrivals.sort(key=lambda patch: patch.version + chance.random() * 1.5)
    while arrivals:
        size = chance.randint(1, 4)
        await store.apply(arrivals[:size], school)
        del arrivals[:size]
    assert snapshot(school) == wanted_by([patch for patch in history if patch.version == 4])


async def test_two_schools_that_use_the_same_ids_share_no_node(store, snapshot):
    ours, theirs = uuid4(), uuid4()
    fields = {"aggregate": "a", "owner": "extract"}
    await store.apply([PatchIssued(**fields, version=1, nodes=[Node(ref=concept("a"))])], ours)
    await store.apply([PatchIssued(**fields, version=2)], theirs)
    assert (list(snapshot(ours)), list(snapshot(theirs))) == (["a"], [])


async def test_a_wrong_password_stops_the_start_by_name(stores):
    settings = load_settings(GraphWriterSettings, stores | {"JOURNEY_NEO4J_PASSWORD": "a guess"})
    with pytest.raises(BadSettings, match="JOURNEY_NEO4J_PASSWORD"):
        async with open_store(settings):
            pass


def test_the_bulk_lane_is_written_too(installation):
    school = uuid4()
    node = Node(ref=Ref("Student", "s1"))
    patch = BulkPatchIssued(aggregate="student/s1", owner="mastery", version=1, nodes=[node])
    installation.topics.publish(school, patch)
    query = "MATCH (student:Student {institution: $school}) RETURN student.id AS id"
    assert until(lambda: installation.cypher(query, school=str(school))) == [{"id": "s1"}]


def test_the_service_refuses_a_verified_link_without_an_approver_and_writes_the_next(installation):
    school = uuid4()

    def patch(name, proof):
        start = Ref("ContentChunk", name)
        edge = Edge(start=start, type="TEACHES_VERIFIED", end=concept(name), properties=proof)
        return PatchIssued(aggregate="same", owner="extract", version=len(proof), edges=[edge])

    when = {"verified_at": "2026-01-01T00:00:00Z"}
    unapproved = patch("unapproved", when).model_copy(update={"version": 9})
    topics = installation.topics
    topics.publish(school, unapproved, patch("approved", when | {"verified_by": "a person"}))
    query = "MATCH ()-[e:TEACHES_VERIFIED {institution: $school}]->() RETURN e.verified_by AS by"
    assert until(lambda: installation.cypher(query, school=str(school))) == [{"by": "a person"}]
    (letter,) = [each for each in topics.dead_letters() if each.service == "graph-writer"]
    assert (
        letter.cause == "TEACHES_VERIFIED is HUMAN_APPROVED and needs verified_by and verified_at"
    )
