"""Joining by mail, and signing in through a school's provider. Both servers are on loopback."""

import pytest
from joserfc.jwk import RSAKey

from tests.harness.installation import Installation, own_corner
from tests.harness.school import PASSWORD, Client, School
from tests.harness.waiting import until
from tests.standins.issuer import REDIRECT, Issuer


@pytest.fixture(scope="module")
def issuer():
    with Issuer() as started:
        yield started


@pytest.fixture(scope="module")
def with_mail(stores, mailbox, issuer, tmp_path_factory):
    settings = mailbox.settings | {"JOURNEY_PRIVATE_ISSUERS": issuer.url}
    with (
        own_corner(stores) as corner,
        Installation(corner, tmp_path_factory.mktemp("mail"), **settings) as made,
    ):
        # As the issuer knows it. Nothing is sent there.
        made.settings["JOURNEY_WEB_PUBLIC_URL"] = REDIRECT.removesuffix("/signed-in")
        made.start("accounts", "curriculum", "gateway", "web")
        yield made


@pytest.fixture
def school(with_mail):
    return School(with_mail)


@pytest.fixture
def stranger(with_mail):
    return Client(with_mail)


def me(stranger, session):
    return Client(stranger.installation, session["access_token"]).get("/v1/me")


def test_an_invitation_is_mailed_and_works_once(school, stranger, mailbox):
    new = {"name": "Sample newcomer", "email": f"new@{school.domain}", "role": "advisor"}
    invitation = school.admin.post("/v1/people", new)["invitation"]
    assert (invitation["mailed"], invitation["code"]) == (True, None)
    chosen = {"code": mailbox.code_for(new["email"]), "password": PASSWORD}
    assert me(stranger, stranger.post("/v1/passwords", chosen))["role"] == "advisor"
    stranger.post("/v1/passwords", chosen, 410)


def access_of(school, email):
    (person,) = school.admin.get("/v1/people", q=email)["items"]
    return person["access"]


def test_an_invitation_that_the_mail_server_refuses_is_not_on_its_way(school, stranger, mailbox):
    new = {"name": "Sample newcomer", "email": f"unknown@{school.domain}", "role": "advisor"}
    mailbox.refusals[new["email"]].append("550 No such user")
    added = school.admin.post("/v1/people", new)
    invitation = added["invitation"]
    assert (invitation["mailed"], invitation["state"]) == (False, "failed")
    assert invitation["problem"] == "The mail server refuses the address."
    assert [p["id"] for p in school.admin.get("/v1/people", access="failed")["items"]] == [
        added["id"]
    ]
    stranger.post("/v1/passwords", {"code": invitation["code"], "password": PASSWORD})
    assert access_of(school, new["email"])["state"] == "signed_in"


def test_an_invitation_that_is_put_off_says_so_and_can_be_handed_on(school, stranger, mailbox):
    new = {"name": "Sample newcomer", "email": f"full@{school.domain}", "role": "advisor"}
    mailbox.refusals[new["email"]].append("452 Mailbox full")
    added = school.admin.post("/v1/people", new)
    assert added["invitation"]["state"] == access_of(school, new["email"])["state"] == "delayed"
    by_hand = school.admin.post(f"/v1/people/{added['id']}/invitation", {"by_hand": True})
    stranger.post("/v1/passwords", {"code": by_hand["code"], "password": PASSWORD})


def test_an_import_mails_no_one_twice_and_kills_no_link(school, stranger, mailbox):
    first, second = (f"{name}@{school.domain}" for name in ("first", "second"))
    roster = f"Name,Email,Role\nSample first,{first},student\n"
    school.take("roster", roster, send_invitations=True)
    code = mailbox.code_for(first)
    longer = f"{roster}Sample second,{second},student\n"
    report = school.take("roster", longer, send_invitations=True)
    assert report["counts"]["invitations"]["added"] == 1
    mailbox.take(second)
    assert mailbox.letters[first] == []
    # Nor can a stranger kill it, by asking to register the address.
    school.admin.put(f"/v1/registration-domains/{school.domain}", {})
    stranger.post("/v1/registrations", {"email": first}, 202)
    mailbox.take(first)
    stranger.post("/v1/passwords", {"code": code, "password": PASSWORD})


def test_those_whose_invitation_has_lapsed_are_shown_and_invited_together(school, mailbox):
    late = f"late@{school.domain}"
    school.take("roster", f"Name,Email,Role\nSample late,{late},student\n")
    assert access_of(school, late)["state"] == "not_invited"
    assert school.admin.post("/v1/invitations", {"access": "not_invited"}) == {"people": 1}
    mailbox.take(late)
    until(lambda: access_of(school, late)["state"] == "invited")
    week_on = "UPDATE accounts.invitations SET expires_at = now() WHERE institution = $1"
    school.installation.sql(week_on, school.id)
    assert school.admin.get("/v1/invitations")["people"] == {"signed_in": 2, "lapsed": 1}
    assert school.admin.post("/v1/invitations", {"access": "lapsed"}) == {"people": 1}
    mailbox.take(late)


def test_registering_takes_an_open_domain_and_a_proved_address(school, stranger, mailbox):
    school.admin.put("/v1/registration-domains/other.example", {}, 409)
    school.admin.put(f"/v1/registration-domains/{school.domain}", {"role": "admin"}, 422)
    school.admin.put(f"/v1/registration-domains/{school.domain}", {})
    outsider, address = "someone@closed.example", f"self@{school.domain}"
    for email in (outsider, address):
        stranger.post("/v1/registrations", {"email": email}, 202)
    code = mailbox.code_for(address)
    assert school.admin.get("/v1/people", role="student")["items"] == []
    session = stranger.post("/v1/passwords", {"code": code, "password": PASSWORD, "name": "Sample"})
    assert (me(stranger, session)["role"], outsider in mailbox.letters) == ("student", False)


def test_a_reset_ends_the_old_password_and_its_sign_ins(school, stranger, mailbox):
    old = school.details("teacher")
    session = stranger.post("/v1/tokens", old)
    stranger.post("/v1/password-resets", old, 202)
    stranger.post("/v1/passwords", {"code": mailbox.code_for(old["email"]), "password": "n" * 12})
    stranger.post("/v1/tokens", old, 401)
    stranger.post("/v1/tokens/refresh", session, 401)
    stranger.post("/v1/tokens", old | {"password": "n" * 12}, 200)


def test_a_mailed_link_leads_to_the_page_that_takes_its_code(school, stranger, mailbox):
    address = school.details("teacher")["email"]
    stranger.post("/v1/password-resets", {"email": address}, 202)
    assert f"{school.installation.url}/password#jpc" in mailbox.take(address).get_content()


def test_the_web_app_signs_in_through_the_provider_in_the_browser_that_began(school, issuer):
    school.admin.put("/v1/sign-in-provider", issuer.settings)
    browser = Client(school.installation)

    def come_back(has_cookie):
        begun = browser.raw("GET", f"/sign-in/{school.id}")
        back = issuer.authorize(
            begun.headers["location"], sub="1", email=f"teacher@{school.domain}"
        )
        cookie = begun.headers["set-cookie"].partition(";")[0] if has_cookie else "none=1"
        return browser.raw("GET", "/signed-in", {"Cookie": cookie}, params=back)

    assert come_back(has_cookie=False).status_code == 401
    token = come_back(has_cookie=True).cookies["__Host-journey-access"]
    assert Client(school.installation, token).get("/v1/me")["id"] == school.teacher.id


@pytest.fixture
def sign_in(school, stranger, issuer):
    school.admin.put("/v1/sign-in-provider", issuer.settings)

    def through_provider(status, verifier=None, **claims):
        visit = {"institution": str(school.id), "redirect_uri": REDIRECT}
        begun = stranger.post("/v1/tokens/oidc/begin", visit)
        claims = {"sub": "1", "email": f"Teacher@{school.domain}"} | claims
        back = issuer.authorize(begun["authorization_url"], **claims)
        ended = back | {"verifier": verifier or begun["verifier"]}
        reply = stranger.post("/v1/tokens/oidc", ended, status)
        stranger.post("/v1/tokens/oidc", ended, 401)
        return reply

    return through_provider


def test_the_providers_own_id_counts_once_an_address_has_matched(school, stranger, sign_in):
    assert me(stranger, sign_in(200))["id"] == school.teacher.id
    assert me(stranger, sign_in(200, email="renamed@x.example"))["id"] == school.teacher.id
    assert "another account" in sign_in(403, sub="2")["detail"]
    school.admin.call("PATCH", f"/v1/people/{school.teacher.id}", json={"active": False})
    assert "deactivated" in sign_in(401)["detail"]


def test_a_token_that_is_not_for_this_sign_in_is_refused(sign_in):
    other_key = RSAKey.generate_key(2048, {"kid": "1"})
    faults = {"aud": "other", "iss": "other", "nonce": "other", "exp": 1, "key": other_key}
    for name, value in (faults | {"verifier": "another browser's"}).items():
        sign_in(401, **{name: value})
    sign_in(403, email_verified=False)
    sign_in(403, email="unknown@x.example")


def test_an_issuer_on_a_private_address_needs_the_operators_leave(school):
    with Issuer() as unlisted:
        refusal = school.admin.put("/v1/sign-in-provider", unlisted.settings, 424)
    assert "JOURNEY_PRIVATE_ISSUERS" in refusal["detail"]
