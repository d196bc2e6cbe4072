"""Imported questions that need a person: those with no key, and those not read faithfully."""

import base64

import asyncpg

from journey_item_bank.formats.detection import read_items
from journey_item_bank.formats.export_formats import EXPORTS
from journey_item_bank.service import service
from journey_runtime.settings import variable
from tests.harness.imports import undo
from tests.harness.questions import QUESTIONS, png
from tests.harness.waiting import run, until

KEYLESS = QUESTIONS.replace("Aspirin,,B", "Aspirin,,").replace("Median,B", "Median,")
PICTURED = f"""<quiz><question type="multichoice"><name><text>P-1</text></name>
<questiontext format="html"><text><![CDATA[<p>Which rhythm is this?</p>
<img src="@@PLUGINFILE@@/a.png"><img src="@@PLUGINFILE@@/lost.png">]]></text>
<file name="a.png" encoding="base64">{base64.b64encode(png()).decode()}</file></questiontext>
<answer fraction="100"><text>Atrial flutter</text></answer>
<answer fraction="0"><text>Sinus rhythm</text></answer>
<answer fraction="0"><text>Heart block</text></answer></question></quiz>"""


def bank(school, **query):
    return {item["outside_id"]: item for item in school.teacher.get("/v1/items", **query)["items"]}


def keys(item):
    return [option["text"] for option in item["options"] if option["correct"]]


def approval_is_refused(school, item):
    path = f"/v1/review/tasks/{item['task']}"
    school.once(path, "open")
    reply = school.teacher.raw("POST", f"{path}/decisions", json={"verdict": "approve"})
    assert reply.status_code == 409, reply.text
    return reply.json()["detail"]


def test_a_question_without_a_key_is_of_no_use_until_a_person_marks_one(school):
    report = school.take_items(KEYLESS)
    assert (report["counts"], report["skipped"]) == ({"added": 3}, [])
    assert [bool(question["key_doubt"]) for question in report["items"]] == [True, False, True]
    assert bank(school, needs_key=False).keys() == {"Q-2"}
    draft = bank(school, needs_key=True)["Q-1"]
    assert (draft["status"], keys(draft), draft["rules"]["N01"]) == ("draft", [], "blocks")
    assert "needs a key" in approval_is_refused(school, draft)
    until(lambda: len(school.tasks(detail="Needs a key")) == 2)
    for format in EXPORTS:
        exported = school.teacher.raw("GET", f"/v1/item-exports/{format}?status=draft").content
        assert len(read_items(exported).entries) == 1
    path = f"/v1/items/{draft['id']}"
    school.teacher.post(f"{path}/versions", {"version": 1, "rationale": "Why."}, 422)
    school.teacher.post(f"{path}/revisions", {"version": 1, "instruction": "Shorter."}, 409)
    school.teacher.post(f"{path}/key", {"version": 1, "letter": "E"}, 422)

    marked = school.teacher.post(f"{path}/key", {"version": 1, "letter": "b"}, 201)
    assert (keys(marked), marked["key_doubt"]) == (["Digoxin"], None)
    assert marked["rationale"] == draft["rationale"]
    school.teacher.post(f"{path}/key", {"version": 1, "letter": "A"}, 409)
    school.teacher.post(f"{path}/key", {"version": 2, "letter": "A"}, 409)
    assert school.settle(marked["task"], "approve")["status"] == "in_graph"
    assert "Q-1" in bank(school, imported_in=report["id"])
    assert school.take_items(KEYLESS)["counts"] == {"unchanged": 3}
    told = school.installation.topics.data("journey.item.changed.v1")
    assert {event["item_version"] for event in told if event["item"] == draft["id"]} == {2}


def test_the_corrected_file_gives_the_keys_and_an_undo_takes_them_back(school):
    first = school.take_items(KEYLESS)
    second = school.take_items(QUESTIONS)
    assert second["counts"] == {"changed": 2, "unchanged": 1}
    assert (keys(bank(school)["Q-3"]), bank(school, needs_key=True)) == (["Phrenic"], {})
    copy = school.take_items(KEYLESS, apply=False)
    assert (copy["counts"], "key stays" in copy["items"][0]["notes"][0]) == ({"unchanged": 3}, True)
    assert undo(school.teacher, second, "items") == {}
    assert bank(school, needs_key=True, status="draft").keys() == {"Q-1", "Q-3"}
    assert undo(school.teacher, first, "items") == {}
    assert bank(school, status="draft") == {}


def test_what_was_not_read_faithfully_is_named_and_is_approved_only_on_its_own(school, tmp_path):
    def journey(*arguments):
        own = {"JOURNEY_TOKEN": school.teacher.token, "JOURNEY_HOME": str(tmp_path)}
        return school.installation.journey(*arguments, **own)

    (shown,) = school.take_items(PICTURED, "a.xml", apply=False)["items"]
    assert ("lost.png" in shown["remarks"][0], keys(shown["question"])) == (
        True,
        ["Atrial flutter"],
    )
    (image,) = shown["question"]["images"]
    seen = school.teacher.raw("GET", f"/v1/courses/{school.course}/images/{image['id']}")
    assert (seen.content, bank(school)) == (png(), {})

    (tmp_path / "a.xml").write_text(PICTURED)
    done = journey("item-bank", "import", tmp_path / "a.xml", "--apply", "--approve")
    assert "lost.png" in done.stderr, done.stderr
    assert "P-1 is left for review" in done.stderr
    path = f"/v1/items/{bank(school, remarked=True, status='draft')['P-1']['id']}"
    edited = school.teacher.post(f"{path}/versions", {"version": 1, "rationale": "Saw teeth."})
    assert edited["remarks"] == shown["remarks"]
    assert "lost.png" in str(school.once(f"/v1/review/tasks/{edited['task']}", "open")["evidence"])

    ruling = {"tasks": [edited["task"]], "verdict": "approve"}
    (left,) = school.teacher.post("/v1/review/decisions", ruling)["undecided"]
    action = {"action": "approve", "items": [{"item": edited["id"], "version": 2}], "apply": True}
    assert school.teacher.post("/v1/item-actions", action)["left"][0]["reason"] == left["reason"]
    assert "lost.png" in journey("decide", "approve", edited["task"]).stdout
    assert journey("decide", "approve", edited["task"]).returncode == 0
    later = school.teacher.post(f"{path}/versions", {"version": 2, "rationale": "Regular waves."})
    assert later["remarks"] == []


def test_drafts_that_the_first_release_stored_lose_their_blocks_and_keep_their_remarks(school):
    items = {
        question["id"]: school.item(question["item"])
        for question in school.take_items(QUESTIONS)["items"]
    }
    until(lambda: len(school.tasks()) == 3)
    statements = next(service.migrations.glob("*_remarks.sql")).read_text().partition(";")[2]

    async def store_as_before_and_migrate():
        url = school.installation.settings[variable("postgres_admin_url")]
        db = await asyncpg.connect(url, server_settings={"search_path": "item_bank"})
        async with db.transaction():
            await db.execute("SET LOCAL session_replication_role = replica")
            await db.execute(
                """UPDATE versions SET provenance = '{"notes": ["An image is lost."]}'
                WHERE item = $1""",
                items["Q-3"]["id"],
            )
            await db.execute(
                """UPDATE review.tasks SET evidence = evidence || '{"obstacle": "N04 blocks."}'
                WHERE id = $1""",
                items["Q-2"]["task"],
            )
        await db.execute(statements)
        await db.close()

    run(store_as_before_and_migrate())
    until(lambda: school.task("Imported question Q-3")["evidence"]["not_in_bulk"])
    assert school.item(items["Q-3"]["id"])["remarks"] == ["An image is lost."]
    until(lambda: not school.task("Imported question Q-2")["evidence"]["obstacle"])
    assert school.settle(items["Q-2"]["task"], "approve")["status"] == "in_graph"
