"""Correcting and undoing imports, changing keys, and a new term, through the public API."""

from datetime import UTC, datetime, timedelta

import pytest

from journey_contracts.attempts import StudentRecordsChanged
from tests.flows.test_student_export_and_erasure import in_graph, tables_that_hold
from tests.harness.classroom import KEYS, attempt, sit, table, wrong
from tests.harness.waiting import until

HISTORY = "/v1/import-history/results"
TODAY = datetime.now(UTC).date()


@pytest.fixture(scope="module")
def students(room):
    return room.enrol(12)


def send(room, content, exam, status=200, by=None, **form):
    form = {"exam": exam, "date": "2026-03-02", "apply": True, "numbered": "link"} | form
    form = {name: value for name, value in form.items() if value is not None}
    path = f"/v1/courses/{room.course}/result-imports"
    files = {"file": ("results.csv", content)}
    report = (by or room.teacher).call("POST", path, status, files=files, data=form)
    if status == 200 and form["apply"]:
        room.rest()
    return report


def undo(room, report, by=None):
    undone = (by or room.teacher).post(f"{HISTORY}/{report['id']}/undo", {})
    room.rest()
    return undone["taken_back"], undone["staying"]


def exams(room, name):
    listed = room.teacher.get("/v1/item-analyses")["items"]
    return {exam["title"]: exam["id"] for exam in listed if exam["title"].startswith(name)}


def scores(room, student, exam=None):
    listed = room.admin.get(f"/v1/students/{student}/attempts")["items"]
    return [it["score"] for it in reversed(listed) if exam in (None, it["exam"])]


def alerted(room, student):
    return [it["student"] for it in room.admin.get("/v1/alerts", student=student)["items"]]


def rekey(room, number, letter):
    item = room.item(room.items[number])
    options = [it | {"correct": "ABCD"[at] == letter} for at, it in enumerate(item["options"])]
    room.teacher.post(
        f"/v1/items/{item['id']}/versions", {"version": item["version"], "options": options}
    )
    room.approve(item["id"])
    return f"/v1/items/{item['id']}/changed-keys"


def test_a_corrected_file_replaces_the_earlier_one_and_each_can_be_undone(room, students):
    room.take("courses", "Code,Title\nGI-1,Gut")
    room.take("roster", f"Name,Email,Role,Courses,SIS ID\nOther,o@{room.domain},student,GI-1,S99")
    room.rest()
    for by in (room.teacher, room.admin):
        refused = send(room, "Student,Q0\nS0,A\nS99,A", "Typo", 422, by)
        assert '"S99" is no student of this course' in refused["detail"]

    mistyped = "Student,Q0,Q3\nS0,A,D\nS1,B,D\nS3,A,A"
    dry = send(room, mistyped, "Typo", apply=False)
    assert [(it["written"], it["matched_name"][:9]) for it in dry["matches"]] == [
        *((name, f"Sample {name}") for name in ("S0", "S1", "S3")),
        *((name, "Which dru") for name in ("Q0", "Q3")),
    ]
    first = send(room, mistyped, "Typo")
    as_first = room.mastery(students["S1"])
    corrected = "Student,Q0,Q3\nS0,A,D\nS1,A,D\nS2,A,A"
    dry = send(room, corrected, "Typo", apply=False)
    assert [(it["action"], it["matched_name"]) for it in dry["changes"]] == [
        ("removed", "Sample S3"),
        ("changed", "Sample S1"),
        ("added", "Sample S2"),
    ]
    assert dry["changes"][1]["fields"] == [{"name": "Answer to Q0", "old": "B", "new": "A"}]
    assert dry["counts"]["attempts"] == {"added": 2, "changed": 1, "unchanged": 3, "removed": 2}
    assert "replaces the earlier results" in dry["remarks"][0]["message"]
    second = send(room, corrected, "Typo", shown=dry["fingerprint"])
    assert [scores(room, students[it]) for it in ("S1", "S2", "S3")] == [[1, 1], [1, 0], []]
    assert (room.mastery(students["S3"]), in_graph(room, students["S3"])) == ({}, 1)
    assert tables_that_hold(room, "Sample S1") <= {"accounts.people", "accounts.import_changes"}
    assert [it["id"] for it in room.teacher.get(HISTORY)["items"]] == [second["id"], first["id"]]

    assert room.teacher.get(HISTORY)["items"][0]["subjects"] == ["Typo (2026)"]

    assert undo(room, second) == (3, 0)
    assert (room.mastery(students["S1"]), scores(room, students["S2"])) == (as_first, [])
    assert scores(room, students["S3"]) == [1, 0]
    assert [undo(room, first), undo(room, first)] == [(3, 0), (0, 0)]
    assert (exams(room, "Typo"), room.mastery(students["S0"])) == ({}, {})
    assert in_graph(room, students["S0"]) == 1


def test_the_same_results_under_a_corrected_year_or_name_count_once(room, students):
    results = "Student,First,Q3\nS0,A,D\nS1,B,D"
    first = send(room, results, "Blok 2", date="2025-03-02")
    (column,) = room.teacher.get("/v1/outside-ids")["items"]
    room.teacher.put("/v1/outside-ids", {"links": {column["id"]: room.items[0]}})
    year = send(room, results, "Blok 2")
    name = send(room, results, "Block 2")
    assert name["changes"][0]["fields"] == [
        {"name": "Exam", "old": "Blok 2 (2026)", "new": "Block 2 (2026)"}
    ]
    assert (list(exams(room, "Blo")), scores(room, students["S1"])) == (["Block 2 (2026)"], [0, 1])
    future = send(room, results, "Block 2", 422, date=str(TODAY + timedelta(days=2)))
    assert future["detail"].startswith(f"Nothing was imported. {TODAY + timedelta(days=2)} is in")
    assert undo(room, first) == (0, 2)
    assert [undo(room, name), undo(room, year)] == [(2, 0), (2, 0)]
    assert (list(exams(room, "Blo")), scores(room, students["S1"])) == (["Blok 2 (2025)"], [0, 1])
    assert undo(room, first) == (2, 0)


def test_an_undo_neither_doubles_an_answer_nor_brings_back_an_erased_student(room, students):
    (leaver,) = room.enrol(1, "GONE").values()
    staying = "Student,Q0\nS0,A\nS1,A\nS2,B\n"
    first = send(room, f"{staying}GONE0,A\nS3,C", "Exit")
    without = send(room, staying, "Exit")
    again = send(room, f"{staying}S3,D", "Exit")
    room.admin.call("DELETE", f"/v1/students/{leaver}", 204)
    room.rest()
    assert undo(room, without) == (0, 1)
    assert [undo(room, again), undo(room, without)] == [(1, 0), (1, 0)]
    assert (
        room.teacher.get(f"/v1/item-analyses/{exams(room, 'Exit')['Exit (2026)']}")["students"] == 4
    )
    assert not {"mastery.aliases", "mastery.import_changes"} & tables_that_hold(room, leaver)
    assert send(room, f"{staying}GONE0,A\nS3,C", "Exit")["total_changes"] == 0
    undo(room, first)


def test_a_linked_column_belongs_to_its_own_quiz(room, students):
    def waiting():
        listed = room.admin.get("/v1/outside-ids")["items"]
        return {it["exam_title"]: it for it in listed if it["name"] == "No. 1"}

    def link(title, number, status=204, etag=None, **more):
        column = etag or waiting()[title]
        body = {"links": {column["id"]: room.items[number]}} | more
        headers = {"If-Match": column["etag"]}
        room.admin.call("PUT", "/v1/outside-ids", status, json=body, headers=headers)
        room.rest()
        return column

    student = students["S4"]
    send(room, "Student,No. 1\nS4,A", "Monday")
    as_shown = link("Monday (2026)", 0)
    link("Monday (2026)", 1, 412, as_shown)
    send(room, "Student,No. 1\nS4,B", "Friday", date="2026-03-06")
    assert (scores(room, student), list(waiting())) == ([1], ["Friday (2026)"])
    link("Friday (2026)", 1)
    assert scores(room, student) == [1, 1]

    room.record(attempt("S5", 0, item="No. 1", exam="One"))
    link("One", 0)
    room.record(*(attempt("S5", 1, item="No. 1", exam=name) for name in ("Two", "Three")))
    assert (scores(room, students["S5"]), set(waiting())) == ([1], {"Two", "Three"})
    link("Two", 1, everywhere=True)
    assert (scores(room, students["S5"]), waiting()) == ([1, 1, 1], {})


def test_a_mere_number_links_a_column_only_if_the_file_agrees_or_a_person_says_so(room):
    (student,) = room.enrol(1, "N").values()
    header = ["Student", *(f"Q{number}" for number in range(len(KEYS)))]
    ours = table(header, [["N0", *KEYS]])
    other = table(header, [["N0", *map(wrong, KEYS)]])

    def cautions(content, numbered=None):
        return send(room, content, "Numbers", apply=False, numbered=numbered)["cautions"]

    def columns(name):
        (exam,) = exams(room, name).values()
        return {it["name"]: it for it in room.teacher.get("/v1/outside-ids", exam=exam)["items"]}

    assert cautions(ours) == []
    assert "Only a number ties Q0" in cautions(ours, "ask")[0]
    assert "the commonest answer is not the bank's key" in cautions(other)[0]
    assert "the same numbers" in cautions("Student,Q1,Q2,Q3\nN0,1,0,1")[0]
    send(room, other, "Numbers", 409, numbered=None)
    left = send(room, other, "Numbers", numbered="leave")
    assert send(room, other, "Numbers", numbered=None)["total_changes"] == 0
    assert (scores(room, student), columns("Numbers")["Q0"]["suggestion"]) == ([], room.items[0])
    undo(room, left)

    early = "Student,Q0,No. 9\nN0,A,A"
    confirmation = send(room, early, "Early", apply=False, numbered=None)["confirmation"]
    confirmed = send(room, early, "Early", numbered=None, confirm=confirmation)
    room.take_items("id,stem,A,B,answer\nNo. 9,Which nerve moves the diaphragm?,Phrenic,Vagus,A")
    room.rest()
    assert (scores(room, student), columns("Early")["No. 9"]["target"]) == ([1], None)
    room.teacher.put("/v1/outside-ids", {"links": {columns("Early")["Q0"]["id"]: None}})
    room.rest()
    assert scores(room, student) == []
    undo(room, confirmed)


def test_an_answer_counts_for_a_concept_that_no_lecture_teaches(room):
    (student,) = room.enrol(1, "N").values()
    bank = "id,stem,A,B,C,answer\nNEW,What does oxytocin cause?,Milk ejection,Thirst,Fever,A"
    (item,) = (entry["item"] for entry in room.take_items(bank)["items"])
    room.approve(item)
    room.record(attempt("N0", 0, item="NEW", item_version=1))
    assert room.mastery(student)["Oxytocin"]["evidence"] == 1
    assert "Milk ejection" not in room.mastery(student)

    room.teacher.put(f"/v1/items/{item}/retirement", {"reason": "Too easy"})
    until(lambda: "oxytocin" not in room.edges("TARGETS"))
    room.rest()
    assert room.mastery(student)["Oxytocin"]["evidence"] == 1


def test_an_answer_counts_for_what_its_version_tested_until_a_person_corrects_that(room):
    (student,) = room.enrol(1, "V").values()
    bank = "id,stem,A,B,C,answer\nSWAP,Which drug slows the AV node?,Digoxin,Aspirin,Insulin,A"
    (item,) = (it["item"] for it in room.take_items(bank)["items"])
    room.approve(item)
    room.record(attempt("V0", 0, item="SWAP", item_version=1))
    before = room.mastery(student)

    def evidence():
        room.rest()
        return {name: it["evidence"] for name, it in room.mastery(student).items()}

    key, *others = room.item(item)["options"]
    options = [key | {"text": "Warfarin"}, *others]
    edit = {"version": 1, "lead_in": "Which drug does vitamin K reverse?", "options": options}
    room.teacher.post(f"/v1/items/{item}/versions", edit)
    assert (evidence(), room.item(item)["concept_name"]) == ({"Digoxin": 1}, "Warfarin")
    room.approve(item)
    assert room.mastery(student) == before
    room.record(attempt("V0", 0, minute=1, item="SWAP", item_version=2))
    assert evidence() == {"Digoxin": 1, "Warfarin": 1}

    aligned = {"concepts": [room.concepts["Furosemide"]]}
    room.teacher.put(f"/v1/items/{item}/alignment", aligned | {"latest_only": True})
    assert evidence() == {"Digoxin": 1, "Furosemide": 1}
    room.teacher.put(f"/v1/items/{item}/alignment", aligned)
    assert evidence() == {"Furosemide": 2}


def test_a_time_with_no_zone_is_the_schools(room, students):
    school = room.admin.get("/v1/school")
    room.admin.put("/v1/school", school | {"time_zone": "Asia/Tokyo"})
    admin = room.sign_in("admin")
    rows = "Student,Item,Option,Time\nS6,Q0,A,2026-03-02 08:00\nS6,Q3,D,2026-03-02 08:00 UTC"
    send(room, rows, "Tokyo", by=admin)
    path = f"/v1/students/{students['S6']}"
    times = [it["at"] for it in admin.get(f"{path}/attempts")["items"]]
    assert times == ["2026-03-02T08:00:00Z", "2026-03-01T23:00:00Z"]
    assert [week["monday"] for week in admin.get(f"{path}/progress")] == ["2026-03-02"]
    room.admin.put("/v1/school", school)


def test_alerts_follow_an_undo(room, students):
    weakest = students["S10"]
    columns = range(6)
    rows = [
        [name, *(int(name != "S10" and number != place % 6) for number in columns)]
        for place, name in enumerate(students)
    ]
    results = table(["Student", *(f"Q{number}" for number in columns)], rows)
    yesterday = str(TODAY - timedelta(days=1))
    first = send(room, results, "Midterm", date=yesterday)
    path = f"/v1/courses/{room.course}"
    dates = {"dates": [{"title": "Final", "day": str(TODAY + timedelta(days=21))}]}
    stale = {"If-Match": room.teacher.get(f"{path}/exam-dates")["etag"]}
    for status in (200, 412):
        room.teacher.call("PUT", f"{path}/exam-dates", status, json=dates, headers=stale)
    room.rest()
    assert alerted(room, weakest) == [weakest]
    undo(room, first)
    assert alerted(room, weakest) == []
    send(room, results, "Midterm", date=yesterday)
    assert alerted(room, weakest) == [weakest]

    room.admin.call("DELETE", f"{path}/students/{weakest}")
    room.rest()
    meanwhile = send(room, "Student,Q7\nS9,D", "Meanwhile", date=yesterday)
    undo(room, meanwhile)
    assert alerted(room, weakest) == []
    room.admin.put(f"{path}/students/{weakest}", {})
    room.rest()
    assert alerted(room, weakest) == [weakest]


def test_a_changed_key_changes_no_exam_until_it_is_rescored(room):
    students = room.enrol(2, "K")
    old, new = KEYS[6], wrong(KEYS[6])
    sitter = room.student()
    ours, unsat = room.set_exam([6]), room.set_exam([6])
    sit(sitter, ours, new)
    room.publish(ours, opens=-9, closes=-1)
    until(lambda: room.teacher.raw("PUT", f"{ours}/release", json={"scores": True}).is_success)
    send(room, f"Student,Q6\nK0,{new}", "Elsewhere")
    room.record(attempt("K1", 6, right=False))
    before = room.mastery(sitter.id), room.mastery(students["K0"])
    (imported,) = exams(room, "Elsewhere").values()

    changed = rekey(room, 6, new)
    assert (room.mastery(sitter.id), room.mastery(students["K0"])) == before
    assert [scores(room, it) for it in (sitter.id, students["K0"], students["K1"])] == [
        [0],
        [0],
        [1],
    ]
    (told,) = room.teacher.get("/v1/notifications", kind="key_changed")["items"]
    assert (told["title"], "Elsewhere (2026)" in told["body"]) == (
        "3 exams still have the old key",
        True,
    )
    listed = {it["exam"]: it for it in room.teacher.get(changed)}
    assert {
        key: (it["remedy"], it["marked_with"], it["bank_key"]) for key, it in listed.items()
    } == {
        ours[-36:]: ("ruling", [old], new),
        unsat[-36:]: ("ruling", [old], new),
        imported: ("rescoring", [old], new),
    }

    def rescore(exam, key, status=204, etag="*"):
        path = f"/v1/item-analyses/{exam}/keys/{room.items[6]}"
        body = {"item_version": 1, "key": key}
        room.teacher.call("PUT", path, status, json=body, headers={"If-Match": etag})

    rescore(ours[-36:], new, 409)
    for exam in (ours, unsat):
        room.teacher.put(f"{exam}/questions/1/ruling", {"rekeyed_to": [new], "reason": "Miskeyed"})
    rescore(imported, new, etag=listed[imported]["etag"])
    rescore(imported, None, 412, listed[imported]["etag"])
    room.teacher.put(f"/v1/items/{room.items[6]}/retirement", {"reason": "It is known."})
    room.rest()
    assert [scores(room, it) for it in (sitter.id, students["K0"])] == [[1], [1]]
    assert (
        room.mastery(students["K0"])["Warfarin"]["probability"]
        > before[1]["Warfarin"]["probability"]
    )
    assert [(it["exam"], it["is_outdated"]) for it in room.teacher.get(changed)] == [
        (imported, False)
    ]
    rescore(imported, None)
    room.rest()
    assert room.mastery(students["K0"]) == before[1]


def test_a_files_own_key_is_used_and_a_reworded_draft_keeps_what_was_sat(room):
    students = room.enrol(1, "F")
    bank = (
        "id,stem,A,B,C,D,answer\nD1,Which is a loop diuretic?,Furosemide,Aspirin,Heparin,Insulin,A"
    )
    (draft,) = (it["item"] for it in room.take_items(bank)["items"])
    room.rest()
    report = send(room, "Student,Q0,D1\nKey,B,\nF0,B,A", "Keyed")
    assert "Q0 (B here, A in the bank)" in report["remarks"][0]["message"]
    options = room.item(draft)["options"][::-1]
    edit = {"version": 1, "lead_in": "Which drug is a loop diuretic?", "options": options}
    room.teacher.post(f"/v1/items/{draft}/versions", edit)
    room.rest()
    listed = room.admin.get(f"/v1/students/{students['F0']}/attempts")["items"]
    assert [(it["score"], it["item_version"]) for it in listed] == [(1, 1), (1, 1)]


def test_each_form_is_marked_by_its_own_key_and_joins_the_exam_by_its_order(room, students):
    keyed = "Student,Form,Q0,Q1\nKey,A,A,B\nKey,B,D,C\nS0,A,A,C\nS1,B,D,A\n"
    apart = send(room, keyed, "Forms")
    assert "Form B Q0" in str(apart["remarks"])
    (exam,) = exams(room, "Forms").values()
    assert sorted(scores(room, students["S0"], exam)) == [0, 1]

    joined = send(room, keyed + "Order,B,Q1,Q0\n", "Forms", earlier="replace")
    assert "Form B" not in str(joined["remarks"])
    attempts = room.admin.get(f"/v1/students/{students['S1']}/attempts")["items"]
    assert {it["item"]: it["score"] for it in attempts if it["exam"] == exam} == {
        room.items[0]: 0,
        room.items[1]: 1,
    }


def test_accounts_is_told_once_that_a_student_has_records_and_again_when_the_last_goes(room):
    (student,) = room.enrol(1, "HAS").values()

    def published():
        events = room.installation.topics.data(StudentRecordsChanged.event_type)
        return [event["has_records"] for event in events if event["student"] == student]

    first = send(room, table(["Student", "Q0"], [["HAS0", "A"]]), "First with records")
    second = send(room, table(["Student", "Q1", "Q2"], [["HAS0", "B", "A"]]), "Next with records")
    undo(room, second)
    assert published() == [True]
    undo(room, first)
    assert published() == [True, False]
    path = f"/v1/students/{student}/interventions"
    logged = room.teacher.post(path, {"course": room.course, "kind": "meeting"})
    room.teacher.call("DELETE", f"{path}/{logged['id']}")
    room.rest()
    assert published() == [True, False, True, False]


def test_last_terms_students_leave_the_cohort_and_alerts_and_keep_their_history(room, students):
    weakest = students["S10"]
    path = f"/v1/courses/{room.course}"
    assert alerted(room, weakest) == [weakest]
    analysis = f"/v1/item-analyses/{next(iter(exams(room, 'Midterm').values()))}"
    kept = room.teacher.get(analysis), room.mastery(weakest)
    term = {"name": "Spring", "starts": str(TODAY), "ends": str(TODAY + timedelta(days=99))}
    room.admin.post(f"{path}/offerings", {"term": room.admin.post("/v1/terms", term)["id"]})
    room.rest()
    assert (alerted(room, weakest), room.teacher.get(f"{path}/cohort/students")) == ([], [])
    assert (room.teacher.get(analysis), room.mastery(weakest)) == kept
    assert room.admin.get(f"/v1/students/{weakest}/rollups", by="course")[0]["evidence"] == 6

    late = f"Student,Q7\nS10,D\ns11@{room.domain},A\n"
    confirm = send(room, late, "Resit", apply=False)["confirmation"]
    changes = send(room, late, "Resit", confirm=confirm)["changes"]
    assert [it["matched_name"] for it in changes] == ["Sample S10", "Sample S11"]
    room.enrol(1, "NEW")
    assert "another term" in str(send(room, f"{late}NEW0,A", "Resit", 409)["faults"])


def test_outcomes_under_a_corrected_date_count_once_and_can_be_undone(room, students):
    def take(day, status=200):
        rows = [[name, day, "Pass"] for name in students]
        form = {"files": {"file": ("a.csv", table(["Student", "Date", "Outcome"], rows))}}
        path = f"/v1/courses/{room.course}/outcome-imports"
        return room.admin.call("POST", path, status, data={"apply": True}, **form)

    def days():
        query = "SELECT DISTINCT day::text FROM mastery.outcomes WHERE institution = $1"
        return [row["day"] for row in room.installation.sql(query, room.id)]

    take("2126-06-01", 422)
    first, second = take("2025-06-01"), take("2026-06-01")
    assert days() == ["2026-06-01"]
    assert (undo(room, second, room.admin), days()) == ((12, 0), ["2025-06-01"])
    assert (undo(room, first, room.admin), days()) == ((12, 0), [])
