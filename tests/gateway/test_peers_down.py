"""A service that is down costs only its own routes."""

from tests.harness.installation import Installation, own_corner
from tests.harness.school import Client, operator


def test_a_service_that_is_down_gives_503_until_it_is_back(stores, tmp_path):
    services = ["accounts", "gateway", "review"]
    with own_corner(stores) as corner, Installation(corner, tmp_path, services) as system:
        system.start_all_but("review")
        anyone = Client(system)
        platform = operator(system)

        def unready():
            return [state["service"] for state in platform.get("/v1/health") if state["problem"]]

        assert unready() == ["review"]
        assert "review, which is not up" in anyone.get("/v1/review/tasks", 503)["detail"]
        assert "/v1/tokens" in anyone.get("/openapi.json")["paths"]

        system.start("review")
        anyone.get("/v1/review/tasks", 401)
        assert unready() == []

        system.stop("review")
        assert "does not answer" in anyone.get("/v1/review/tasks", 503)["detail"]
        assert "/v1/review/tasks" in anyone.get("/openapi.json")["paths"]
