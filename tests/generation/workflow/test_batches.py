from collections import Counter

import pytest

from tests.harness.waiting import PATIENCE, until
from tests.standins.claude import prompt_of


def propose(school, status=201, by=None, **asked):
    return (by or school.director).post(f"/v1/courses/{school.course}/batches", asked, status)


def steer(school, batch, action, status=200):
    return school.act(batch, action, status, by=school.director)


def statuses(batch):
    return Counter(each["status"] for each in batch["queue"])


def test_a_batch_is_priced_first_runs_five_at_a_time_and_resumes_after_a_cancel(school, claude):
    propose(school, 403, school.teacher, scope="gaps")
    batch = propose(school, scope="gaps", count=10)
    assert (batch["status"], claude.requests) == ("proposed", [])
    assert batch["estimate"]["warning"] is None
    assert [bool(each["objective"]) for each in batch["queue"][:6]] == [True] * 2 + [False] * 4

    holds = [claude.hold("tags") for _ in range(5)]
    steer(school, batch, "start")
    assert all(hold.arrived.wait(PATIENCE) for hold in holds)
    assert statuses(school.director.get(batch["status_url"])) == {"running": 5, "queued": 5}
    assert statuses(steer(school, batch, "cancel")) == {"cancelled": 10}
    for hold in holds:
        hold.release()
    paid = "generation.paid_results WHERE institution = $1"
    until(lambda: school.installation.count(paid, school.id) == len(claude.requests) == 25)
    steer(school, batch, "start", 409)
    steer(school, batch, "resume")
    batch = school.once(batch["status_url"], "finished")
    assert (statuses(batch), len(claude.requests)) == ({"drafted": 10}, 70)
    assert (
        batch["dollars"] < batch["estimate"]["dollars"] < batch["estimate"]["dollars_with_retries"]
    )

    cases = [prompt_of(each)["suggested_case"] for each in claude.requests_of("vignette")]
    assert Counter(case["sex"] for case in cases) == {"female": 5, "male": 5}
    assert len({case["setting"] for case in cases}) == 7
    items = school.teacher.get("/v1/items")["items"]
    keys = Counter([each["correct"] for each in item["options"]].index(True) for item in items)
    assert sorted(keys) == [0, 1, 2, 3, 4]
    assert max(keys.values()) == 2

    school.settle(
        next(it for it in items if it["concept_name"] == "Digoxin")["task"],
        "approve",
        choice=school.map.slo("digoxin")["id"],
    )
    assert "Digoxin" not in {
        each["concept_name"] for each in propose(school, scope="gaps")["queue"]
    }
    assert len(school.teacher.get("/v1/batches")["items"]) == 2


def test_of_two_alike_in_one_batch_the_later_is_written_again_and_an_item_has_three_tries(
    school, claude
):
    same = {"vignette": "A 50-year-old man takes a drug that " + "has one use and " * 37 + "works."}
    claude.alter("vignette", *[same] * 4)
    batch = steer(school, propose(school, concepts=["Warfarin"], count=2), "start")
    batch = school.once(batch["status_url"], "finished")
    assert sorted((it["status"], it["tries"]) for it in batch["queue"]) == [
        ("drafted", 1),
        ("failed", 3),
    ]


def test_a_template_keeps_parameters_for_the_course(school):
    path = f"/v1/courses/{school.course}/generation-templates"
    for week in (1, 2):
        saved = school.teacher.post(path, {"name": "Weekly", "parameters": {"week": week}}, 201)
    (template,) = school.director.get(path)
    (entry,) = propose(school, by=school.teacher, **template["parameters"])["queue"]
    assert entry["concept_name"] == "Warfarin"
    school.teacher.call("DELETE", f"{path}/{saved['id']}", 204)
    assert school.teacher.get(path) == []


def test_a_schools_own_shell_reaches_the_prompt_and_the_graph(school, claude):
    shell = {
        "title": "Counselling",
        "task": "Advise.",
        "bloom": [3, 4],
        "lead_ins": ["What advice?"],
    }
    school.admin.put("/v1/task-shells/counselling", shell)
    assert school.draft(shell="counselling")["provenance"]["shell"] == "counselling"
    assert prompt_of(claude.requests_of("lead_in")[0])["plan"]["lead_ins"] == ["What advice?"]
    until(lambda: "counselling" in school.edges("ASSESSED_BY"))
    school.admin.put("/v1/task-shells/counselling", shell | {"enabled": False})
    school.start_run("Digoxin", 422, shell="counselling")
    assert len(school.teacher.get("/v1/task-shells")) > 12


def test_the_golden_set_is_scored_nightly_and_a_drop_alerts_the_admin(school, claude):
    system = school.installation
    chosen = [school.draft(drug)["id"] for drug in ("Digoxin", "Warfarin")]
    banked = len(school.teacher.get("/v1/items")["items"])
    school.admin.put("/v1/golden-set", {"items": chosen})

    def scored(count):
        def latest():
            scorings = school.admin.get("/v1/golden-set")["scorings"]
            return len(scorings) == count and scorings[0]["result"]

        return until(latest)

    system.sql("UPDATE generation.jobs SET due_at = now() WHERE name = 'ScoreNightly'")
    first = scored(1)
    assert (first["mean"], first["alert"]) == (pytest.approx(5.6 / 6, abs=1e-4), None)
    assert system.count("generation.jobs WHERE name = 'ScoreNightly' AND due_at > now()") == 1
    claude.alter("critique", *[{"clinical_accuracy": 0.6}] * 2)
    school.admin.post("/v1/golden-set/scorings", None, 202)
    assert scored(2)["drop"] == pytest.approx(0.4 / 6, abs=1e-4)
    (told,) = until(
        lambda: school.admin.get("/v1/notifications", kind="quality_regression")["items"]
    )
    assert "fallen by 0.07" in str(told)
    assert len(school.teacher.get("/v1/items")["items"]) == banked
