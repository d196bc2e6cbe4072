"""exams and mastery are killed while a class answers."""

import contextlib
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from tests.harness.classroom import Classroom, attempt
from tests.harness.waiting import until
from tests.system.checks import assert_consistent


def test_no_acknowledged_answer_is_lost_or_counted_twice(system):
    room, stop = Classroom(system), Event()
    students = [room.add_person(f"sitter{number}", "student", room.course) for number in range(3)]
    (outside,) = room.enrol(1).values()
    exam = room.set_exam(range(8))
    saved, sent = {}, []

    def answer(student):
        """As a client should, it sends an answer again until that is acknowledged."""
        path = f"/v1/sittings/{student.post(f'{exam}/sittings', None)['id']}"
        turn = 0
        while not stop.is_set():
            turn += 1
            number, body = turn % 8 + 1, {"option": "ABC"[turn % 3], "sequence": turn}
            until(
                lambda n=number, body=body: (
                    student.raw("PUT", f"{path}/answers/{n}", json=body).is_success
                )
            )
            saved[student.id, number] = turn, body["option"]
        return path

    def send():
        while not stop.is_set():
            room.send(attempt("S0", len(sent) % 8, minute=len(sent) * 397 % 5000))
            sent.append(True)

    def progress():
        return sum(turn for turn, _ in list(saved.values())), system.count("mastery.attempts")

    def under_way():
        start = progress()
        until(lambda: all(now > then + 20 for now, then in zip(progress(), start, strict=True)))

    with ThreadPoolExecutor(4) as threads, contextlib.ExitStack() as ending:
        ending.callback(stop.set)
        sittings, sender = [threads.submit(answer, each) for each in students], threads.submit(send)
        under_way()
        system.kill("exams")
        system.kill("mastery")
        system.start("exams", "mastery")
        under_way()
    sender.result()
    for student, sitting in zip(students, sittings, strict=True):
        shown = student.get(sitting.result())["questions"]
        assert [it["chosen"] for it in shown] == [
            saved[student.id, it["number"]][1] for it in shown
        ]
        student.put(f"{sitting.result()}/end")
    until(lambda: sum(it["evidence"] for it in room.mastery(outside).values()) == len(sent))
    assert_consistent(system)
    assert len(room.teacher.get(f"/v1/students/{students[0].id}/attempts")["items"]) == 8
