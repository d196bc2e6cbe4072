"""A teacher goes on working in the browser while accounts and curriculum are both down."""

import re

from playwright.sync_api import expect

from tests.harness.browser import visitors
from tests.harness.crawling import Surfer
from tests.harness.installation import Installation, own_corner
from tests.harness.school import DRUGS, LECTURE, School

_PEERS = "accounts", "curriculum"
_PAGES = """
    / /courses /review /verification /workbench /concepts /items /items/new /exams /exams/new
    /analyses /search?q=digoxin /coverage /coverage/gaps /coverage/sequence /compliance /reports
    /alerts /notifications /courses/{course} /courses/{course}/workbench/history
    /courses/{course}/workbench/templates /courses/{course}/workbench/settings /items/{item}
    /concepts/{concept} /documents/{document}
"""


def _partial_page(surfer, path):
    text = surfer.get(path).raise_for_status().text
    assert "Part of this page is missing" in text
    return text


def test_a_teacher_uploads_reviews_and_drafts(stores, browser, tmp_path):
    with (
        own_corner(stores) as corner,
        Installation(corner, tmp_path) as system,
        visitors(browser, system.url) as visit,
    ):
        for name in _PEERS:
            system.launch(name)
        system.start_all_but(*_PEERS)
        system.start(*_PEERS)
        school = School(system)
        teacher = visit(school.details("teacher"))
        surfer = Surfer(system.url, school.details("teacher"))
        page = teacher.page
        student = school.add_person("student", "student", school.course)
        other_course = school.add_course("CV-2")
        with Surfer(system.url, school.details("admin")) as admin:
            assert "Add to the course" in admin.get(f"/people/{student.id}").text
            system.stop("curriculum")
            person = _partial_page(admin, f"/people/{student.id}")
            assert f"/api/v1/students/{student.id}/export" in person
            assert "Add to the course" not in person
            for visitor in (surfer, admin):
                for path in ("/items/import", "/items/new"):
                    menu = _partial_page(visitor, path)
                    assert re.search(f'<option value="{school.course}"[^>]*>CV-1<', menu)
                roster = _partial_page(visitor, f"/courses/{school.course}/students")
                assert "CV-1: students" in roster
                assert f'<a href="/students/{student.id}">Sample student</a>' in roster
            assert other_course in _partial_page(admin, "/courses")
            assert other_course not in _partial_page(surfer, "/items/new")
            assert surfer.get(f"/courses/{other_course}/students").status_code == 404
            system.start("curriculum")
            system.stop("accounts")
            settings = _partial_page(admin, f"/courses/{school.course}/settings")
            assert 'value="CV-1"' in settings
            assert "It has no teacher yet" not in settings
        system.stop("curriculum")

        page.goto("/courses")
        teacher.sees("Part of this page is missing")
        teacher.follow(f"Course {school.course[:4]}")
        teacher.attach("Choose files", "heart.md", LECTURE)
        teacher.press("Confirm this lecture")
        for drug in DRUGS:
            confirmed = school.task(drug, "approved")
            school.once(confirmed["decisions"][-1]["status_url"], "in_graph")

        page.goto("/workbench")
        teacher.fill("Your message", "One question on digoxin")
        page.keyboard.press("Enter")
        expect(page.locator(".chip.subject")).to_contain_text("digoxin")
        page.locator("#generate").click()
        expect(page.locator("#draft .options li")).to_have_count(5)
        teacher.press("Continue")
        teacher.sees("Go on as it is")
        teacher.press("Continue")
        expect(teacher.button("Approve")).to_be_enabled()
        teacher.forgive(503)

        (item,) = school.teacher.get("/v1/items")["items"]
        ids = {"item": item["id"], "concept": item["concept"], "document": confirmed["document"]}
        with surfer:
            paths = _PAGES.format(course=school.course, **ids).split()
            assert [path for path in paths if not surfer.get(path).is_success] == []
            assert f'<option value="{school.course}"' in _partial_page(surfer, "/items/new")
            task = surfer.get(f"/review/{confirmed['id']}").text
            assert "(name unavailable)" in task
            assert "former member" not in task
            system.start(*_PEERS)
            task = surfer.get(f"/review/{confirmed['id']}").text
            assert "by Sample teacher" in task
            assert "Part of this page is missing" not in task


def test_a_service_that_stops_ends_its_event_streams(stores, tmp_path):
    with own_corner(stores) as corner, Installation(corner, tmp_path) as system:
        system.start("accounts", "curriculum", "notifications", "gateway", "web")
        school = School(system)
        events = "/v1/notifications/events"
        headers = {"Accept": "text/event-stream", "Authorization": f"Bearer {school.teacher.token}"}
        urls = {
            "web": f"/api{events}",
            "gateway": events,
            "notifications": system.urls["notifications"] + events,
        }
        with Surfer(system.url, school.details("teacher")) as surfer:
            for name, url in urls.items():
                with surfer.stream("GET", url, headers=headers) as reply:
                    lines = reply.iter_lines()
                    assert next(lines) == "event: unread"
                    system.stop(name)
                    # It raises if the stream was broken off.
                    list(lines)
                assert "graceful shutdown exceeded" not in system.log(name)
