"""A classroom is set up, and then every service stops but exams and the gateway."""

from tests.harness.classroom import KEYS, Classroom, classroom_services, sit
from tests.harness.installation import Installation, own_corner
from tests.harness.waiting import until


def test_an_exam_is_set_sat_and_released_with_no_peer_and_the_rest_follows_later(stores, tmp_path):
    staying = "exams", "gateway"
    with (
        own_corner(stores) as corner,
        Installation(corner, tmp_path, classroom_services()) as system,
    ):
        for name in staying:
            system.launch(name)
        system.start_all_but(*staying)
        system.start(*staying)
        room = Classroom(system, use="practice")
        section = room.admin.post(f"/v1/courses/{room.course}/sections", {"name": "Late"})["id"]
        student = room.student("sitter", section="Late")
        system.stop("others")

        exam = room.set_exam(range(2), section=section)
        sitting = sit(student, exam, KEYS[:2])
        room.teacher.put(f"{exam}/release", {"scores": True, "answers": True})
        assert student.get(f"{sitting}/result")["score"]["right"] == 2
        (result,) = room.teacher.get(f"{exam}/results", names=True)
        assert (result["student"], result["name"]) == (student.id, None)
        room.teacher.get(f"{exam}/results.csv", 503)
        practice = f"/v1/courses/{room.course}/practice"
        student.post(practice, {}, 503)
        room.teacher.post(f"/v1/courses/{room.course}/blueprint-checks", {"length": 1}, 503)

        system.start("accounts", "mastery")
        assert "Sample sitter" in room.teacher.raw("GET", f"{exam}/results.csv").text
        assert student.post(practice, {}, 201)["questions"]
        until(lambda: room.mastery(student.id).get("Digoxin", {}).get("evidence") == 2)
