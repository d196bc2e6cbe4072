import io

import pytest
from PIL import Image
from playwright.sync_api import expect
from reportlab.lib.utils import ImageReader

from tests.harness.browser import MARKUP, PHONE
from tests.harness.decks import SLIDES
from tests.harness.school import DRUGS
from tests.ingest.parsing.files import Pdf
from tests.system.checks import wait_until_quiet


def test_a_pages_picture_goes_with_its_passage_from_review_to_a_students_feedback(school, visit):
    pdf = Pdf()
    for drug, sentence in SLIDES.items():
        pdf.lines(drug, size=18, y=700).lines(sentence, y=660).turn()
    document = school.upload(pdf.lines(MARKUP, size=18).data(), "heart.pdf")["id"]
    teacher = visit(school.details("teacher"))
    page = teacher.page

    page.goto(f"/review/{school.task('Furosemide')['id']}")
    assert "quote=Furosemide" in teacher.sees_picture("Page 2")
    teacher.follow("Page 2")
    teacher.sees("Page 2 of 7")
    assert "quote=Furosemide" in teacher.sees_picture("Page 2")
    expect(page.locator("mark")).to_contain_text("is a loop diuretic")
    teacher.check()
    words = page.locator(".slide .words span")
    first = words.get_by_text("loop").bounding_box()
    last = words.get_by_text("diuretic").bounding_box()
    picture = page.locator(".slide img").bounding_box()
    assert (first["y"] - picture["y"]) / picture["height"] == pytest.approx(123 / 792, abs=0.01)
    page.mouse.move(first["x"] + 1, first["y"] + 4)
    page.mouse.down()
    page.mouse.move(last["x"] + last["width"] - 2, last["y"] + 4, steps=4)
    page.mouse.up()
    assert page.evaluate("getSelection().toString()").strip() == "loop diuretic"
    teacher.follow("Next page")
    teacher.sees(SLIDES["Atorvastatin"])
    teacher.follow("All pages")
    expect(page.locator(".slides > li")).to_have_count(7)
    teacher.check()
    page.goto("/search?q=vitamin+K")
    teacher.sees_picture("Page 5")

    school.confirm(*DRUGS)
    item = school.draft("Digoxin", use="practice")
    school.settle(item["task"], "approve")
    page.goto(f"/items/{item['id']}")
    teacher.sees_picture("Page 1")

    school.teacher.put(f"/v1/documents/{document}/release")
    account = school.add_person("student", "student", school.course)
    wait_until_quiet(school.installation)
    sitting = account.post(f"/v1/courses/{school.course}/practice", {"mode": "timed"})["id"]
    account.put(f"/v1/sittings/{sitting}/answers/1", {"option": "A"})
    account.put(f"/v1/sittings/{sitting}/end")
    student = visit(school.details("student"), PHONE)
    student.page.goto(f"/sittings/{sitting}/result")
    student.sees_picture("Page 1")
    student.check()


def test_a_teacher_crops_a_figure_covers_its_labels_and_puts_it_in_a_question(school, visit):
    figure = Image.new("RGB", (400, 200), "blue")
    figure.paste("red", (60, 60, 100, 100))
    figure.paste("lime", (360, 0, 400, 200))
    pdf = Pdf().lines(SLIDES["Furosemide"]).lines("Figure 1: The loop of Henle.", y=380)
    pdf.canvas.drawImage(ImageReader(figure), 72, 400, 400, 200)
    path = f"/v1/documents/{school.upload(pdf.data(), 'kidney.pdf')['id']}"
    astray = {"crop": {"right": 0.5}, "covers": [{"left": 0.6}]}
    refusal = school.teacher.post(f"{path}/slides/1/cutouts", astray, 422)
    assert "outside the crop" in refusal["detail"]

    school.teacher.post(f"{path}/slides/1/cutouts", {}, 412, headers={"If-Match": '"another"'})

    teacher = visit(school.details("teacher"))
    page = teacher.page
    page.goto("/items/new")
    expect(page.locator(".editor.ready")).to_be_visible()
    teacher.field("Vignette").click()
    teacher.press("Figure from a lecture")
    teacher.field("Lecture").select_option(label="kidney.pdf")
    canvas = page.locator("canvas")
    expect(canvas).to_be_visible()
    expect(teacher.field("Figure or slide").locator(":checked")).to_have_text(
        "Page 1: Figure 1: The loop of Henle."
    )
    size = canvas.bounding_box()

    def at(across, down):
        return {"x": across * size["width"], "y": down * size["height"]}

    canvas.drag_to(canvas, source_position=at(0.1, 0.2), target_position=at(0.8, 0.6))
    teacher.field("Number the covers").check()
    teacher.field("Drag to crop").check()
    # From where the drag ended, to the top left.
    for key in "Space", *["ArrowLeft"] * 38, *["ArrowUp"] * 25, "Space":
        canvas.press(key)
    teacher.check()
    teacher.press("Put it in the question")
    teacher.fill("What it shows", "A tubule")
    teacher.press("Done")
    address = teacher.sees_picture("A tubule").removeprefix("/api")
    stored = Image.open(io.BytesIO(school.teacher.raw("GET", address).content))
    colours = {colour for _, colour in stored.getcolors(2**24)}
    assert colours & {(255, 0, 0), (0, 255, 0), (0, 0, 255)} == {(0, 0, 255)}
    assert stored.width / stored.height == pytest.approx(2 * 0.76 / 0.5, abs=0.05)
