"""The declared calls are the real ones, and they keep the services apart."""

import re
from graphlib import TopologicalSorter

import pytest
from pydantic import TypeAdapter

from journey_contracts.calls import all_endpoints
from journey_runtime.registry import load_service, service_names
from tools import ROOT

CALLS = {name: load_service(name).calls for name in service_names()}
each_endpoint = pytest.mark.parametrize(
    "endpoint", all_endpoints(), ids=lambda endpoint: endpoint.owner + endpoint.path
)


def test_no_cycle_of_calls_is_left():
    assert sorted(TopologicalSorter(CALLS).static_order()) == service_names()


def test_at_most_twenty_pairs_of_services_call_each_other():
    pairs = [(caller, owner) for caller, owners in CALLS.items() for owner in owners]
    assert len([pair for pair in pairs if pair[0] not in ("gateway", "web")]) <= 20, pairs


@each_endpoint
def test_its_owner_serves_it_with_the_declared_types(endpoint):
    (route,) = [
        route
        for routes in load_service(endpoint.owner).routes
        for route in routes.router.routes
        if route.path == endpoint.path
    ]
    assert route.methods == {"POST"}
    assert not route.include_in_schema
    assert route.body_field.field_info.annotation is endpoint.request
    served = TypeAdapter(route.response_model).json_schema()
    assert served == TypeAdapter(endpoint.reply).json_schema()


def test_only_the_front_doors_and_the_token_checks_send_undeclared_requests():
    sending = re.compile(r"client\.(send|http)\b")
    senders = {
        file.relative_to(ROOT).parts[1]
        for file in [*ROOT.glob("services/*/**/*.py"), *ROOT.glob("libs/*/**/*.py")]
        if sending.search(file.read_text(encoding="utf-8"))
    }
    assert senders == {"gateway", "web", "exams", "journey_runtime", "journey_cli"}
