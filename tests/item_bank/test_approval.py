import asyncpg
import pytest

from tests.harness.school import DRUGS


@pytest.fixture
def item(school):
    school.upload()
    school.confirm(*DRUGS)
    return school.draft()


def statuses(school, item):
    in_bank = [each["status"] for each in school.teacher.get(f"/v1/items/{item['id']}/versions")]
    query = "MATCH (i:AssessmentItem {item: $id}) RETURN i.status AS status ORDER BY i.version"
    assert [row["status"] for row in school.installation.cypher(query, id=item["id"])] == in_bank
    return in_bank


def test_an_item_is_approved_rejected_and_a_draft_again_only_by_decisions(school, item):
    for verdict, status in [("approve", "approved"), ("undo", "draft"), ("reject", "rejected")]:
        assert school.settle(item["task"], verdict)["status"] == "in_graph"
        assert statuses(school, item) == [status]
    assert school.teacher.get(f"/v1/items/{item['id']}")["decided_by"] == school.teacher.id


@pytest.mark.parametrize("of_the_key", [True, False])
def test_approval_is_refused_once_a_link_behind_an_option_is_revoked(school, item, of_the_key):
    names = [option["text"] for option in item["options"] if option["correct"] == of_the_key]
    link = school.task(next(name for name in names if name in DRUGS), "approved")["id"]
    school.decide(link, "undo")
    refused = school.settle(item["task"], "approve")
    assert refused["status"] == "refused"
    assert "no longer verified" in refused["problem"]
    assert school.teacher.get(f"/v1/items/{item['id']}")["status"] == "draft"
    school.decide(link, "approve")
    assert school.settle(item["task"], "approve")["status"] == "in_graph"


def test_an_edit_is_a_new_version_that_replaces_the_old_only_once_approved(school, item):
    school.settle(item["task"], "approve")
    path = f"/v1/items/{item['id']}/versions"
    edit = {"version": 1, "lead_in": "Which drug inhibits the pump?", "options": item["options"]}
    edited = school.teacher.post(path, edit, 201)
    assert [(each["status"], each["stem"]) for each in school.teacher.get(path)] == [
        ("approved", item["stem"]),
        ("draft", edit["lead_in"]),
    ]
    school.teacher.post(path, edit, 409)
    assert (edited["scores"], edited["rules"]["N22"]) == (None, "not checked")
    school.settle(edited["task"], "approve")
    assert statuses(school, item) == ["retired", "approved"]
    school.once(f"/v1/review/tasks/{item['task']}", "closed")
    with pytest.raises(asyncpg.RaiseError, match="never change"):
        school.installation.sql("UPDATE item_bank.versions SET content = '{}'")


def test_an_edit_with_two_keys_is_refused(school, item):
    options = [option | {"correct": place < 2} for place, option in enumerate(item["options"])]
    edit = {"version": 1, "lead_in": item["lead_in"], "options": options}
    refusal = school.teacher.post(f"/v1/items/{item['id']}/versions", edit, 422)
    assert "exactly one key" in refusal["detail"]
