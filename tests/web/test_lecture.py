"""A lecture's page, in Chromium."""

from playwright.sync_api import expect

from tests.harness.browser import MARKUP, PHONE
from tests.harness.course_map import ILOS, SYLLABUS, CourseMap
from tests.harness.decks import SLIDES
from tests.harness.school import DRUGS, LECTURE
from tests.ingest.parsing.files import Pdf
from tests.system.checks import wait_until_quiet

FORCE = "Explain how drugs strengthen the contraction of the failing heart."
CLOTS = "Describe how anticoagulants prevent blood clots."
HISTORY = "Appraise the letters of William Withering."
WITH_OBJECTIVES = LECTURE.replace(
    "## Digoxin", f"## Learning objectives\n\n- {FORCE}\n- {CLOTS}\n- {HISTORY}\n\n## Digoxin", 1
)
_SELECT = """(passage, words) => {
    const texts = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
    while (texts.nextNode() && !texts.currentNode.data.includes(words));
    const text = texts.currentNode;
    const start = text.data.indexOf(words);
    getSelection().setBaseAndExtent(text, start, text, start + words.length);
}"""


def _concept(visitor, name):
    concepts = visitor.page.get_by_role("region", name="Main concepts").locator("ol > li")
    return concepts.filter(has=visitor.page.locator(".entry", has_text=name))


def _edit(visitor, name):
    _concept(visitor, name).get_by_role("button", name="Edit").click()


def _is(visitor, state):
    expect(visitor.page.locator(".decision-bar .badge")).to_have_text(state)


def _mappings(course):
    codes = {
        ilo["id"]: ilo["code"] for ilo in course.school.admin.get(f"{course.path}/ilos")["ilos"]
    }
    return {
        objective["text"]: [(codes[link["ilo"]], link["state"]) for link in objective["fulfills"]]
        for objective in course.listed("objectives", status="approved")
    }


def test_one_press_confirms_an_uploaded_lecture_and_one_more_verifies_it(school, visit):
    school.take("ilos", ILOS)
    course = CourseMap(school)
    session = school.admin.post(f"{course.path}/sessions", {"title": "Drugs for the heart"})["id"]
    teacher = visit(school.details("teacher"))
    page = teacher.page
    page.goto(f"/courses/{school.course}/materials")
    teacher.attach("Choose files", "heart.md", WITH_OBJECTIVES)
    expect(teacher.field(f"ILO for: {CLOTS}").locator(":checked")).to_contain_text("ILO-2")
    expect(teacher.field(f"ILO for: {HISTORY}").locator(":checked")).to_have_text("No ILO fits")
    wait_until_quiet(school.installation)
    page.reload()
    expect(page.locator("#live-objectives .entry")).to_have_text([FORCE, CLOTS, HISTORY])
    teacher.field("This file is").select_option(session)
    teacher.check()
    teacher.button("Confirm this lecture").dblclick()
    _is(teacher, "Confirmed")
    teacher.sees("This file is Drugs for the heart")
    expect(page.locator("#left")).to_be_empty()
    wait_until_quiet(school.installation)
    mapped = {FORCE: [("ILO-1", "mapped")], CLOTS: [("ILO-2", "mapped")], HISTORY: []}
    assert _mappings(course) == mapped
    assert {objective["session"] for objective in course.listed("objectives")} == {session}
    assert {task["kind"] for task in school.tasks()} <= {
        "mapping_verification",
        "framework_mapping",
    }
    assert {len(task["decisions"]) for task in school.tasks("approved")} == {1}
    taught = school.edges("TEACHES_VERIFIED")
    assert {taught[drug.lower()]["verified_by"] for drug in DRUGS} == {school.teacher.id}
    expect(teacher.button("Verify the mappings")).to_have_count(0)

    teacher.press("Undo the confirmation")
    _is(teacher, "To confirm")
    wait_until_quiet(school.installation)
    assert (school.edges("TEACHES_VERIFIED"), _mappings(course)) == ({}, {})
    teacher.field(f"ILO for: {HISTORY}").select_option(course.ilo("ILO-1")["id"])
    page.locator("li", has_text=HISTORY).get_by_role("button", name="Reword").click()
    teacher.fill("Wording of", f"Appraise {MARKUP}")
    teacher.press("Confirm this lecture")
    _is(teacher, "Confirmed")

    verifier = school.director.id
    director = visit(school.details("director"), PHONE)
    director.page.goto("/review")
    director.check()
    director.follow("3 mappings to verify")
    director.page.locator("li", has_text="Appraise").get_by_role("checkbox").uncheck()
    director.fill("Why the unticked", "It is history.")
    director.check()
    clots = {"code": "ILO-2", "text": "Describe how anticoagulants prevent and treat blood clots."}
    school.admin.put(f"{course.path}/ilos/{course.ilo('ILO-2')['id']}", clots)
    wait_until_quiet(school.installation)
    director.press("Verify the mappings")
    expect(director.page.locator("#left li")).to_have_count(1)
    expect(director.page.locator("#left li")).to_contain_text("ILO-2 was reworded.")
    director.press("Verify the mappings")
    expect(director.page.get_by_text("was reworded.")).to_have_count(0)
    director.sees("Its mapping to ILO-1 was rejected. It is history.")
    teacher.page.reload()
    expect(teacher.field("ILO for: Appraise")).to_contain_text("ILO-1")
    teacher.field("ILO for: Appraise").select_option("reject")
    teacher.press("Confirm this lecture")
    _is(teacher, "Verified")
    teacher.check()
    wait_until_quiet(school.installation)
    signed = {
        (edge["mapped_by"], edge["verified_by"]) for edge in school.edges("FULFILLS").values()
    }
    assert signed == {(school.teacher.id, verifier)}
    teacher.follow("Write questions")
    teacher.press("Digoxin")
    expect(page.locator(".chip.subject")).to_have_text("Digoxin×")
    page.locator("li", has_text=CLOTS).get_by_role("button", name="Choose").first.click()
    expect(page.locator(".chip.subject")).to_contain_text(CLOTS)
    teacher.check()
    page.goto(f"/courses/{school.course}")
    expect(page.locator(".lectures > li", has_text="heart.md")).to_contain_text("Verified")


def test_a_teacher_corrects_the_concepts_beside_their_slides(school, visit):
    pdf = Pdf()
    for drug, sentence in SLIDES.items():
        pdf.lines(drug, size=18, y=700).lines(sentence, y=660).turn()
    document = school.upload(pdf.lines("Ask about the golden hour.").data(), "heart.pdf")["id"]
    teacher = visit(school.details("teacher"))
    page = teacher.page
    page.goto(f"/documents/{document}")
    teacher.field("Metoprolol").uncheck()
    _concept(teacher, "Furosemide").get_by_role("link", name="Page 2").click()
    assert "quote=Furosemide" in teacher.sees_picture("Page 2")

    page.keyboard.press("p")
    teacher.sees_picture("Page 1")
    words = page.locator(".words span")
    words.filter(has_text="muscle").drag_to(words.filter(has_text="cells"))
    expect(teacher.button("Add “muscle cells” as a concept")).to_be_visible()
    page.keyboard.press("p")
    page.locator("blockquote", has_text="golden").evaluate(_SELECT, "golden hour.")
    teacher.press("Add “golden hour” as a concept")
    teacher.check()
    page.keyboard.press("Enter")
    expect(_concept(teacher, "Golden hour").get_by_role("link")).to_contain_text("Page 7")
    teacher.press("Add a concept")
    teacher.fill("Name", "Silver minute")
    teacher.press("Add")
    teacher.sees('does not have "Silver minute"')
    teacher.forgive(422)
    page.keyboard.press("Escape")

    page.get_by_text("other concepts are mentioned").click()
    mention = school.teacher.get(f"/v1/documents/{document}/mentions")["items"][-1]["name"]
    teacher.fill("Search mentions", mention)
    expect(page.locator("#mentions-found li")).to_have_count(1)
    teacher.check()
    teacher.press("Promote")
    expect(_concept(teacher, mention)).to_have_count(1)

    _edit(teacher, "Atorvastatin")
    teacher.field("System").select_option("GI")
    teacher.fill("Name", "Atorvastatin calcium")
    teacher.check()
    teacher.press("Save")
    expect(_concept(teacher, "Atorvastatin calcium")).to_contain_text("Gastrointestinal")
    _edit(teacher, "Golden hour")
    teacher.fill("Name", MARKUP)
    teacher.press("Save")
    expect(_concept(teacher, MARKUP)).to_have_count(1)
    _edit(teacher, "Amlodipine")
    teacher.field("It is the same as").select_option(label="Digoxin")
    teacher.press("Merge")
    expect(_concept(teacher, "Amlodipine")).to_have_count(0)

    teacher.sees("1 unticked line will be left out")
    teacher.press("Confirm this lecture")
    _is(teacher, "Confirmed")
    teacher.check()
    wait_until_quiet(school.installation)
    listed = school.teacher.get(f"/v1/documents/{document}/concepts")["items"]
    statuses = {concept["name"]: concept["status"] for concept in listed}
    assert (statuses.pop("Metoprolol"), statuses[MARKUP]) == ("rejected", "confirmed")
    assert set(statuses.values()) == {"confirmed"}


def test_a_confirmation_leaves_what_was_decided_changed_or_added_since_it_was_shown(school, visit):
    document = school.upload()["id"]
    teacher = visit(school.details("teacher"))
    teacher.page.goto(f"/documents/{document}")
    teacher.field("Furosemide").uncheck()
    school.settle(school.task("Warfarin")["id"], "reject", by=school.admin)
    teacher.field("Metoprolol").uncheck()
    for drug in "Metoprolol", "Amlodipine":
        school.settle(school.task(drug)["id"], "approve", by=school.admin)
    revised = LECTURE.replace("thick ascending limb", "loop of Henle")
    school.upload(revised + "\n## Aspirin\n\nAspirin is a drug that inhibits cyclooxygenase.\n")
    wait_until_quiet(school.installation)

    teacher.press("Confirm this lecture")
    teacher.sees("Warfarin: Sample admin has already left it out.")
    teacher.sees("Metoprolol: You left it out, but Sample admin has already confirmed it.")
    expect(teacher.page.locator("#left")).not_to_contain_text("Amlodipine")
    expect(teacher.page.locator("#left")).to_contain_text("Furosemide")
    expect(teacher.field("Furosemide")).not_to_be_checked()
    _is(teacher, "To confirm")
    teacher.check()
    assert {"Aspirin", "Furosemide"} <= {task["title"] for task in school.tasks()}
    assert {"Digoxin", "Metoprolol"} <= {task["title"] for task in school.tasks("approved")}
    assert [task["title"] for task in school.tasks("rejected")] == ["Warfarin"]
    expect(teacher.page.get_by_role("checkbox", name="Digoxin")).to_have_count(0)

    teacher.press("Show the next that waits")
    expect(teacher.page.get_by_role("checkbox").first).to_be_focused()
    teacher.button("Confirm this lecture").press("Enter")
    _is(teacher, "Confirmed")
    expect(teacher.page.get_by_role("region", name="Confirming")).to_be_focused()
    teacher.press("Undo the last confirmation")
    expect(teacher.field("Aspirin")).to_be_checked()
    expect(_concept(teacher, "Digoxin")).to_contain_text("Confirmed")
    school.settle(school.task("Metoprolol", "approved")["id"], "undo", by=school.admin)
    teacher.page.reload()
    expect(teacher.page.get_by_role("checkbox", name="Metoprolol")).to_be_checked()


def test_a_syllabus_warns_of_sessions_outside_the_term_and_is_confirmed_like_a_lecture(
    school, visit
):
    dates = {"name": "Spring", "starts": "2190-01-01", "ends": "2190-05-01"}
    path = f"/v1/courses/{school.course}"
    term = school.admin.post("/v1/terms", dates)["id"]
    school.admin.put(path, school.admin.get(path) | {"term": term})
    dated = SYLLABUS.replace("| Week |", "| Date |")
    for week in "123":
        dated = dated.replace(f"| {week} |", f"| March {week}, 2020 |")
    teacher = visit(school.details("teacher"))
    teacher.page.goto(f"/documents/{school.upload(dated, 'syllabus.md')['id']}")
    teacher.sees("3 proposed sessions are dated outside Spring")
    teacher.field("Lipids").uncheck()
    teacher.press("Confirm this syllabus")
    _is(teacher, "Confirmed")
    statuses = [session["status"] for session in CourseMap(school).listed("sessions")]
    assert statuses == ["approved", "approved", "rejected"]


def test_a_teacher_says_which_session_a_file_is_or_adds_one_for_it(school, visit):
    course = CourseMap(school).imported()
    document = school.upload()["id"]
    teacher = visit(school.details("teacher"))
    teacher.page.goto(f"/documents/{document}")
    clots = course.listed("sessions")[1]["id"]
    teacher.page.get_by_label("This file is").select_option(clots)
    teacher.press("Save the session")
    teacher.sees("This file is Anticoagulants")
    teacher.sees("Describe how warfarin prevents clotting.")
    teacher.check()

    teacher.press("It is a new session")
    teacher.press("Add the session")
    teacher.sees("This file is heart.")
    assert [session["title"] for session in course.listed("sessions")][2:] == ["heart"]

    teacher.press("Withdraw")
    teacher.sees("Withdrawn.")
    wait_until_quiet(school.installation)
    assert school.edges("FROM_SESSION") == {}
    teacher.page.goto(f"/courses/{school.course}/materials")
    teacher.page.get_by_text("1 withdrawn document").click()
    teacher.follow("heart.md")
    teacher.press("Restore")
    teacher.sees("This file is heart.")

    teacher.page.goto(f"/courses/{school.course}/materials")
    teacher.attach("Choose files", "heart.md", LECTURE)
    expect(teacher.page.locator("#uploads")).to_contain_text("Sent")
    teacher.check()
