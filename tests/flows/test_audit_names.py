"""An audit entry that has no name for its target, as release 0.1.0 stored them."""

from uuid import uuid4

from journey_contracts.common_events import ActionAudited
from tests.harness.classroom import Classroom


def test_an_entry_that_came_with_no_name_is_named_by_its_owner(installation):
    room = Classroom(installation)
    targets = {
        "document.old": room.document,
        "concept.old": room.concepts["Digoxin"],
        "item.old": room.items[0],
        "exam.old": room.set_exam().rpartition("/")[2],
        "exam.old_and_gone": uuid4(),
    }
    entries = [ActionAudited(action=action, target=target) for action, target in targets.items()]
    installation.topics.publish(room.id, *entries)
    room.rest()
    shown = {entry["action"]: entry["about"] for entry in room.admin.get("/v1/audit")["items"]}
    assert [shown[action] for action in targets] == [
        room.processed(room.document)["title"],
        "Digoxin",
        "Which drug inhibits the sodium pump of heart muscle?",
        "Quiz",
        None,
    ]
    assert room.admin.get("/v1/audit", action="item.old", q="sodium pump")["items"]
