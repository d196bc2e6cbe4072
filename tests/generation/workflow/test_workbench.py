from concurrent.futures import ThreadPoolExecutor

from tests.harness.waiting import PATIENCE, until
from tests.harness.workbench import Workbench

DIGOXIN = {"parameters": {"concepts": ["Digoxin"]}}
GENERATE = {"action": "generate"}


def stored(bench):
    return bench.client.get(f"/v1/threads/{bench.thread}")


def test_a_client_drives_a_run_through_its_pause_and_then_revises_it_in_words(school, claude):
    bench = Workbench(school.teacher, school.course)
    assert bench.send()["outcome"] == {"type": "success"}
    assert (bench.state["view"], bench.state["course"]["code"]) == ("syllabus", "CV-1")
    assert [each["approved"] for each in bench.state["objectives"]] == [0, 0]

    bench.send(state=DIGOXIN, forwardedProps=GENERATE)
    (pause,) = bench.interrupts
    assert (pause["reason"], bench.state["view"], bench.state["draft"]["stage"]) == (
        "options",
        "question",
        "paused",
    )
    assert bench.send()["outcome"]["interrupts"] == [pause]
    finished = bench.answer(edit={"lead_in": "Which drug is meant?"})
    assert finished["result"]["item"] == bench.state["draft"]["item"]
    assert bench.tools == ["switch_view", "suggest_objective", "request_review"]
    assert {each["status"] for each in bench.state["steps"]} == {"done"}
    assert bench.state == stored(bench)
    stale = bench.request(resume=[{"interruptId": pause["id"], "status": "resolved"}])
    school.teacher.post(bench.path, stale, 409)

    bench.send(forwardedProps={"action": "review", "item": finished["result"]["item"]})
    bench.say("Make her pregnant")
    review = bench.state["review"]
    assert (bench.state["mode"], [each["field"] for each in review["diff"]]) == (
        "review",
        ["vignette"],
    )
    assert [(it["version"], it["status"]) for it in review["history"]] == [
        (1, "drafted"),
        (2, "drafted"),
    ]
    # The same conversation again, as after a tool call, does nothing more.
    asked = len(claude.requests)
    bench.send()
    assert len(claude.requests) == asked
    # It was asked for under this objective, but is no close fit for it.
    assert bench.state["objectives"][0]["drafts"] == 0


def test_words_become_parameters_that_the_teacher_edits_before_anything_is_written(school, claude):
    bench = Workbench(school.teacher, school.course)
    bench.say("Two hard ones on digoxin")
    parameters = bench.state["parameters"]
    assert (parameters["count"], parameters["difficulty"]) == (2, "hard")
    assert (bench.interrupts[0]["reason"], bench.tools) == ("parameters", ["highlight_element"])
    assert bench.state["estimate"]["dollars"] > 0
    bench.answer(parameters=parameters | {"count": 3})
    assert (bench.interrupts[0]["reason"], bench.state["estimate"]["items"]) == ("estimate", 3)
    assert len(claude.requests) == 1
    bench.answer()
    assert (bench.state["mode"], bench.state["view"]) == ("bulk", "queue")
    assert [each["status"] for each in bench.state["queue"]] == ["drafted"] * 3
    assert bench.state == stored(bench)
    bench.send(state={"parameters": {"concepts": ["Insulin"]}}, forwardedProps=GENERATE)
    assert "No document of this course teaches" in bench.events[-1]["message"]


def test_a_dropped_stream_catches_up_and_its_deltas_add_up_to_the_final_snapshot(school, claude):
    claude.seconds_a_piece = 0.04
    driver = Workbench(school.teacher, school.course)
    colleague = Workbench(school.add_person("colleague", "faculty", school.course), school.course)
    hold = claude.hold("options")

    def has_begun_the_case(event):
        return event["type"] == "STATE_DELTA" and (driver.state["draft"] or {}).get("vignette")

    unattended = {"parameters": DIGOXIN["parameters"] | {"mode": "auto"}}
    driver.send(until=has_begun_the_case, state=unattended, forwardedProps=GENERATE)
    so_far = driver.state["draft"]["vignette"]
    assert hold.arrived.wait(PATIENCE)
    claude.seconds_a_piece = 0
    colleague.name = driver.thread
    colleague.client.post(colleague.path, colleague.request(), 403)
    school.teacher.post(driver.path, driver.request(forwardedProps=GENERATE), 409)
    with ThreadPoolExecutor() as threads:
        watching = [threads.submit(each.watch, driver.thread) for each in (driver, colleague)]
        until(lambda: colleague.state and driver.state["draft"]["lead_in"])
        hold.release()
        assert [each.result()["type"] for each in watching] == ["RUN_FINISHED"] * 2
    assert driver.state == colleague.state == stored(driver)
    vignette = driver.state["draft"]["vignette"]
    assert vignette.startswith(so_far)
    assert len(so_far) < len(vignette)
    assert driver.said == colleague.said
    outsider = school.add_person("outsider", "faculty", school.add_course("REN-1"))
    outsider.get(f"/v1/threads/{driver.thread}/events", 404)
