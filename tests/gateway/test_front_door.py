import re
from uuid import uuid4

import pytest

from journey_contracts.calls.accounts import CONTACTS
from journey_runtime.auth.certificates import CERTIFICATES_PATH, Certificate, ServiceKey
from journey_runtime.settings import variable
from tests.fuzzing.front_door import send_endlessly
from tests.harness.school import Client


@pytest.fixture
def operations(installation):
    paths = Client(installation).get("/openapi.json")["paths"]
    return [
        (method.upper(), re.sub(r"{\w+}", str(uuid4()), path), operation["x-rule"])
        for path, methods in paths.items()
        for method, operation in methods.items()
    ]


def test_one_document_describes_every_service_and_nothing_internal(operations):
    paths = {path for _, path, _ in operations}
    assert {"/v1/tokens", "/v1/courses", "/v1/search", "/v1/runs", "/v1/items"} <= paths
    assert not [path for path in paths if "internal" in path]


def test_no_token_gives_401_before_the_body_is_looked_at(installation, operations):
    guarded = [(method, path) for method, path, rule in operations if rule != "anyone"]
    assert len(guarded) > 25
    for method, path in guarded:
        headers = {"content-type": "application/json"}
        reply = Client(installation).raw(method, f"{path}?limit=x", headers, content=b"{")
        assert reply.status_code == 401, (method, path)
        assert reply.headers["content-type"] == "application/problem+json"


@pytest.mark.parametrize(
    "path", [CERTIFICATES_PATH, "/v1/courses/..%2F..%2Finternal%2Fcertificates", "/v1/items/%2E%2E"]
)
def test_internal_routes_do_not_pass_the_gateway(school, path):
    for method in ("GET", "POST"):
        assert "no such route" in school.admin.call(method, path, 404)["detail"]


def test_a_service_checks_tokens_itself_and_keeps_people_off_its_internal_routes(school):
    installation = school.installation
    contacts = installation.urls["accounts"] + CONTACTS.path

    def status_with(token):
        headers = {"Authorization": f"Bearer {token}"}
        return installation.http.post(contacts, headers=headers, json={}).status_code

    def certificate(service, secret_of, key):
        secret = installation.settings[variable("secret", secret_of)]
        request = {"service": service, "secret": secret, "public_key": key.public}
        return installation.http.post(
            installation.urls["accounts"] + CERTIFICATES_PATH, json=request
        )

    assert installation.http.post(contacts).status_code == 401
    assert status_with(school.admin.token) == 403
    key = ServiceKey()
    assert certificate("notifications", "review", key).status_code == 401
    for service, status in (("review", 403), ("notifications", 200)):
        key.certify(Certificate(**certificate(service, service, key).json()))
        assert status_with(key.token(school.id)) == status


def test_a_body_over_its_limit_is_refused_whether_or_not_its_length_is_declared(school):
    piece, headers = b" " * 2**19, {"content-type": "application/json"}
    for content in (piece * 3, iter([piece] * 3)):
        refusal = school.admin.call("POST", "/v1/courses", 413, headers=headers, content=content)
        assert "1 MiB" in refusal["detail"]


def test_a_body_without_an_end_is_refused(school):
    for path in ("/v1/courses", "/api/v1/courses", "/sign-in"):
        assert send_endlessly(school.admin, "POST", path, "application/json", False) == 413


def test_the_docs_page_loads_nothing_from_another_host(installation):
    anyone = Client(installation)
    links = re.findall(r'(?:src|href)="([^"]+)"', anyone.raw("GET", "/docs").text)
    assert len(links) == 3
    assert [anyone.raw("GET", f"/{link}").status_code for link in links] == [200] * 3
