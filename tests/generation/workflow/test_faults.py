import socket
from collections import Counter
from contextlib import contextmanager

from journey_generation.runs.run import DRAFT_STEPS
from tests.harness.waiting import until
from tests.harness.workbench import Workbench
from tests.standins.claude import prompt_of
from tests.system.checks import restarted_with

# Its step is done and paid for, but the commit fails as in an outage, again and again.
_STALL = """
    CREATE FUNCTION generation.stall() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        IF OLD.step = OLD.specification->>'instructions' AND NEW.step IS DISTINCT FROM OLD.step THEN
            RAISE serialization_failure;
        END IF;
        RETURN NEW;
    END $$
"""


@contextmanager
def each_stalled_at_the_step_that_it_names(system):
    system.sql(_STALL)
    system.sql(
        "CREATE TRIGGER stall BEFORE UPDATE ON generation.runs "
        "FOR EACH ROW EXECUTE FUNCTION generation.stall()"
    )
    try:
        yield
    finally:
        system.sql("DROP FUNCTION generation.stall CASCADE")


def test_a_kill_after_each_step_repeats_no_call(school, claude):
    system = school.installation
    stalled = """
        generation.runs WHERE step = specification->>'instructions'
        AND id::text IN (SELECT payload->>'run' FROM generation.jobs WHERE waits > 0)
    """
    with each_stalled_at_the_step_that_it_names(system):
        runs = [school.start_run("Digoxin", instructions=step) for step in DRAFT_STEPS]
        until(lambda: system.count(stalled) == len(DRAFT_STEPS))
        system.kill("generation")
    # The leases of the dead process need not be waited out.
    system.sql("UPDATE generation.jobs SET due_at = now() WHERE name = 'AdvanceRun'")
    system.start("generation", **claude.settings)
    assert {school.ended(run)["status"] for run in runs} == {"drafted"}
    assert set(Counter(map(claude.kind_of, claude.requests)).values()) == {len(runs)}
    assert len(school.teacher.get("/v1/items")["items"]) == len(runs)


def test_with_neo4j_down_the_run_goes_on_from_verified_passages_alone_and_says_so(school, claude):
    system = school.installation
    until(
        lambda: (
            school.teacher.raw("GET", f"/v1/concepts/{school.draft()['concept']}/brief").is_success
        )
    )
    assert "Digoxin" in prompt_of(claude.requests_of("vignette")[-1])["brief"]
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        down = {"JOURNEY_NEO4J_URL": f"bolt://127.0.0.1:{deaf.getsockname()[1]}"}
        with restarted_with(system, "generation", **claude.settings, **down):
            run, watching = school.start_run("Digoxin"), Workbench(school.teacher)
            watching.watch(run["id"])
    system.start("generation", **claude.settings)
    (note,) = school.item(watching.state["draft"]["item"])["provenance"]["notes"]
    assert "knowledge graph does not answer" in note
    assert any(note in each for each in watching.said)
    prompt = prompt_of(claude.requests_of("vignette")[-1])
    assert (len(prompt["passages"]), prompt["brief"], prompt["paths"]) == (1, "", [])
