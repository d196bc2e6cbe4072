"""Follows every link as every role, in the demo's school and in an empty one."""

import json
import re

import pytest
from lxml import html
from playwright.sync_api import expect

from journey_cli.demo.school import SampleSchool
from journey_runtime.registry import load_service
from tests.harness.browser import DESKTOP, MARKUP, PHONE
from tests.harness.crawling import Surfer, kind_of
from tests.harness.developer_text import developer_text
from tests.harness.school import Client, School, operator
from tests.harness.waiting import until
from tests.web.forms import FormChecker

# No link leads to these. The journeys and the tests of signing in reach them.
_NOT_LINKED = re.compile(
    r"/(static|api|open|csrf-token|signed-in|sign-in/|workbench/items|\{path)"
    r"|.*/(swap$|terms/|versions/|parts/)"
)
_INLINE = "//*[@id='planted' or @style or @onerror] | //script[not(@src)] | //style"
_SIGNED_OUT = "/sign-in", "/register", "/reset", "/password", "/apply"


@pytest.fixture(scope="module")
def printed(installation):
    School(installation)
    done = installation.journey("demo", "--deployed", "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_the_demo_prints_an_approved_question_with_its_slide_and_its_chain(printed, installation):
    item, chain = printed["item"], printed["chain"]
    assert (item["status"], item["stem"][-1], chain["complete"]) == ("approved", "?", True)
    assert sorted(option["correct"] for option in item["options"]) == [False] * 4 + [True]
    assert all(source["quote"] and source["slide"] > 0 for source in item["sources"])
    approvers = {it["approved"]["name"] for it in chain["links"] if it["approved"]}
    assert approvers == {"Sample teacher", "Sample director", "Sample admin"}
    ends = {link["type"]: link["end"]["name"] for link in chain["links"] if link["approved"]}
    assert "nitrates, statins and digoxin act" in ends["ASSESSES"]
    assert "ILO-2" in ends["FULFILLS"]
    assert Client(installation, printed["token"]).get("/v1/me")["role"] == "faculty"


def test_the_demo_makes_no_super_admin_beside_another_school(printed):
    assert sorted(printed["people"]) == ["admin", "advisor", "director", "student", "teacher"]


@pytest.fixture(scope="module")
def demo(printed, installation):
    """With markup wherever people or their files choose the words."""
    school, item = SampleSchool(printed["url"], people=printed["people"]), printed["item"]
    school.people = school.people | {"super admin": school.newcomer("super admin")}
    operator(installation).post("/v1/super-admins", school.people["super admin"])
    with school.sign_in("student") as api:
        student = api.get("/v1/me")["id"]
    with school.sign_in("admin") as api:
        admin, path = Client(installation, api.token), f"/v1/courses/{printed['course']}"
    slide = f"# A lecture\n\nAspirin is a drug that inhibits cyclooxygenase. `{MARKUP}`"
    admin.call("POST", f"{path}/documents", files={"file": (f"{MARKUP}.md", slide)})
    session = admin.post(f"{path}/sessions", {"title": MARKUP, "week": 0})["id"]
    admin.post(f"{path}/objectives", {"text": f"Explain {MARKUP}", "session": session})
    admin.post(f"{path}/ilos", {"code": "ILO-0", "text": MARKUP})
    admin.put(path, admin.get(path) | {"title": MARKUP})
    admin.post(f"/v1/items/{item['id']}/versions", {"version": 1, "vignette": MARKUP})
    admin.call("PATCH", f"/v1/concepts/{item['concept']}", json={"definition": MARKUP})
    admin.call("PATCH", f"/v1/people/{student}", json={"name": MARKUP})
    admin.post("/v1/announcements", {"title": MARKUP, "body": MARKUP})
    until(lambda: admin.get("/v1/review/tasks", q="Aspirin")["items"])
    return school


def sweep(url, people, visit, is_wanted, of_a_kind):
    """Gives the paths that were asked for, and each page's faults."""
    asked, faults, looked_at = set(), {}, set()
    with Surfer(url) as stranger:
        forms = FormChecker(stranger.get("/openapi.json").json())
    for role, details in people.items():
        with Surfer(url, details) as surfer:
            replies = list(surfer.crawl(of_a_kind))
        visitor = visit(details, PHONE if role == "student" else DESKTOP)
        for target, reply in replies:
            asked.add(target.partition("?")[0])
            is_page = reply.headers.get("content-type", "").startswith("text/html")
            found = faults[role, target] = [] if reply.is_success else [reply.status_code]
            if is_page:
                page = html.fromstring(reply.text)
                found += [*page.xpath(_INLINE), *forms.faults(page), *developer_text(page)]
            own = role if reply.url.path == "/" or role == "student" else None
            kind = kind_of(reply.url.path), own
            if is_page and kind not in looked_at and is_wanted(reply.text):
                looked_at.add(kind)
                visitor.page.goto(target)
                if "workbench" in reply.url.path:
                    expect(visitor.page.get_by_text("Loading the course")).to_have_count(0)
                found += visitor.faults()
    told = {
        f"{kind_of(target)}: {fault}" for (_, target), found in faults.items() for fault in found
    }
    return asked, sorted(told)


def test_every_page_of_the_demo_opens_and_is_accessible_and_shows_markup_as_text(demo, visit):
    people = {role: details for role, details in demo.people.items() if role != "director"}
    asked, faults = sweep(demo.url, people, visit, lambda page: True, 2)
    assert not faults, "\n".join(faults)
    routes = [route for each in load_service("web").routes for route in each.router.routes]
    unseen = [
        route.path
        for route in routes
        if not _NOT_LINKED.match(route.path)
        and "GET" in route.methods
        and not any(map(route.path_regex.match, [*asked, *_SIGNED_OUT]))
    ]
    assert unseen == []


def test_every_page_of_an_empty_school_opens_and_is_accessible(installation, visit):
    school = School(installation)
    school.add_person("student", "student", school.course)
    for name, role in ("advisor", "advisor"), ("newcomer", "faculty"):
        school.add_person(name, role)
    names = "teacher", "admin", "student", "advisor", "newcomer"
    people = {name: school.details(name) for name in names}
    _, faults = sweep(installation.url, people, visit, lambda page: 'class="empty"' in page, 1)
    assert not faults, "\n".join(faults)


def test_the_signed_out_pages_are_accessible_and_the_check_can_fail(visit):
    stranger = visit(viewport=PHONE)
    for path in _SIGNED_OUT:
        stranger.page.goto(path)
        stranger.check()
    stranger.page.evaluate("document.querySelector('main').append(document.createElement('input'))")
    assert [fault[:2] for fault in stranger.faults()] == [["critical", "label"]]
