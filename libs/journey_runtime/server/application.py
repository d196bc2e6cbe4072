"""A service's HTTP application: its routes, its probes, and every error as problem details."""

import logging
from functools import cache
from http import HTTPStatus
from importlib import metadata
from typing import Any

from fastapi import FastAPI, Response
from fastapi.exceptions import RequestValidationError
from fastapi.openapi.utils import get_openapi
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from journey_contracts.base import storable
from journey_contracts.sittings import FRONT_DOOR_PATH
from journey_runtime.auth.certificates import CERTIFICATES_PATH
from journey_runtime.auth.revocations import REVOCATIONS_PATH
from journey_runtime.auth.tokens import JWKS_PATH
from journey_runtime.failures import Hopeless
from journey_runtime.failures.problems import (
    NOT_NOW,
    PROBLEM_JSON,
    FieldError,
    Problem,
    ProblemDetails,
)
from journey_runtime.failures.retries import is_disk_full, is_outage, user_message
from journey_runtime.failures.validation import advice, explained, worth_telling
from journey_runtime.http.routes import Routes
from journey_runtime.observability.telemetry import current_trace_id
from journey_runtime.replica import Replica

log = logging.getLogger(__name__)

# Where the gateway learns a service's routes.
DESCRIPTION_PATH = "/internal/openapi.json"
_NOT_TRACED = (
    "/healthz",
    "/readyz",
    DESCRIPTION_PATH,
    JWKS_PATH,
    CERTIFICATES_PATH,
    REVOCATIONS_PATH,
    FRONT_DOOR_PATH,
)


def build_application(runtime: Replica) -> FastAPI:
    app = FastAPI(
        openapi_url=None,
        redirect_slashes=False,
        telemetry={
            "tracer_provider": runtime.telemetry.traces,
            "meter_provider": runtime.telemetry.meters,
            "logs": False,
            "operation_spans": False,
            "exclude": lambda scope: scope.get("path") in _NOT_TRACED,
        },
    )
    app.state.runtime = runtime
    app.add_middleware(_ErrorsAsProblems)
    for handled in (HTTPException, RequestValidationError):
        app.add_exception_handler(handled, lambda request, error: _reply_to(error))

    @app.get("/healthz")
    async def is_alive() -> dict[str, str]:
        return {"service": runtime.name, "status": "alive"}

    @app.get("/readyz")
    async def is_ready() -> dict[str, str]:
        await runtime.require_ready()
        return {"service": runtime.name, "status": "ready"}

    @app.get(DESCRIPTION_PATH)
    async def describe_routes() -> JSONResponse:
        return JSONResponse(describe(*runtime.service.routes))

    # include_router would build each route a second time, and match each request twice.
    app.router.routes.extend(
        route for routes in runtime.service.routes for route in routes.router.routes
    )
    return app


@cache
def describe(*routes: Routes) -> dict[str, Any]:
    """The OpenAPI document of some public routes."""
    document = get_openapi(
        title="Journey OS",
        version=metadata.version("journey-os"),
        routes=[route for group in routes for route in group.router.routes],
    )
    components = document.setdefault("components", {})
    problem = ProblemDetails.model_json_schema(ref_template="#/components/schemas/{model}")
    components.setdefault("schemas", {}).update(problem.pop("$defs"), ProblemDetails=problem)
    components["securitySchemes"] = {
        "token": {"type": "http", "scheme": "bearer", "bearerFormat": "JWT"},
        "apiKey": {"type": "http", "scheme": "bearer", "description": "An integration's key."},
    }
    return document


class _ErrorsAsProblems:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = False

        async def watching(message: Any) -> None:
            nonlocal started
            started = True
            await send(message)

        try:
            await self._app(scope, receive, watching)
        except Exception as error:
            if started:
                raise
            await _reply_to(error)(scope, receive, send)


def _reply_to(error: Exception) -> Response:
    problem = _as_problem(error)
    details = problem.details(current_trace_id()).model_dump_json(
        exclude={name for name in ("faults", "fields") if not getattr(problem, name)}
    )
    return Response(details, problem.status, problem.headers, PROBLEM_JSON)


def _as_problem(error: Exception) -> Problem:
    if isinstance(error, Problem):
        return error
    if isinstance(error, RequestValidationError):
        return _invalid_request(error)
    # The framework turns any failure to take in an upload into a 400.
    if isinstance(error, HTTPException) and not is_disk_full(error):
        code = HTTPStatus(error.status_code).name.lower().replace("_", "-")
        return Problem(error.status_code, code, error.detail, dict(error.headers or {}))
    if isinstance(error, ClientDisconnect):
        return Problem(400, "bad-request", "The request broke off. Send it again.")
    if isinstance(error, Hopeless):
        return Problem(422, "cannot-be-done", str(error))
    if is_outage(error):
        detail = user_message(error).rstrip(".").join(NOT_NOW)
        return Problem(503, "unavailable", detail, {"Retry-After": "1"})
    log.error("a request failed", exc_info=error)
    return Problem(500, "internal", "Something failed on our side. Give the operator the trace id.")


def _invalid_request(error: RequestValidationError) -> Problem:
    faults = worth_telling(error.errors())[:10]
    fields = [
        FieldError(path=storable(".".join(map(str, fault["loc"]))), message=storable(advice(fault)))
        for fault in faults
    ]
    detail = storable(" ".join(dict.fromkeys(map(explained, faults))))
    return Problem(422, "invalid-request", detail, fields=fields)
