"""Each way through the workflow, with Claude's stand-in."""

import json
import re

import pytest

from tests.harness.school import LECTURE
from tests.harness.waiting import until
from tests.standins.claude import prompt_of
from tests.standins.claude_items import option

ONE_TRY = ["plan", "vignette", "lead_in", "options", "tags", "solution", "critique"]


def calls(claude):
    return [claude.kind_of(each) for each in claude.requests]


def prompts(claude, kind):
    return [prompt_of(each) for each in claude.requests_of(kind)]


def another_letter(reply, prompt):
    return {"answer": "B" if reply["answer"] == "A" else "A"}


def with_a_catch_all(reply, prompt):
    return {"options": [*reply["options"][:4], option("None of the above", False)]}


def test_a_sound_item_goes_through_each_step_once_and_is_confirmed_with_one_click(school, claude):
    item = school.draft()
    assert calls(claude) == ONE_TRY
    models = [re.search("haiku|sonnet|opus", each["model"])[0] for each in claude.requests]
    assert models == ["haiku", "sonnet", "sonnet", "sonnet", "haiku", "sonnet", "opus"]
    assert (item["route"], item["findings"], set(item["rules"].values())) == (
        "confirm",
        [],
        {"passed"},
    )
    assert 150 <= len(item["vignette"].split()) <= 200
    assert item["sources"][0]["quote"] in LECTURE
    assert all(each["misconception"] for each in item["options"] if not each["correct"])
    assert len(item["provenance"]["prompts"]) == len(ONE_TRY)
    spent = until(
        lambda: (it := school.admin.get("/v1/spending")) and sum(r["calls"] for r in it) == 7 and it
    )
    assert item["provenance"]["dollars"] == pytest.approx(sum(row["dollars"] for row in spent))
    (blind,) = prompts(claude, "solution")
    assert not re.search("correct|reason", json.dumps({**blind, "rules": None}))

    slo = school.map.slo("digoxin")["id"]
    assert item["suggestions"][0]["objective"] == slo
    assert school.edges("ASSESSES") == {}
    school.settle(item["task"], "approve", choice=slo)
    (assessed,) = school.edges("ASSESSES").values()
    assert assessed["verified_by"] == school.teacher.id
    assert school.item(item["id"])["objectives"] == [slo]
    assert list(school.edges("AT_MILLER")) == ["knows how"]
    assert until(lambda: list(school.edges("HAS_MISCONCEPTION"))) == ["confused concepts"]
    assert {"mechanism", "adverse effect"} < school.edges("ASSESSED_BY").keys()
    assert len(school.edges("INSTANTIATES")) == 1


def test_manual_mode_pauses_at_all_four_and_each_pause_can_be_answered(school, claude):
    run = school.ended(school.start_run("Digoxin", mode="manual"))
    assert (run["pause"]["at"], calls(claude)) == ("context", ["plan"])
    assert run["context"]["passages"][0]["text"] in LECTURE
    run = school.ended(school.act(run, "redo", wishes={"shell": "adverse_effect"}))
    assert (run["pause"]["at"], run["context"]["plan"]["shell"]) == ("context", "adverse_effect")

    first = school.ended(school.act(run))
    run = school.ended(school.act(first, "redo", instruction="Make her a child."))
    assert (first["pause"]["at"], run["pause"]["at"]) == ("vignette", "vignette")
    assert prompts(claude, "vignette")[1]["teacher_says"][-1] == "Make her a child."
    school.act(run, edit={"lead_in": "Too soon?"}, status=422)
    vignette = run["draft"]["vignette"] + " She keeps bees."

    run = school.ended(school.act(run, edit={"vignette": vignette}))
    assert (run["pause"]["at"], len(run["draft"]["options"])) == ("options", 5)
    run = school.ended(school.act(run))
    assert run["pause"]["at"] == "warnings"
    run = school.ended(school.act(run))
    assert school.item(run["item"])["vignette"] == vignette
    school.act(run, status=409)


def test_checkpoints_pause_after_the_options_and_only_on_warnings(school, claude):
    run = school.ended(school.start_run("Digoxin", mode="checkpoints"))
    assert run["pause"]["at"] == "options"
    assert school.ended(school.act(run))["status"] == "drafted"

    claude.alter("solution", {"flaws": [{"rule": "N06", "message": "It rambles."}]})
    run = school.ended(school.start_run("Digoxin", mode="checkpoints", pauses=["warnings"]))
    assert (run["pause"]["at"], run["draft"]["findings"][0]["message"]) == (
        "warnings",
        "It rambles.",
    )
    colleague = school.add_person("colleague", "faculty", school.course)
    school.act(run, by=colleague, status=403)
    run = school.ended(
        school.act(run, by=school.director, edit={"lead_in": "Which drug is meant?"})
    )
    item = school.item(run["item"])
    assert (item["lead_in"], item["findings"]) == ("Which drug is meant?", [])


def test_a_score_that_is_a_little_short_goes_to_full_review(school, claude):
    claude.alter("critique", {"faithfulness": 0.85})
    item = school.draft()
    assert (item["route"], item["rules"]["X01"], calls(claude)) == ("review", "warns", ONE_TRY)


def test_a_poor_item_is_written_again_knowing_why(school, claude):
    claude.alter(
        "critique", {"distractor_plausibility": [0.9, 0.2, 0.9, 0.9]}, {"bloom_alignment": False}
    )
    run = school.ended(school.start_run("Digoxin"))
    assert (run["status"], calls(claude)) == ("drafted", ONE_TRY * 3)
    assert "plausibility is 0.20" in str(prompts(claude, "plan")[1]["rejected_drafts"])
    assert len({json.dumps(each["suggested_case"]) for each in prompts(claude, "vignette")}) == 3
    assert school.item(run["item"])["provenance"]["dollars"] == run["dollars"]


def test_after_three_regenerations_the_run_shows_why_and_the_bank_gets_nothing(school, claude):
    before = school.teacher.get("/v1/items")["items"]
    claude.alter("critique", *[{"clinical_accuracy": 0.6, "remarks": "The dose is lethal."}] * 4)
    run = school.ended(school.start_run("Digoxin"))
    assert (run["status"], len(run["tries"]), calls(claude)) == ("failed", 4, ONE_TRY * 4)
    assert "accuracy is 0.60" in run["error"]
    assert "The dose is lethal." in run["error"]
    assert school.teacher.get("/v1/items")["items"] == before
    school.act(run, "resume", 409)
    indexed = "embed.questions WHERE institution = $1"
    until(lambda: school.installation.count(indexed, school.id) == len(before))


def test_the_validator_corrects_what_code_blocks_and_what_the_blind_answer_disputes(school, claude):
    claude.alter("options", with_a_catch_all)
    claude.alter("solution", another_letter)
    item = school.draft()
    assert calls(claude) == [*ONE_TRY[:5], "rewrite", "solution", "rewrite", *ONE_TRY[5:]]
    assert [each["findings"][0][:3] for each in prompts(claude, "rewrite")] == ["N07", "N22"]
    assert (item["route"], item["findings"]) == ("confirm", [])


def test_a_disagreement_that_outlasts_two_corrections_blocks_that_draft(school, claude):
    def also_another(reply, prompt):
        return {"also_defensible": [another_letter(reply, prompt)["answer"]]}

    claude.alter("solution", another_letter, another_letter, also_another)
    run = school.ended(school.start_run("Digoxin"))
    blocked, passed = run["tries"]
    assert (blocked["findings"][0]["rule"], blocked["scores"], passed["faults"]) == (
        "N22",
        None,
        [],
    )
    assert [calls(claude).count(kind) for kind in ("rewrite", "critique")] == [2, 1]


def test_a_persons_edit_is_never_rewritten_and_cannot_be_approved_while_it_is_blocked(
    school, claude
):
    run = school.ended(school.start_run("Digoxin", mode="checkpoints", pauses=["options"]))
    lead_in = "Each of these is being described EXCEPT which?"
    item = school.item(school.ended(school.act(run, edit={"lead_in": lead_in}))["item"])
    assert (item["lead_in"], item["route"], claude.requests_of("rewrite")) == (
        lead_in,
        "review",
        [],
    )
    assert "N04" in school.settle(item["task"], "approve")["problem"]


def test_a_duplicate_of_a_banked_item_is_dropped_before_it_is_judged(school, claude):
    first = school.draft("Warfarin")
    claude.requests.clear()
    claude.alter("vignette", {"vignette": first["vignette"]})
    run = school.ended(school.start_run("Warfarin"))
    assert run["status"] == "drafted"
    # If its options fall in the same order too, the tags can come from the cache.
    assert calls(claude) in (ONE_TRY[:5] + ONE_TRY, ONE_TRY[:4] + ONE_TRY)
    assert first["id"] in run["tries"][0]["faults"][0]
    assert first["lead_in"] in prompts(claude, "plan")[0]["already_asked"][0]


def test_claude_may_decline_and_a_failed_run_resumes_at_its_step(school, claude):
    claude.alter("plan", {"obstacle": "unsound_passages"})
    assert "medically wrong" in school.ended(school.start_run("Digoxin"))["error"]
    claude.requests.clear()
    claude.fail_next("401", kind="tags")
    run = school.ended(school.start_run("Digoxin"))
    assert (run["status"], run["steps"][5]["status"]) == ("failed", "stopped")
    assert school.ended(school.act(run, "resume"))["status"] == "drafted"
    assert calls(claude) == [*ONE_TRY[:5], *ONE_TRY[4:]]


def test_a_spent_budget_stops_spending_until_it_is_raised(school, claude):
    school.admin.put("/v1/budget", {"monthly_dollars": 0})
    run = school.start_run("Digoxin")
    assert "budget" in until(lambda: school.teacher.get(run["status_url"])["waiting"])
    assert claude.requests == []
    school.admin.put("/v1/budget", {"monthly_dollars": None})
    assert (school.ended(run)["status"], calls(claude)) == ("drafted", ONE_TRY)


def test_review_mode_applies_an_edit_checks_it_again_and_shows_the_difference(school, claude):
    item = school.draft()
    school.settle(item["task"], "approve")
    path = f"/v1/items/{item['id']}/revisions"
    claude.requests.clear()
    run = school.ended(
        school.teacher.post(path, {"version": 1, "instruction": "Make her pregnant"})
    )
    assert calls(claude) == ["rewrite", "solution", "critique"]
    assert [each["name"] for each in run["steps"]][:4] == [
        "load_item",
        "apply_edit",
        "revalidate",
        "critic",
    ]
    assert run["diff"] == [
        {
            "field": "vignette",
            "before": item["vignette"],
            "after": item["vignette"] + " She is pregnant.",
        }
    ]
    second = school.item(item["id"])
    assert (second["version"], second["route"], second["edited_by"]) == (
        2,
        "confirm",
        school.teacher.id,
    )
    assert school.teacher.get(f"/v1/items/{item['id']}/versions/1")["status"] == "approved"
    school.teacher.post(path, {"version": 1}, 409)

    others = [each for each in second["options"] if not each["correct"]]
    rekeyed = [each | {"correct": each is others[0]} for each in second["options"]]
    run = school.ended(school.teacher.post(path, {"version": 2, "edit": {"options": rekeyed}}))
    third = school.item(item["id"])
    assert [each["field"].split()[0] for each in run["diff"]] == ["reason", "reason", "key"]
    assert third["rules"]["N22"] == "blocks"
    assert school.settle(third["task"], "approve")["status"] == "refused"
    waiver = {"rule": "N22", "reason": "I am sure."}
    school.director.post(f"/v1/items/{item['id']}/waivers", waiver, 409)
