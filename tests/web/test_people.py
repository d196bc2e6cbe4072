"""An admin's work with people, rosters and the audit log, in Chromium."""

from playwright.sync_api import expect

from tests.accounts.test_enrolments import roll_over, taught_until
from tests.harness.waiting import until


def test_an_admin_sees_who_can_sign_in_and_keeps_a_director(school, visit):
    director = school.director
    school.admin.post(
        "/v1/people", school.details("invited") | {"role": "advisor", "password": None}
    )
    school.take("roster", f"Name,Email,Role\nSample listed,listed@{school.domain},student\n")
    admin = visit(school.details("admin"))
    page = admin.page
    admin.follow("People")
    for name, state in (
        ("director", "Has signed in"),
        ("invited", "Invited"),
        ("listed", "Not in"),
    ):
        expect(page.get_by_role("row", name=f"Sample {name}")).to_contain_text(state)
    admin.sees("1 person not invited yet")
    admin.check()

    admin.follow("Sample director")
    admin.press("Add to the course")
    admin.sees("They are in the course.")
    assert school.admin.get(f"/v1/people/{director.id}")["directs"] == [school.course]
    admin.check()
    admin.press("End the directorship")
    expect(admin.button("Make director")).to_be_visible()

    school.admin.call("PATCH", f"/v1/people/{director.id}", json={"active": False})
    admin.fill("Name", "Sample renamed")
    admin.press("Save")
    admin.sees("changed since you opened it")
    admin.forgive(412)
    assert school.admin.get(f"/v1/people/{director.id}")["active"] is False

    until(lambda: school.admin.get("/v1/audit", action="director.removed")["items"])
    admin.follow("Audit log")
    admin.check()
    admin.fill("Search entries", "No longer course director")
    with page.expect_navigation():
        admin.press("Search")
    expect(page.get_by_role("row")).to_have_count(2)
    expect(page.get_by_role("row").last).to_contain_text("Sample director")


def test_last_years_roster_has_its_page(school, visit):
    taught_until(school, -10)
    school.add_person("veteran", "student", school.course)
    mistake = school.add_person("mistake", "student", school.course)
    admin = visit(school.details("admin"))
    asked = []
    admin.page.on("dialog", lambda dialog: asked.append(dialog.message))
    admin.page.goto(f"/people/{mistake.id}")
    admin.press("Remove")
    admin.sees("Removed.")
    admin.forgive(409)
    assert "Old term has ended" in asked[-1]
    roll_over(school)
    admin.page.goto(f"/courses/{school.course}/students")
    admin.sees("No one is enrolled")
    admin.follow("Old term")
    admin.sees("Students in Old term")
    admin.sees("Sample veteran")
    admin.check()
    admin.follow("People")
    admin.follow("Sample veteran")
    admin.fill("Section", "Blue")
    admin.press("Add to the course")
    admin.sees('CV-1 has no section "Blue"')
    admin.forgive(422)
    admin.fill("Section", "Main")
    admin.press("Add to the course")
    admin.sees("New term, section Main")
    admin.check()
