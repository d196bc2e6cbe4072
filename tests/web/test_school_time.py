"""Pages keep the school's time wherever the browser is, and an old form overwrites nothing."""

from playwright.sync_api import expect

from tests.harness.waiting import until

_MOMENT_OF = """async (typed) => {
    const script = document.querySelector("script[type=module]").src;
    const { momentOf } = await import(new URL("lib/school-time.js", script));
    try { return momentOf(typed); } catch (error) { return error.message; }
}"""


def test_the_admin_chooses_the_zone_and_pages_and_typed_times_follow(school, visit):
    admin = visit(school.details("admin"))
    admin.follow("Choose the school's time zone")
    admin.field("Time zone").select_option("America/Chicago")
    admin.press("Save")
    admin.sees("Saved.")
    admin.check()

    def shown_times():
        admin.page.goto("/audit")
        return [it for it in admin.page.locator("time").all_inner_texts() if "UTC" not in it]

    assert {text[-3:] for text in until(shown_times)} <= {"CST", "CDT"}
    typed = ["2027-01-15T09:00", "2027-07-15T09:00", "2027-11-07T01:30", "2027-03-14T02:30"]
    assert [admin.page.evaluate(_MOMENT_OF, text) for text in typed] == [
        "2027-01-15T15:00:00.000Z",
        "2027-07-15T14:00:00.000Z",
        "2027-11-07T06:30:00.000Z",
        "The clocks go forward that night and skip 02:30. Choose another time.",
    ]
    admin.forgive(401)


def test_a_stale_form_is_refused_and_what_was_typed_is_laid_over_the_new_version(school, visit):
    school.admin.put("/v1/school", {"time_zone": "UTC"})
    admin = visit(school.details("admin"))
    admin.page.goto("/school")
    admin.fill("Name", "Sample college")
    school.admin.put("/v1/school", {"time_zone": "Europe/Lisbon"})
    admin.press("Save")
    admin.sees("changed since you opened it")
    assert school.admin.get("/v1/school")["name"] == "Sample school"
    admin.press("Show it as it is now")
    admin.sees("laid over the new version")
    expect(admin.field("Time zone")).to_have_value("Europe/Lisbon")
    admin.press("Save")
    admin.sees("Saved.")
    saved = school.admin.get("/v1/school")
    assert (saved["name"], saved["time_zone"]) == ("Sample college", "Europe/Lisbon")
    admin.forgive(401, 412)
