"""An import of questions shows what it changes, asks before it destroys, and can be taken back."""

import asyncpg

from journey_item_bank.service import service
from journey_runtime.settings import variable
from tests.harness.course_map import ILOS
from tests.harness.imports import path_of, to_confirm, undo, values
from tests.harness.questions import QUESTIONS
from tests.harness.waiting import run

REKEYED = QUESTIONS.replace("Aspirin,,B", "Aspirin,,C")


def bank(school):
    return {item["outside_id"]: item for item in school.teacher.get("/v1/items")["items"]}


def key_of(item):
    return next(option["text"] for option in item["options"] if option["correct"])


def asked(school, content):
    doubts = to_confirm(school.take_items(content, apply=False))
    return {label.partition(":")[0]: why for label, why in doubts.items()}


def test_a_dry_run_shows_a_new_key_and_asks_before_it_destroys(school):
    school.take_items(QUESTIONS)
    report = school.take_items(REKEYED, apply=False)
    assert list(values(report).values()) == [{"Key": ("B. Digoxin", "C. Amlodipine")}]
    school.take_items(REKEYED, shown=report["fingerprint"])
    assert "Key goes back to what it was" in asked(school, QUESTIONS)["Q-1"]

    other = REKEYED.replace("supplies the diaphragm", "is hurt by a broken humerus")
    assert "wholly other words" in asked(school, other)["Q-3"]
    school.take_items(other, status=409)

    items = bank(school)
    school.teacher.put(f"/v1/items/{items['Q-3']['id']}/retirement", {"reason": "Too easy."})
    school.teacher.post(
        f"/v1/items/{items['Q-2']['id']}/versions", {"version": 1, "rationale": "R"}
    )
    doubts = asked(school, REKEYED.replace("Median", "Axillary").replace("Insulin", "Glucose"))
    assert ("was retired" in doubts["Q-3"], "has edited" in doubts["Q-2"]) == (True, True)
    assert "looks like a list of ILOs" in school.take_items(ILOS, status=422)["detail"]


def test_an_undo_retires_its_drafts_and_leaves_what_was_approved(school):
    first = school.take_items(QUESTIONS)
    school.settle(bank(school)["Q-1"]["task"], "approve")
    second = school.take_items(REKEYED.replace("Median,B,,Chest", "Axillary,B,,Nerves"))
    stranger = school.add_person("stranger", "faculty", school.add_course("REN-1"))
    stranger.get(path_of(first, "items"), 404)
    assert stranger.get("/v1/import-history/items")["items"] == []

    assert undo(school.teacher, second, "items") == {}
    items = bank(school)
    assert (key_of(items["Q-1"]), items["Q-3"]["category"]) == ("Digoxin", "Chest")
    assert items["Q-3"]["options"][-1]["text"] == "Median"
    (in_use,) = school.teacher.get("/v1/items", status="approved")["items"]
    assert in_use["version"] == 1

    ((label, why),) = undo(school.teacher, first, "items").items()
    assert (label[:3], "approved since" in why) == ("Q-1", True)
    assert [bank(school)[name]["status"] for name in ("Q-2", "Q-3")] == ["retired"] * 2

    again = school.take_items(QUESTIONS, use="practice")
    assert (again["counts"], len(items := bank(school))) == ({"unchanged": 1, "added": 2}, 3)
    assert (items["Q-3"]["status"], items["Q-3"]["use"]) == ("draft", "practice")


def test_imports_from_before_there_was_a_history_join_it(school):
    school.take_items(QUESTIONS)
    report = school.take_items(REKEYED + "Q-4,What colour is bile?,Green,Red,Blue,,,A,,,\n")

    async def migrate_again():
        url = school.installation.settings[variable("postgres_admin_url")]
        db = await asyncpg.connect(url, server_settings={"search_path": "item_bank"})
        for table in ("import_changes", "import_records"):
            await db.execute(f"DELETE FROM {table} WHERE institution = $1", school.id)
        await db.execute(next(service.migrations.glob("*_import_records.sql")).read_text())
        await db.close()

    run(migrate_again())
    latest, _ = school.teacher.get("/v1/import-history/items")["items"]
    assert (latest["imported_by_name"], latest["total_changes"]) == ("Sample teacher", 2)
    assert undo(school.teacher, report, "items") == {}
    assert (key_of(bank(school)["Q-1"]), bank(school)["Q-4"]["status"]) == ("Digoxin", "retired")


def test_approving_on_import_leaves_a_draft_that_was_edited_here(school, tmp_path):
    school.take_items(QUESTIONS)
    edit = {"version": 1, "rationale": "Not in the file."}
    school.teacher.post(f"/v1/items/{bank(school)['Q-3']['id']}/versions", edit)
    file = tmp_path / "quiz.csv"
    file.write_text(QUESTIONS)
    arguments = "item-bank", "import", file, "--apply", "--approve"
    done = school.installation.journey(*arguments, JOURNEY_TOKEN=school.teacher.token)
    assert done.returncode == 0, done.stderr
    assert [bank(school)[name]["status"] for name in ("Q-1", "Q-3")] == ["approved", "draft"]
