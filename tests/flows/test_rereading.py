"""A newer reader makes other chunks of the same file. What people have settled stays."""

import pytest

from tests.harness.decks import SLIDES, deck, misread
from tests.harness.school import DRUGS
from tests.harness.waiting import until
from tests.system.checks import wait_until_quiet

DOSE = "Digoxin is a cardiac glycoside that inhibits the sodium-potassium ATPase at {} mg a day."
AIM = "Explain why warfarin is held at an INR {} 4."
OBJECTIVES = "Learning objectives"
AS_SHOWN = SLIDES | {
    "Digoxin": DOSE.format("~1~0.5"),
    "Warfarin": ["Hold it at an INR ≥ 4.", SLIDES["Warfarin"], "~Stop it for a week.~"],
    "Furosemide": [SLIDES["Furosemide"], "Low sodium → thirst"],
    OBJECTIVES: ["Describe how statins lower cholesterol.", AIM.format("≥")],
}
AS_IT_WAS_READ = SLIDES | {
    "Digoxin": DOSE.format("10.5"),
    "Warfarin": [SLIDES["Warfarin"], "Stop it for a week.", "Hold it at an INR > 4."],
    "Furosemide": ["Low sodium thirst", SLIDES["Furosemide"]],
    OBJECTIVES: ["Describe how statins lower cholesterol.", AIM.format(">")],
}


def replay(school, **asked):
    started = school.admin.post("/v1/replays", asked, 202)
    until(lambda: school.admin.get(started["status_url"])["finished"])


def settled(school):
    wait_until_quiet(school.installation)
    path = f"/v1/courses/{school.course}"
    concepts = school.teacher.get(f"{path}/concepts", verified=True)["items"]
    return {
        "concepts": {concept["name"] for concept in concepts},
        "edges": set(school.edges("TEACHES_VERIFIED")),
        "objectives": {
            (it["id"], it["status"]) for it in school.teacher.get(f"{path}/objectives")["items"]
        },
        "tasks": {task["id"] for task in school.tasks() if task["kind"] != "flagged_item"},
    }


def approved(school, drug):
    item = school.draft(drug)
    school.settle(item["task"], "approve")
    return item


def own_flags(school, item):
    now = school.item(item["id"])
    return [flag for flag in now["flags"] if flag["chunk"] == now["sources"][0]["chunk"]]


@pytest.mark.parametrize("way", ["replay", "upload", "corrected upload"])
def test_only_words_that_now_read_differently_are_flagged(school, way):
    file = deck(AS_SHOWN)
    document = misread(school, file, deck(AS_IT_WAS_READ), "heart.pptx")["id"]
    school.confirm(*DRUGS, AIM.format(">"))
    digoxin, warfarin = approved(school, "Digoxin"), approved(school, "Warfarin")
    before = settled(school)

    if way == "replay":
        replay(school)
    else:
        with_a_blank = deck({"": []} | AS_SHOWN)
        school.send_file(file if way == "upload" else with_a_blank, "heart.pptx")
    assert school.processed(document)["version"] == 2
    assert settled(school) == before
    assert school.teacher.get(f"/v1/documents/{document}/versions")[-1]["chunks"]["removed"] == 0
    assert own_flags(school, warfarin) == []
    (flag,) = own_flags(school, digoxin)
    (change,) = flag["changes"]
    assert (change["before"]["quote"], change["after"]["quote"]) == (
        DOSE.format("10.5"),
        DOSE.format("0.5"),
    )
    # Its wrong option may quote the dose.
    changes = [it for flag in school.item(warfarin["id"])["flags"] for it in flag["changes"]]
    assert all("10.5" in change["before"]["quote"] for change in changes)
    assert "10.5" not in str(school.teacher.get(f"/v1/concepts/{digoxin['concept']}"))

    edit = {"version": 1, "lead_in": digoxin["lead_in"].replace("10.5", "0.5")}
    second = school.teacher.post(f"/v1/items/{digoxin['id']}/versions", edit)
    assert (second["flags"], "10.5" in str(second["options"])) == ([], False)
    assert school.settle(second["task"], "approve")["status"] == "in_graph"
    if way == "upload":
        assert school.send_file(file, "heart.pptx")["change"] is None


def test_confirmations_and_citations_follow_chunks_that_are_split_and_joined(school):
    def sections(*groups):
        parts = (
            f"## Part {number}\n\n" + "\n\n".join(SLIDES[drug] for drug in group)
            for number, group in enumerate(groups, 1)
        )
        return "\n\n".join(parts).encode()

    file = sections(DRUGS[:1], DRUGS[1:2], DRUGS[2:])
    as_it_was_read = sections(DRUGS[:2], DRUGS[2:5], DRUGS[5:])
    document = misread(school, file, as_it_was_read, "heart.md")["id"]
    school.confirm(*DRUGS)
    items = [approved(school, drug) for drug in ("Digoxin", "Furosemide", "Metoprolol")]
    before = settled(school)

    replay(school)
    school.processed(document)
    assert settled(school) == before
    now = [school.item(item["id"]) for item in items]
    assert [item["sources"][0]["heading"] for item in now] == ["Part 1", "Part 2", "Part 3"]
    assert school.tasks("closed", kind="flagged_item") == school.tasks(kind="flagged_item") == []

    # A later correction elsewhere, and going back from it, leave the ids that were carried over.
    school.upload(file + b"\n\n## Thanks\n\nThat is all.", "heart.md")
    school.teacher.call("POST", f"/v1/documents/{document}/versions", data={"back_to": 1})
    school.processed(document)
    assert settled(school) == before
    assert [school.item(item["id"]) for item in items] == now
    edit = {"version": 1, "rationale": "It blocks beta-1 receptors."}
    second = school.teacher.post(f"/v1/items/{items[2]['id']}/versions", edit)
    assert school.settle(second["task"], "approve")["status"] == "in_graph"

    school.settle(school.task("Metoprolol", "approved")["id"], "undo")
    assert settled(school)["concepts"] == set(DRUGS) - {"Metoprolol"}
