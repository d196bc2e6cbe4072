"""Cookies, CSRF, the policy on scripts, and what the bridge lets through."""

from urllib.parse import urlsplit

import pytest
from lxml import html

from tests.harness.crawling import Surfer
from tests.harness.school import PASSWORD


@pytest.fixture
def admin(school):
    with Surfer(school.installation.url, school.details("admin")) as surfer:
        yield surfer


@pytest.fixture
def stranger(installation):
    with Surfer(installation.url) as surfer:
        yield surfer


def test_someone_signed_out_is_led_to_the_password_form_and_then_back(school, stranger):
    assert 'type="password"' in stranger.get("/").text
    assert dict(stranger.get("/people?role=admin").url.params) == {"then": "/people?role=admin"}
    for then, reached in ("/people?role=admin", "/people"), ("//elsewhere.example", "/"):
        reply = stranger.submit("/sign-in", then=then, **school.details("admin"))
        assert urlsplit(str(reply.url))[1:3] == (urlsplit(school.installation.url).netloc, reached)


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_every_cookie_is_hidden_from_scripts_and_other_sites(school, stranger, scheme):
    prefix = "__Host-journey-" if scheme == "https" else "journey-"
    stranger.headers["X-Forwarded-Proto"] = scheme
    cookies = stranger.get("/sign-in").headers.get_list("set-cookie")
    form, own = {"csrf_token": "t", **school.details("admin")}, {"Cookie": f"{prefix}csrf=t"}
    signed_in = stranger.post("/sign-in", data=form, headers=own, follow_redirects=False)
    cookies += signed_in.headers.get_list("set-cookie")
    assert len(cookies) == 3
    for cookie in cookies:
        assert cookie.startswith(prefix)
        assert "Max-Age" not in cookie
        assert {"HttpOnly", "SameSite=lax"} <= set(cookie.split("; "))
        assert ("Secure" in cookie.split("; ")) == (scheme == "https")


def test_a_write_needs_the_pages_token_its_site_and_its_person(school, admin, stranger):
    own, term = admin.script_headers(), {"name": "Sample term"}
    for status, headers in (
        (403, {"X-Person": own["X-Person"]}),
        (403, own | {"X-CSRF-Token": stranger.meta("csrf-token")}),
        (403, own | {"Sec-Fetch-Site": "same-site"}),
        (401, own | {"X-Person": school.teacher.id}),
    ):
        assert admin.post("/api/v1/terms", json=term, headers=headers).status_code == status
    assert school.admin.get("/v1/terms") == []
    assert admin.post("/api/v1/terms", json=term, headers=own).status_code == 201
    assert stranger.post("/sign-in", data=school.details("admin")).status_code == 403
    assert admin.post("/sign-out", data={"csrf_token": "wrong"}).status_code == 403
    assert admin.get("/people").url.path == "/people"


def test_no_script_can_get_at_a_token(school, admin):
    own, change = admin.script_headers(), {"current": PASSWORD, "password": PASSWORD}
    for path in "tokens", "terms/%2E%2E/tokens", "%74okens":
        assert (
            admin.post(f"/api/v1/{path}", json=school.details("admin"), headers=own).status_code
            == 404
        )
    assert admin.put("/api/v1/me/password", json=change, headers=own).status_code == 404
    page = admin.get("/")
    assert admin.cookies["journey-access"] not in page.text
    assert "script-src 'self';" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]


def test_a_token_is_renewed_unseen_and_signing_out_ends_that(admin, stranger):
    del admin.cookies["journey-access"]
    assert admin.get("/api/v1/me").json()["role"] == "admin"
    refresh = admin.cookies["journey-refresh"]
    assert admin.submit("/sign-out").url.path == "/sign-in"
    kept = {"Cookie": f"journey-refresh={refresh}"}
    assert stranger.get("/api/v1/me", headers=kept).status_code == 401


def test_a_new_course_shows_at_once_and_another_roles_page_does_not(school):
    with Surfer(school.installation.url, school.details("teacher")) as teacher:
        course = school.add_course("REN-1")
        assert teacher.get(f"/courses/{course}").status_code == 404
        school.admin.put(f"/v1/courses/{course}/teachers/{school.teacher.id}")
        assert teacher.get(f"/courses/{course}").status_code == 200
        assert teacher.get("/people").status_code == 403
        assert teacher.get("/items?course=nonsense").status_code == 422


def test_a_refused_form_comes_back_as_typed_without_the_password(school, stranger):
    reply = stranger.submit("/sign-in", email='"><b>@school.example', password="a wrong password")
    assert reply.status_code == 401
    assert "&#34;&gt;&lt;b&gt;@school.example" in reply.text
    assert "a wrong password" not in reply.text


def test_a_list_is_searched_and_paged_in_both_ways(school, admin):
    school.take(
        "courses", "Code,Title\n" + "\n".join(f"K-{n:02},Sample é{n % 2}" for n in range(60))
    )

    def walk(path):
        while path:
            page = html.fromstring(admin.get(path).text)
            yield (
                page.xpath("//p[@class='meta']/span[1]/text()"),
                page.xpath("//a[@rel='prev']/@href"),
            )
            path = "".join(page.xpath("//a[@rel='next']/@href"))

    pages = list(walk("/courses"))
    assert [len(codes) for codes, _ in pages] == [25, 25, 11]
    assert next(walk(pages[2][1][0]))[0] == pages[1][0]
    found = [code for codes, _ in walk("/courses?q=É1 sample") for code in codes]
    assert found == [f"K-{n:02}" for n in range(1, 60, 2)]
    assert "No courses match" in admin.get("/courses?q=nothing").text
