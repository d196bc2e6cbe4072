"""schemathesis, against a school whose real ids it is given, so that it gets past the look-ups.

JOURNEY_TEST_EXAMPLES sets the number of requests for each route.
"""

import os

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.harness.school import operator
from tests.standins.issuer import Issuer

EXAMPLES = int(os.environ.get("JOURNEY_TEST_EXAMPLES", "6"))
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


def test_no_request_gets_a_500_or_a_reply_that_breaks_the_schema(furnished, document):
    schema = schemathesis.openapi.from_dict(document)
    # Deletions go last, and those of the largest things last of all.
    operations = sorted(
        (each.ok() for each in schema.get_all_operations()),
        key=lambda it: (it.method == "delete", it.method == "delete" and -len(it.path)),
    )
    failures, successes = {}, set()
    with Issuer() as issuer:
        for operation in operations:
            token = _token_for(furnished, operation.definition.raw["x-rule"])
            for case in _cases(operation, furnished.ids, issuer):
                try:
                    headers = {"Authorization": f"Bearer {token}"}
                    reply = case.call_and_validate(
                        furnished.installation.url, headers=headers, checks=CHECKS
                    )
                except FailureGroup as failure:
                    failures[operation.label] = failure.message
                else:
                    successes |= {operation.label} if reply.status_code < 300 else set()
    assert not failures, "\n".join(f"{label}: {why}" for label, why in failures.items())
    assert len(successes) > len(operations) / 2


def _token_for(school, rule):
    if rule == "super admin":
        return operator(school.installation).token
    if "API key" in rule:
        return school.integration.token
    school.admin.token = school.admin.post("/v1/tokens/refresh", school.session)["access_token"]
    return school.admin.token


def _cases(operation, ids, issuer):
    cases = []
    modes = [operation.as_strategy(generation_mode=mode) for mode in GenerationMode]

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=HealthCheck)
    @given(st.one_of(modes))
    def gather(case):
        cases.append(case)

    gather()
    for number, case in enumerate(cases):
        if number % 4 != 3:
            for part in (case.path_parameters, case.query, case.body):
                if isinstance(part, dict):
                    part.update({name: ids[name] for name in part.keys() & ids.keys()})
        # The services call the addresses in these, and a made-up one could be anyone's.
        if isinstance(case.body, dict) and "issuer" in case.body:
            case.body["issuer"] = issuer.url
        if operation.path == "/v1/events" and isinstance(case.body, dict):
            case.body.pop("uri", None)
            if isinstance(case.body.get("data"), dict):
                case.body["data"].pop("uri", None)
    return cases
