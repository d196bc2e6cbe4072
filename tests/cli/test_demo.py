"""The commands as a newcomer meets them, in a home of their own."""

import json
import socket
import subprocess

import httpx2
import pytest

from journey_cli.samples import sample_table
from tests.harness.installation import JOURNEY, outside_environment
from tests.harness.school import LECTURE
from tests.harness.waiting import until

pytestmark = pytest.mark.stack


@pytest.fixture(scope="module")
def journey(tmp_path_factory):
    folder = tmp_path_factory.mktemp("démo folder")
    environment = outside_environment() | {"JOURNEY_HOME": str(folder / "home")}

    def run(*arguments, code=0, stdin=None):
        command = [*JOURNEY, *map(str, arguments)]
        done = subprocess.run(
            command, env=environment, cwd=folder, input=stdin, capture_output=True, text=True
        )
        assert done.returncode == code, done.stderr
        return json.loads(done.stdout) if "--json" in arguments else done

    yield run
    run("down")


@pytest.fixture(scope="module")
def shown(journey, tmp_path_factory):
    """The demo on a user's file. tests/web runs it on the samples."""
    file = tmp_path_factory.mktemp("files") / "my [bold]lecture.md"
    file.write_text(LECTURE)
    return journey("demo", file)


def test_the_demo_leaves_everything_up(journey, shown):
    assert journey("status", "--json")["up"]
    assert journey("graph", "verify", "--json")["matches"]
    assert any(it["items_banked"] for it in journey("insights", "compliance", "--json")["entries"])
    assert {entry["service"] for entry in journey("logs", "ingest", "--json")} == {"ingest"}


def test_the_demo_takes_a_users_file_and_the_teachers_commands_go_on_from_there(
    journey, shown, tmp_path
):
    assert "in a teacher's place" in shown.stderr
    assert "Source: my [bold]lecture.md" in shown.stdout
    assert "The chain is complete" in shown.stdout
    assert shown.stdout.splitlines()[-1].endswith("/docs")
    *_, email, _, _, _, password = next(
        line for line in shown.stdout.splitlines() if "signs in as" in line
    ).split()
    journey("login", email, stdin="a wrong password\n", code=2)
    journey("login", email, stdin=f"{password}\n")

    more = tmp_path / "more.txt"
    more.write_text(
        "Clopidogrel is an antiplatelet drug that blocks the P2Y12 receptor of platelets."
    )
    assert [each["status"] for each in journey("upload", more, "--json")] == ["ready"]
    assert "Clopidogrel" in journey("search", "platelet inhibition", "--json")[0]["text"]
    (task,) = [each["id"] for each in journey("tasks", "--json") if each["title"] == "Clopidogrel"]
    assert task in journey("generate", "clopidogrel", code=2).stderr
    journey("decide", "approve", task)
    until(lambda: "Question on Clopidogrel" in str(journey("tasks", "--kind", "item", "--json")))


def test_data_outlives_a_stop_and_a_taken_port_is_no_obstacle(journey, shown):
    before = journey("status", "--json")
    journey("down")
    findings = journey("doctor", "--json", code=1)["findings"]
    assert [each["part"] for each in findings] == ["Postgres", "Kafka", "Neo4j", "Services"]
    assert not journey("status", "--json", code=1)["up"]
    assert "`journey up`" in journey("search", "digoxin", code=1).stderr
    with socket.create_server(("127.0.0.1", httpx2.URL(before["url"]).port)):
        assert journey("up", "--json")["url"] != before["url"]
        assert "Digoxin" in journey("search", "digoxin", "--json")[0]["text"]


def test_the_demo_names_what_is_wrong_with_a_file(journey, tmp_path):
    (line,) = journey("demo", tmp_path / "missing.pdf", code=2).stderr.splitlines()
    assert "missing.pdf: No such file" in line
    (tmp_path / "empty.pdf").touch()
    assert "is empty" in journey("demo", tmp_path / "empty.pdf", code=2).stderr


def test_a_first_admin_sets_a_school_up_from_the_sample_spreadsheets(journey):
    journey("up")
    founding = "accounts", "bootstrap", "dean@school.example", "--name", "Sample dean"
    journey(*founding, "--school", "Sample school", stdin="a sample password\n")
    assert "dry run" in journey("import", "courses", sample_table("courses")).stdout
    refused = journey("import", "ilos", sample_table("ilos"), code=2)
    assert 'Row 7, Course: There is no course "DEMO-102"' in refused.stdout
    for kind in ("courses", "ilos", "roster"):
        journey("import", kind, sample_table(kind), "--apply")
    journey("import", "objectives", sample_table("objectives"), "--apply", "--verify")
    assert '"Apply","ILO-2",""' in journey("export", "objectives").stdout
