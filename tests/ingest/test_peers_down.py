"""ingest calls nobody, so it goes on while the services whose events it reads are down."""

from journey_contracts.common_events import CostIncurred
from tests.harness.installation import Installation, own_corner
from tests.harness.peers import with_peers
from tests.harness.school import SUBMITTED, School, inline_upload
from tests.harness.topics import binary
from tests.harness.waiting import until
from tests.system.checks import wait_until_quiet


def test_files_are_parsed_while_curriculum_and_accounts_are_down(stores, tmp_path):
    services = with_peers("ingest")
    with own_corner(stores) as corner, Installation(corner, tmp_path, services) as system:
        system.launch("accounts")
        system.launch("curriculum")
        system.start_all_but("accounts", "curriculum")
        system.start("accounts", "curriculum")
        school = School(system)
        topics = school.integration.topics
        documents = f"/v1/courses/{school.course}/documents"
        assert school.teacher.get(documents)["items"] == []

        def is_parsed(document):
            stages = school.teacher.get(document["status_url"])["stages"]
            return {stage["name"]: stage["state"] for stage in stages}["parsed"] == "done"

        system.stop("curriculum")
        system.topics.send(topics["uploads"], binary(SUBMITTED, inline_upload(), "e1"))
        assert school.result_of("e1")["accepted"]

        system.stop("accounts")
        uploaded = school.send_file("Renin cleaves angiotensinogen.", "kidney.md")
        until(lambda: is_parsed(uploaded))

        system.start("accounts", "curriculum")
        in_new_course = school.send_file(course=school.add_course("CV-2"))
        assert school.admin.get(f"{in_new_course['status_url']}/versions")[0]["change"] == "added"

        outlast_an_upgrade(school)


def outlast_an_upgrade(school):
    """It starts with no courses, and reads costs, whose topic has long lost its first events."""
    system = school.installation
    wait_until_quiet(system)
    system.stop("others")
    system.sql("DELETE FROM ingest.read_models")
    system.sql("UPDATE ingest.migrations SET applied_at = now() WHERE name LIKE '%read_models%'")
    cost = CostIncurred(service="extract", model="m", input_tokens=1, output_tokens=1, dollars=1)
    system.topics.publish(school.id, cost)
    until(lambda: system.count("accounts.costs"))
    system.topics.drop_all()
    upload = binary(SUBMITTED, inline_upload("Renin is an enzyme.", id="lms-2"), "e2")
    system.topics.send(school.integration.topics["uploads"], upload)

    system.start_all_but("accounts", "curriculum")
    until(lambda: system.count("ingest.jobs WHERE name = 'TakeSubmission' AND waits > 0"))
    assert system.journey("republish", "curriculum", "--institution", school.id).returncode == 0
    assert school.result_of("e2")["accepted"]
    # embed was not upgraded, so it takes the same gap for a loss.
    assert [letter.service for letter in system.topics.dead_letters()] == ["embed"]
