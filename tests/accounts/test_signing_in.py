import time
from concurrent.futures import ThreadPoolExecutor

from joserfc import jwt
from joserfc.jwk import KeySet

from journey_accounts.sign_in.signer import TokenSigner
from journey_contracts.roles import Role
from journey_runtime.auth.tokens import Caller
from tests.harness.school import PASSWORD, Client
from tests.harness.waiting import until


def test_a_token_carries_the_role_and_courses_and_checks_against_the_public_keys(school):
    keys = Client(school.installation).get("/.well-known/jwks.json")
    claims = jwt.decode(school.teacher.token, KeySet.import_key_set(keys)).claims
    assert (claims["role"], claims["courses"]) == ("faculty", [school.course])
    assert claims["exp"] - claims["iat"] == 300
    assert "d" not in keys["keys"][0]


def test_a_wrong_password_and_an_unknown_address_get_the_same_answer(school):
    anyone, teacher = Client(school.installation), school.details("teacher")
    wrong = anyone.post("/v1/tokens", teacher | {"password": "not the password"}, 401)
    unknown = anyone.post("/v1/tokens", school.details("nobody"), 401)
    assert wrong["detail"] == unknown["detail"]
    assert anyone.post("/v1/tokens", teacher | {"email": teacher["email"].upper()})["access_token"]


def test_forged_and_expired_tokens_are_refused(school):
    admin = Caller(sub="someone", institution=school.id, role=Role.ADMIN)
    seed = school.installation.settings["JOURNEY_ACCOUNTS_SIGNING_SEED"]
    head, claims, _ = school.admin.token.split(".")
    refused = {
        TokenSigner(seed, -60).sign(admin): "expired",
        TokenSigner("another seed", 60).sign(admin): "not valid",
        f"{head}.{claims}.{school.teacher.token.split('.')[2]}": "not valid",
        f"eyJhbGciOiJub25lIn0.{claims}.": "not valid",
        "rubbish": "not valid",
    }
    for token, cause in refused.items():
        assert cause in Client(school.installation, token).get("/v1/courses", 401)["detail"]
    valid = TokenSigner(seed, 60).sign(admin)
    assert Client(school.installation, valid).get("/v1/courses")["items"]


def test_a_refreshed_token_shows_a_change_of_courses_and_the_audit_log_says_who_made_it(school):
    anyone = Client(school.installation)
    session = anyone.post("/v1/tokens", school.details("teacher"))
    school.admin.call("DELETE", f"/v1/courses/{school.course}/teachers/{school.teacher.id}")
    renewed = Client(
        school.installation, anyone.post("/v1/tokens/refresh", session)["access_token"]
    )
    renewed.get(f"/v1/courses/{school.course}", 404)

    def removals():
        return [
            e for e in school.admin.get("/v1/audit")["items"] if e["action"] == "teacher.removed"
        ]

    (entry,) = until(removals)
    assert (entry["actor"], entry["target"]) == (
        school.admin.get("/v1/me")["id"],
        school.teacher.id,
    )


def test_no_password_or_key_is_stored_or_logged_as_it_is(school):
    headers = {"Idempotency-Key": str(time.time())}
    first, again = (
        school.admin.post("/v1/integrations", {"name": "LMS"}, headers=headers) for _ in range(2)
    )
    assert (again["id"], again["key"]) == (first["id"], None)
    tables = school.installation.sql(
        "SELECT tablename FROM pg_tables WHERE schemaname = 'accounts'"
    )
    kept = [school.installation.sql(f"TABLE accounts.{each['tablename']}") for each in tables]
    for secret in (PASSWORD, first["key"]):
        assert secret not in str(kept) + school.installation.log("all")


def test_one_idempotency_key_sent_at_once_has_one_effect(school):
    course, headers = {"code": "REN-1", "title": "Renal"}, {"Idempotency-Key": "k"}

    def create(_):
        return school.admin.post("/v1/courses", course, 201, headers=headers)["id"]

    with ThreadPoolExecutor(10) as threads:
        assert len(set(threads.map(create, range(20)))) == 1
    other = school.admin.post("/v1/courses", course | {"code": "GI-1"}, 422, headers=headers)
    assert "different request" in other["detail"]
    assert "REN-1" in school.admin.post("/v1/courses", course, 409)["detail"]


def test_a_revoked_key_stops_working_at_once(school):
    assert school.integration.get("/v1/events/results")["items"] == []
    school.admin.call("DELETE", f"/v1/integrations/{school.integration.id}/key")
    assert "revoked" in school.integration.get("/v1/events/results", 401)["detail"]
