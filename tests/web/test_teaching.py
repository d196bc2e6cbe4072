"""A teacher's journeys, in Chromium."""

from playwright.sync_api import expect

from tests.harness.browser import MARKUP
from tests.harness.course_map import DIGOXIN, WARFARIN, CourseMap
from tests.harness.questions import QUESTIONS, png
from tests.harness.school import DRUGS, LECTURE
from tests.harness.waiting import until
from tests.system.checks import wait_until_quiet

_DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
    document.getElementById("dropzone").dispatchEvent(drop);
}"""


def test_a_new_teacher_goes_from_an_upload_to_an_approved_item(school, visit):
    teacher = visit(school.details("teacher"))
    page = teacher.page
    teacher.follow("Upload a lecture")
    materials = page.url
    lecture = LECTURE.replace("muscle cells.", f"muscle cells.\n\n`{MARKUP}`")
    teacher.attach("Choose files", "empty.pdf", "")
    teacher.sees("is empty")
    teacher.check()
    page.goto(materials)
    page.evaluate(_DROP, [f"{MARKUP}.md", lecture])
    expect(teacher.field("Digoxin")).to_be_checked()
    page.goto(materials)
    teacher.sees("To confirm")
    teacher.check()

    until(lambda: len(school.tasks(kind="concept_link")) >= len(DRUGS))
    page.goto("/review")
    teacher.follow("Digoxin")
    expect(page.locator("mark")).to_contain_text("Digoxin is a cardiac glycoside")
    expect(page.locator("blockquote")).to_contain_text(MARKUP)
    teacher.check()
    with page.expect_navigation():
        page.keyboard.press("a")
    teacher.follow("Review")
    teacher.press("Choose all")
    teacher.press("Approve the chosen")
    teacher.sees("are recorded")
    wait_until_quiet(school.installation)

    page.goto("/")
    teacher.follow("Draft a question")
    teacher.fill("Your message", "One question on digoxin")
    page.keyboard.press("Enter")
    expect(page.locator(".chip.subject")).to_contain_text("digoxin")
    page.locator("#generate").click()
    expect(page.locator("#draft .options li")).to_have_count(5)
    expect(page.locator("#draft mark")).to_contain_text("cardiac glycoside")
    expect(teacher.button("Continue")).to_be_visible()
    teacher.check()
    page.reload()
    teacher.sees("One question on digoxin")
    teacher.press("Continue")
    teacher.sees("Go on as it is")
    teacher.press("Continue")
    expect(teacher.button("Approve")).to_be_enabled()
    teacher.check()
    page.keyboard.press("a")
    teacher.sees("Approved: Digoxin")
    (item,) = until(lambda: school.teacher.get("/v1/items", status="approved")["items"])
    assert item["decided_by"] == school.teacher.id
    page.goto("/")
    expect(page.get_by_role("heading", name="First steps")).to_have_count(0)


def test_review_takes_one_key_for_each_step_and_can_be_undone(school, visit):
    with_twin_options = QUESTIONS.replace("Albuterol", "Insulin")
    first, blocked, last = (each["item"] for each in school.take_items(with_twin_options)["items"])
    until(lambda: len(school.tasks(kind="item")) == 3)
    teacher = visit(school.details("teacher"))
    page, keys = teacher.page, teacher.page.keyboard
    page.clock.install()

    def is_on(item):
        expect(page.locator(f"[data-item='{item}'][data-ready=true]")).to_be_visible()

    def becomes(item, status):
        return until(lambda: (now := school.item(item))["status"] == status and now)

    page.goto(f"/courses/{school.course}/workbench?mode=review&item={first}")
    is_on(first)
    teacher.sees("of 3")
    keys.press("e")
    teacher.fill("Option D", "")
    teacher.press("Add an option")
    teacher.fill("Option E", f"Heparin {MARKUP}")
    with page.expect_file_chooser() as chooser:
        teacher.press("Image")
    chooser.value.set_files({"name": "a.png", "mimeType": "image/png", "buffer": png()})
    teacher.fill("What it shows", "A red square")
    teacher.press("Done")
    teacher.check()
    teacher.press("Save")
    teacher.sees("Version 2")
    expect(page.locator("#item .options img").first).to_have_js_property("naturalWidth", 8)
    options = [(each["text"], each["correct"]) for each in school.item(first)["options"]]
    assert options == [
        ("Warfarin", False),
        ("Digoxin", True),
        ("Amlodipine", False),
        (f"Heparin {MARKUP}", False),
    ]

    page.goto(f"/courses/{school.course}/workbench?mode=review&item={blocked}")
    is_on(blocked)
    teacher.sees("of 3")
    expect(teacher.button("Approve")).to_be_disabled()
    keys.press("a")
    keys.press("r")
    keys.type("A negative lead-in")
    keys.press("Enter")
    becomes(blocked, "rejected")
    (task,) = school.tasks("rejected", kind="item")
    assert task["decisions"][0]["reason"] == "A negative lead-in"

    teacher.sees("of 2")
    if page.locator(f"[data-item='{first}']").count():
        keys.press("n")
    is_on(last)
    # A press just after a decision is taken for a bounce.
    page.clock.fast_forward(1000)
    keys.down("a")
    becomes(last, "approved")
    is_on(first)
    page.clock.fast_forward(1000)
    keys.down("a")
    keys.up("a")
    page.locator(".message", has_text="Approved:").get_by_role("button", name="Undo").click()
    becomes(last, "draft")
    page.get_by_text("is a draft again.").wait_for()
    is_on(last)
    assert school.item(first)["status"] == "draft"


def test_the_mapper_works_by_mouse_and_by_keyboard(school, visit):
    course = CourseMap(school).imported()
    teacher = visit(school.details("teacher"))
    page = teacher.page
    page.goto(f"/courses/{school.course}/mapper")
    digoxin, warfarin = (page.locator(".slo", has_text=it) for it in (DIGOXIN, WARFARIN))
    second = page.locator(".ilo", has_text="ILO-2")
    expect(warfarin).to_contain_text("Unmapped")
    expect(warfarin).to_contain_text("Suggested: ILO-2")
    expect(second).to_contain_text("No objective")

    warfarin.get_by_role("button", name="Pick up").press("Enter")
    expect(second.get_by_role("button")).to_be_focused()
    teacher.check()
    page.keyboard.press("Enter")
    expect(warfarin).to_contain_text("ILO-2 to verify")
    expect(warfarin.get_by_role("button", name="Pick up")).to_be_focused()
    digoxin.locator(".slo-text").drag_to(second)
    expect(second).to_contain_text("2 to verify")
    digoxin.get_by_role("button", name="Unmap").last.click()
    expect(digoxin.locator(".badge")).to_have_count(1)

    school.director  # noqa: B018
    director = visit(school.details("director"))
    director.page.goto(page.url)
    director.page.locator(".slo", has_text=WARFARIN).get_by_role("button", name="Verify").click()
    director.sees("ILO-2 verified")
    assert [each["state"] for each in course.slo("warfarin")["fulfills"]] == ["verified"]


def test_a_gap_in_the_heatmap_opens_the_workbench_on_its_concepts(school, visit):
    school.upload()
    school.confirm(*DRUGS)
    for concept in school.teacher.get(f"/v1/courses/{school.course}/concepts")["items"]:
        system = "BLD" if concept["name"] in ("Warfarin", "Digoxin") else "CV"
        tags = {"tags": {"system": system, "discipline": "PHAR"}}
        school.teacher.call("PATCH", f"/v1/concepts/{concept['id']}", json=tags)
    wait_until_quiet(school.installation)
    teacher = visit(school.details("teacher"))
    page = teacher.page
    teacher.follow("Coverage")
    teacher.follow("0/2")
    assert sorted(page.locator(".chip.subject span").all_inner_texts()) == ["Digoxin", "Warfarin"]
    teacher.press("Plan the batch")
    teacher.sees("2 questions, at no cost")
    teacher.sees("many of these may be declined")
    teacher.check()
    teacher.press("Start the batch")
    teacher.sees("2 of 2 are done")
    page.locator("#view-queue").get_by_role("button", name="Review").first.click()
    expect(teacher.button("Approve")).to_be_enabled()

    page.get_by_role("separator").press("ArrowRight")
    talk, stage = (page.locator(it).bounding_box()["width"] for it in (".talk", ".stage"))
    assert round(100 * talk / (talk + stage)) == 47


def test_a_dean_finds_where_a_topic_is_taught_and_goes_on_to_an_untested_objective(school, visit):
    CourseMap(school).imported()
    school.upload()
    wait_until_quiet(school.installation)
    admin = visit(school.details("admin"))
    admin.follow("Coverage")
    admin.follow("Where taught")
    for topic, answer in ("opioid prescribing", "Nowhere."), ("warfarin", "Taught in"):
        admin.page.get_by_role("searchbox", name="Topic").fill(topic)
        admin.press("Find")
        admin.sees(answer)
    admin.check()
    with admin.page.expect_download() as downloading:
        admin.page.get_by_role("link", name="Download as CSV").click()
    assert WARFARIN in downloading.value.path().read_text(encoding="utf-8")
    admin.follow("Untested")
    admin.check()
    admin.page.locator(".lines > li", has_text=WARFARIN).get_by_role("link").click()
    expect(admin.page.locator(".chip.subject")).to_contain_text(WARFARIN)


def test_a_rejected_mapping_leads_its_mapper_from_the_home_page_to_an_unticked_choice(
    school, visit
):
    course = CourseMap(school).imported()
    school.teacher.put(course.link("digoxin", "ILO-2"))
    school.admin.call("DELETE", course.link("digoxin", "ILO-1"))
    task = course.task("mapping_verification", "ILO-2")["id"]
    admin = visit(school.details("admin"))
    admin.page.goto(f"/review/{task}")
    admin.sees("Sample teacher,")
    admin.press("Reject")
    admin.fill("Why", "It is no anticoagulant.")
    with admin.page.expect_navigation():
        admin.press("Reject")
    school.admin.put(
        f"{course.path}/ilos/{course.ilo('ILO-1')['id']}",
        {"code": "ILO-1", "text": "Detect edges."},
    )
    until(
        lambda: [
            it
            for it in school.tasks(flagged=True, kind="objective_mapping")
            if it["evidence"]["needs_choice"]
        ]
    )

    teacher = visit(school.details("teacher"))
    teacher.sees("1 task needs your attention")
    teacher.sees("It is no anticoagulant.")
    teacher.check()
    teacher.follow(DIGOXIN)
    teacher.sees("(Sample admin)")
    expect(teacher.page.get_by_role("radio")).not_to_be_checked()
    teacher.check()
    teacher.follow("Choose among all")
    teacher.sees("Rejected by Sample admin")
    teacher.check()

    task = course.task("objective_mapping", "digoxin")["id"]
    ilo = course.ilo("ILO-1")["id"]
    school.settle(task, "approve", choice=ilo)
    school.admin.put(f"{course.link('digoxin', 'ILO-1')}/judgement", {"ilo": ilo})
    teacher.page.goto(f"/review/{task}")
    teacher.press("Undo")
    teacher.sees("The mapping has since been verified.")


def test_the_objective_that_an_approval_confirms_stands_beside_its_button(school, visit):
    course = CourseMap(school).imported()
    item = school.item(school.take_items(QUESTIONS)["items"][2]["item"])["id"]
    teacher = visit(school.details("teacher"))
    teacher.page.goto(f"/courses/{school.course}/workbench?mode=review&item={item}")
    beside = teacher.page.locator(".decision")
    expect(beside).to_contain_text("Assesses no objective")
    teacher.press("Choose an objective")
    teacher.field(f"Assesses: {WARFARIN}").check()
    expect(beside).to_contain_text(WARFARIN)
    teacher.check()
    teacher.press("Approve")
    (link,) = until(lambda: school.item(item)["assesses"])
    assert link["objective"] == course.slo("warfarin")["id"]
