"""The gateway merges the services' documents by name, so a clash would silently lose one side."""

import json
import re
from collections import defaultdict

import pytest

from journey_gateway.document import merge
from journey_runtime.registry import load_service, service_names
from journey_runtime.server.application import describe


@pytest.fixture(scope="module")
def documents():
    return {name: describe(*load_service(name).routes) for name in service_names()}


@pytest.fixture(scope="module")
def public_routes():
    """From the routers, because within one document the later of two has already won."""
    return [
        (name, route)
        for name in service_names()
        for routes in load_service(name).routes
        for route in routes.router.routes
        if route.include_in_schema
    ]


def repeated(claims):
    claimants = defaultdict(list)
    for claim, claimant in claims:
        claimants[claim].append(claimant)
    assert claimants
    return {claim: names for claim, names in claimants.items() if len(names) > 1}


def test_no_two_services_define_different_schemas_under_one_name(documents):
    definitions = {
        (title, json.dumps(schema, sort_keys=True)): service
        for service, document in documents.items()
        for title, schema in document["components"]["schemas"].items()
    }
    assert repeated((title, service) for (title, _), service in definitions.items()) == {}


def test_no_two_operations_share_an_id(public_routes):
    assert repeated((route.operation_id, service) for service, route in public_routes) == {}


def test_no_two_operations_share_a_method_and_a_path(public_routes):
    claims = (
        (f"{method} {re.sub(r'{[^}]*}', '{}', route.path)}", service)
        for service, route in public_routes
        for method in route.methods
    )
    assert repeated(claims) == {}


def test_every_operation_says_who_may_call_it(documents):
    rules = {
        f"{method} {path}": operation.get("x-rule")
        for path, operations in merge(documents)["paths"].items()
        for method, operation in operations.items()
    }
    assert rules["post /v1/institutions"] == "super admin"
    assert [operation for operation, rule in rules.items() if not rule] == []


def test_every_reference_leads_to_a_schema(documents):
    merged = merge(documents)
    referenced = set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(merged)))
    assert referenced
    assert referenced - merged["components"]["schemas"].keys() == set()
