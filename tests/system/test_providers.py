"""The path with Claude and Voyage, through their SDKs."""

import io
import json
import os
from contextlib import ExitStack

import pytest
from pptx import Presentation

from tests.harness.course_map import ILOS, OBJECTIVES, CourseMap
from tests.harness.decks import SLIDES
from tests.harness.questions import QUESTIONS
from tests.harness.school import DRUGS, LECTURE
from tests.harness.waiting import PATIENCE, until
from tests.ingest.parsing.files import add_diagram, deck_of, photographed, picture_deck, saved
from tests.standins.claude import ClaudeStandIn
from tests.standins.claude_replies import PICTURE_TEXT
from tests.standins.voyage import VoyageStandIn
from tests.system.checks import assert_consistent, events_lost, restarted_with, wait_until_quiet

KEYED = ("ingest", "embed", "extract", "generation", "curriculum")


class Keyed:
    def __init__(self, system, claude, voyage):
        self.system, self.claude, self.voyage = system, claude, voyage
        self.settings = claude.settings | voyage.settings

    def vignette_prompts(self):
        return [json.dumps(request["messages"]) for request in self.claude.requests_of("vignette")]


@pytest.fixture(scope="module")
def stand_ins(installed):
    with ExitStack() as held:
        keyed = Keyed(installed, *map(held.enter_context, (ClaudeStandIn(), VoyageStandIn())))
        held.enter_context(restarted_with(installed, *KEYED, **keyed.settings))
        # Earlier documents are embedded again, and would use up the tests' faults.
        wait_until_quiet(installed)
        yield keyed


@pytest.fixture
def keyed(stand_ins):
    stand_ins.system.start(*KEYED, **stand_ins.settings)
    stand_ins.claude.requests.clear()
    return stand_ins


def walk_the_keyed_path(school):
    document = school.upload()
    assert (document["status"], document["warnings"]) == ("ready", [])
    providers = {stage["name"]: stage["provider"] for stage in document["stages"]}
    assert (providers["embedded"], providers["extracted"]) == ("voyage-4", "claude-haiku-5-5")
    (hit,) = school.teacher.get("/v1/search", q="vitamin K anticoagulant", limit=1)["items"]
    assert "Warfarin" in hit["text"]
    school.confirm(*DRUGS)
    draft = school.draft()
    school.settle(draft["task"], "approve")
    item = school.teacher.get(f"/v1/items/{draft['id']}")
    assert (item["status"], item["style"]) == ("approved", "vignette")
    assert item["provider"] == "claude-sonnet-5-6"
    assert len([option for option in item["options"] if option["reason"]]) == 5
    assert all(source["quote"] in LECTURE for source in item["sources"])
    assert_consistent(school.installation)
    spending = {row["model"]: row for row in school.admin.get("/v1/spending")}
    assert len(spending) == 4
    assert all(row["dollars"] > 0 for row in spending.values())
    return item, spending


@pytest.mark.live
def test_the_path_with_real_keys(school):
    keys = {
        name: os.environ[name] for name in ("JOURNEY_ANTHROPIC_API_KEY", "JOURNEY_VOYAGE_API_KEY")
    }
    with restarted_with(school.installation, *KEYED, **keys):
        print(json.dumps(walk_the_keyed_path(school), indent=2))


def test_the_path_outlasts_limits_overload_refusal_cut_off_json_and_broken_streams(keyed, school):
    claude, voyage = keyed.claude, keyed.voyage
    claude.fail_next("429", "529", "broken-stream", "refusal", "cut-off", kind="reading")
    claude.fail_next(
        "529", "early-end", "stream-error", "cut-off", "invented-quote", kind="vignette"
    )
    voyage.fail_next("429", "503", "short-count", kind="document")
    _, spending = walk_the_keyed_path(school)
    assert claude.pending_faults == voyage.pending_faults == []
    # The cut-off reply and the invented quote were paid for too.
    assert spending["claude-sonnet-5-6"]["calls"] == 4 + 2


def test_a_refused_vignette_fails_its_run_with_the_cause_and_nothing_stands_in(keyed, school):
    school.upload()
    school.confirm(*DRUGS)
    keyed.claude.fail_next("refusal", kind="vignette")
    run = school.ended(school.start_run("Digoxin"))
    assert (run["status"], run["item"]) == ("failed", None)
    assert "refused" in run["error"]
    assert school.teacher.get("/v1/items")["items"] == []


def test_a_bad_key_fails_the_document_by_name_and_sending_it_again_retries(keyed, school):
    keyed.claude.fail_next("401", kind="reading")
    failed = school.upload()
    assert "JOURNEY_ANTHROPIC_API_KEY" in failed["error"]
    assert school.tasks() == []
    again = school.upload()
    assert (again["id"], again["status"]) == (failed["id"], "ready")


def test_a_long_wait_shows_its_cause_on_the_document_and_on_the_run(keyed, school):
    def overloaded(kind):
        keyed.claude.fail_next(*["529"] * 6, kind=kind)

    def shows_the_wait(work):
        return until(
            lambda: "Waiting: Claude is over" in str(school.teacher.get(work["status_url"]))
        )

    overloaded("reading")
    document = school.send_file()
    assert shows_the_wait(document)
    assert "Waiting" not in str(school.processed(document["id"]))
    school.confirm(*DRUGS)
    overloaded("vignette")
    run = school.start_run("Digoxin")
    assert shows_the_wait(run)
    assert school.ended(run)["waiting"] is None


def test_a_concept_that_claude_cannot_quote_is_dropped(keyed, school):
    keyed.claude.fail_next("invented-quote", kind="reading")
    assert school.upload()["status"] == "ready"
    assert school.teacher.get(f"/v1/courses/{school.course}/concepts")["items"] == []


def test_the_same_text_is_paid_for_once(keyed, school):
    school.upload()
    paid = len(keyed.claude.requests), len(keyed.voyage.requests)
    assert school.upload(course=school.add_course("CV-2"))["status"] == "ready"
    assert (len(keyed.claude.requests), len(keyed.voyage.requests)) == paid


def test_only_verified_links_reach_the_prompt(keyed, school):
    school.upload()
    school.confirm("Digoxin", "Furosemide")
    school.settle(school.task("Warfarin")["id"], "reject")
    school.draft()
    (prompt,) = keyed.vignette_prompts()
    assert [drug for drug in DRUGS if drug in prompt] == ["Digoxin", "Furosemide"]


def test_a_link_revoked_a_moment_ago_reaches_no_prompt_even_before_its_event_does(keyed, school):
    system = school.installation
    school.upload()
    digoxin, furosemide = school.confirm("Digoxin", "Furosemide")
    with events_lost(system, "review", "journey.task.decided.v1"):
        school.decide(furosemide, "undo")
        school.draft()
        school.decide(digoxin, "undo")
        assert school.ended(school.start_run("Digoxin"))["pause"]["at"] == "confirmation"
    (prompt,) = keyed.vignette_prompts()
    assert "Furosemide" not in prompt


def test_a_document_withdrawn_a_moment_ago_reaches_no_prompt(keyed, school):
    system = school.installation
    document = school.upload()
    school.confirm(*DRUGS)
    with events_lost(system, "ingest", "journey.document.chunked.v1"):
        school.teacher.call("DELETE", document["status_url"])
        run = school.start_run("Digoxin")
        until(lambda: "has just changed" in str(school.teacher.get(run["status_url"])["waiting"]))
    assert system.journey("republish", "ingest", "--institution", school.id).returncode == 0
    wait_until_quiet(system)
    assert "No document of this course teaches" in school.ended(run)["error"]
    assert keyed.vignette_prompts() == []


def test_confirming_more_during_a_call_does_not_pay_for_it_again(keyed, school):
    school.upload()
    school.confirm("Digoxin", "Furosemide")
    hold = keyed.claude.hold("vignette")
    run = school.start_run("Digoxin")
    assert hold.arrived.wait(PATIENCE)
    school.confirm("Warfarin")
    hold.release()
    assert (school.ended(run)["status"], len(keyed.vignette_prompts())) == ("drafted", 1)


def test_questions_get_the_same_tags_with_voyage(keyed, school):
    item = school.item(school.take_items(QUESTIONS)["items"][0]["item"])
    assert (item["system"], item["discipline"]) == ("CV", "PHAR")


def test_a_change_of_embedding_model_reaches_earlier_documents(keyed, school):
    school.upload()
    with restarted_with(school.installation, "embed"):
        found = until(lambda: (now := school.teacher.get("/v1/search", q="heart"))["items"] and now)
    assert found["model"] == "all-MiniLM-L6-v2"


@pytest.mark.parametrize("revoked", ["Furosemide", "Digoxin"])
def test_a_link_revoked_during_a_call_is_in_no_later_prompt_and_no_item(keyed, school, revoked):
    school.upload()
    tasks = dict(zip(DRUGS, school.confirm(*DRUGS), strict=True))
    hold = keyed.claude.hold("vignette")
    run = school.start_run("Digoxin")
    assert hold.arrived.wait(PATIENCE)
    school.decide(tasks[revoked], "undo")
    hold.release()
    run, (first, *later) = school.ended(run), keyed.vignette_prompts()
    assert revoked in first
    if revoked == "Digoxin":
        assert (run["status"], later) == ("paused", [])
        assert [each["task"] for each in run["pause"]["confirmations"]] == [tasks[revoked]]
    else:
        assert (run["status"], [revoked in prompt for prompt in later]) == ("drafted", [False])


def test_a_run_killed_during_a_call_resumes_and_checks_its_evidence_again(keyed, school):
    system = school.installation
    school.upload()
    tasks = dict(zip(DRUGS, school.confirm(*DRUGS), strict=True))
    hold = keyed.claude.hold("vignette")
    run = school.start_run("Digoxin")
    assert hold.arrived.wait(PATIENCE)
    steps = school.teacher.get(run["status_url"])["steps"]
    assert [step["name"] for step in steps if step["status"] == "running"] == ["vignette_builder"]
    system.kill("generation")
    system.end_leases("generation")
    school.decide(tasks["Warfarin"], "undo")
    system.start("generation", **keyed.settings)
    assert school.ended(run)["status"] == "drafted"
    assert ["Warfarin" in prompt for prompt in keyed.vignette_prompts()] == [True, False]
    wait_until_quiet(system)
    assert len(school.teacher.get("/v1/items")["items"]) == 1


def test_claude_reads_a_picture_slide_once_and_the_passage_says_so(school, keyed):
    image = photographed("What the stand-in cannot see.")
    document = school.upload(picture_deck(image), "a.pptx")
    chunks = school.teacher.get(f"/v1/documents/{document['id']}/chunks")["items"]
    (chunk,) = [each for each in chunks if each["transcribed_by"]]
    assert (chunk["text"], chunk["slide"], chunk["heading"]) == (PICTURE_TEXT, 1, "Filtration")
    assert chunk["transcribed_by"].startswith("claude")
    assert any("picture" in warning for warning in document["warnings"])

    replay = school.admin.post("/v1/replays", {"all": True}, 202)
    until(lambda: school.admin.get(replay["status_url"])["finished"])
    assert len(keyed.claude.requests_of("picture")) == 1


def test_diagrams_are_read_once_the_budget_allows_and_outlast_an_edit_and_a_failure(keyed, school):
    deck = Presentation(io.BytesIO(deck_of([(drug, [SLIDES[drug]], "") for drug in DRUGS[:2]])))
    add_diagram(deck.slides[0], "red")
    school.admin.put("/v1/budget", {"monthly_dollars": 0})
    document = school.send_file(saved(deck), "heart.pptx")["id"]
    path = f"/v1/documents/{document}"

    def passages():
        chunks = school.teacher.get(f"{path}/chunks")["items"]
        return [(chunk["id"], chunk["slide"], chunk["transcribed_by"]) for chunk in chunks]

    def replace():
        school.teacher.call("POST", f"{path}/versions", files={"file": ("heart.pptx", saved(deck))})
        return school.processed(document)

    typed = until(passages)
    assert [(slide, reader) for _, slide, reader in typed] == [(1, None), (2, None)]
    (warning,) = school.teacher.get(path)["warnings"]
    assert warning.startswith("Slide 1: a picture will be read later (the school's budget")
    assert keyed.claude.requests_of("picture") == []

    school.admin.put("/v1/budget", {"monthly_dollars": 5})
    first, diagram, second = until(lambda: len(now := passages()) == 3 and now)
    assert ([first, second], diagram[1:]) == (typed, (1, "claude-sonnet-5-6"))
    assert school.processed(document)["status"] == "ready"
    (task,) = school.confirm("Furosemide")

    deck.slides[0].placeholders[1].text += " Its margin of safety is narrow."
    add_diagram(deck.slides[1], "blue")
    keyed.claude.fail_next("refusal", kind="picture")
    replaced = replace()
    assert (replaced["status"], passages()[1:]) == ("ready", [diagram, second])
    assert any(text.startswith("Slide 2: the picture was not") for text in replaced["warnings"])
    assert len(keyed.claude.requests_of("picture")) == 2
    assert school.teacher.get(f"/v1/review/tasks/{task}")["status"] == "approved"

    with restarted_with(school.installation, "ingest"):
        school.teacher.call("POST", f"{path}/versions", data={"title": "Heart"})
        assert school.processed(document)["version"] == replaced["version"] + 1
        assert diagram in passages()


def test_claude_ranks_ilos_once_the_schools_budget_allows_it(keyed, school):
    school.admin.put("/v1/budget", {"monthly_dollars": 0})
    school.take("ilos", ILOS)
    school.take("objectives", OBJECTIVES)
    until(lambda: keyed.system.count("curriculum.jobs WHERE waits > 0"))
    assert keyed.claude.requests_of("ranking") == []
    school.admin.put("/v1/budget", {"monthly_dollars": 5})
    course = CourseMap(school).ready()
    (suggestion,) = course.slo("digoxin")["suggestions"]
    assert suggestion["provider"] == "claude-haiku-5-5"
    assert suggestion["target"] == course.ilo("ILO-2")["id"]
    until(lambda: school.admin.get("/v1/budget")["spent_dollars"] > 0)
    asked = len(keyed.claude.requests_of("ranking"))
    school.teacher.put(f"{course.path}/suggestions")
    course.ready()
    assert len(keyed.claude.requests_of("ranking")) == asked
