"""An admin's and a super admin's journeys, in Chromium."""

from pathlib import Path

import pypdfium2
from playwright.sync_api import expect

from tests.harness.browser import MARKUP
from tests.harness.mapped_school import COURSES, ILOS, OBJECTIVES
from tests.harness.school import PASSWORD, SUBMITTED, operator
from tests.harness.waiting import until
from tests.system.checks import wait_until_quiet


def take(admin, tab, table):
    admin.follow(tab)
    admin.attach("File", "table.csv", table)
    admin.press("Check the file")
    admin.sees("What it would change")
    for box in admin.page.get_by_label("I have read each warning").all():
        box.check()
    admin.press("Apply the import")
    expect(admin.page.get_by_role("heading", name="Imported")).to_be_visible()


def test_an_admin_goes_from_spreadsheets_to_an_lcme_report(school, visit):
    admin = visit(school.details("admin"))
    page = admin.page
    admin.follow("Imports")
    admin.follow("2. ILOs")
    admin.attach("File", "ilos.csv", ILOS.replace("CV-1,ILO-2", "NO-9,ILO-2"))
    admin.press("Check the file")
    admin.sees('Row 3, Course: There is no course "NO-9"')
    admin.forgive(422)
    admin.attach("File", "ilos.csv", ILOS)
    admin.press("Check the file")
    admin.sees("What it would change")
    admin.check()
    assert school.admin.get(f"/v1/courses/{school.course}/ilos")["ilos"] == []

    take(admin, "1. Courses", COURSES)
    take(admin, "2. ILOs", ILOS)
    take(admin, "4. Objective map", OBJECTIVES)
    wait_until_quiet(school.installation)
    admin.follow("ILOs")
    admin.press("Accept")
    admin.sees("Accepted.")
    admin.follow("Verification")
    page.get_by_label("A mapping must be verified by someone").uncheck()
    admin.press("Save")
    admin.sees("Saved.")
    wait_until_quiet(school.installation)
    page.reload()
    admin.press("Choose all")
    admin.press("Approve the chosen")
    admin.sees("4 decisions are recorded")
    wait_until_quiet(school.installation)

    admin.follow("Compliance")
    admin.follow("7.1")
    admin.sees("Verified by Sample admin")
    admin.follow("Compliance")
    admin.follow("Reports")
    admin.press("New report")
    admin.fill("Title", "A report for the visit")
    admin.press("Issue the report")
    with page.expect_download() as download:
        page.get_by_role("link", name="PDF").click()
    pdf = pypdfium2.PdfDocument(Path(download.value.path()).read_bytes())
    text = " ".join(each.get_textpage().get_text_range() for each in pdf)
    assert "A report for the visit" in text
    assert "Explain how furosemide acts on the kidney." in text


def test_a_school_goes_from_the_waitlist_to_its_first_teacher(school, visit):
    name, dean = f"{school.domain} {MARKUP}", school.details("dean")
    applicant = visit()
    applicant.page.goto("/")
    applicant.follow("Put a school on the waitlist")
    for label, text in {"School": name, "Your name": dean["name"], "E-mail": dean["email"]}.items():
        applicant.fill(label, text)
    applicant.press("Join the waitlist")
    applicant.sees("Thank you")

    operator(school.installation).post("/v1/super-admins", school.details("platform"))
    platform = visit(school.details("platform"))
    platform.follow("Waitlist")
    platform.fill("Search applications", school.domain)
    with platform.page.expect_navigation():
        platform.press("Search")
    platform.press("Approve")
    link = platform.page.locator(".secret").inner_text()
    platform.check()

    applicant.page.goto(link)
    applicant.fill("New password", PASSWORD)
    applicant.press("Save and sign in")
    applicant.sees("Setting up your school")
    applicant.follow("People")
    applicant.press("Add a person")
    applicant.fill("Name", "Sample newcomer")
    applicant.fill("E-mail address", f"newcomer@{school.domain}")
    applicant.press("Add and invite")
    applicant.sees("hand this link on")
    applicant.press("Done")
    applicant.follow("Sample newcomer")
    applicant.fill("SIS id", "F-7")
    applicant.press("Save")
    applicant.sees("Saved.")
    assert school.sign_in("dean").get("/v1/people", q="F-7")["items"][0]["role"] == "faculty"


def test_an_admin_sees_and_discards_only_their_own_schools_dead_letters(school, visit):
    installation = school.installation
    installation.topics.send(school.integration.topics["uploads"], (b"not an event", []))
    (letter,) = until(lambda: school.admin.get("/v1/dead-letters"))
    assert letter["topic"] != SUBMITTED
    other = type(school)(installation).admin
    for stranger in other, operator(installation):
        assert letter not in stranger.get("/v1/dead-letters")
        stranger.call("DELETE", f"/v1/dead-letters/{letter['id']}", 404)

    admin = visit(school.details("admin"))
    admin.page.goto("/integrity/dead-letters")
    admin.check()
    admin.press("Retry")
    (again,) = until(lambda: [it for it in school.admin.get("/v1/dead-letters") if it != letter])
    admin.page.reload()
    admin.press("Discard")
    admin.sees("There is none")
    assert again["cause"] == letter["cause"]
