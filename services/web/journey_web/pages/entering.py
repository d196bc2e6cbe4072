"""Getting in and out. These forms work without a script."""

from collections.abc import Awaitable, Callable
from typing import Any
from uuid import UUID

from fastapi import Response
from fastapi.responses import JSONResponse, RedirectResponse

from journey_runtime import Problem, Unavailable
from journey_runtime.failures.problems import NOT_NOW
from journey_runtime.failures.retries import user_message
from journey_runtime.http import ANY_PERSON, ANYONE
from journey_web.links import own_page
from journey_web.visits import Pages, PageVisit, Visit, go_to

pages = Pages()

Typed = dict[str, str]

_VERIFIER, _VISIT_SECONDS = "verifier", 600
_NOT_KEPT = {"Cache-Control": "no-store"}
# Each form's route in the API, and its fields.
_FORMS = {
    "sign-in": ("/v1/tokens", "email password"),
    "register": ("/v1/registrations", "email"),
    "reset": ("/v1/password-resets", "email"),
    "password": ("/v1/passwords", "code password name"),
    "apply": ("/v1/waitlist", "school name email message"),
}


async def _show(visit: PageVisit, form: str, status: int = 200, **more: object) -> Response:
    then = own_page(visit.asked("then"))
    blank = {"typed": Typed(), "refusal": None, "is_sent": False, "then": then}
    return await visit.page(f"entering/{form}.html", status, **blank | more)


async def _take(
    visit: PageVisit, form: str, send: Callable[[Typed], Awaitable[Any]], then: str | None = None
) -> Response:
    """A refusal shows the form again, with all that was typed but the passwords."""
    typed = {name: it for name, it in (await visit.request.form()).items() if isinstance(it, str)}
    then = then or own_page(typed.get("then"))
    from_script = "application/json" in visit.request.headers.get("accept", "")
    try:
        visit.session.require_own_page(typed.get("csrf_token"))
        tokens = await send(typed)
    except (Problem, Unavailable) as error:
        status, refusal = _refusal(error)
        if from_script:
            return JSONResponse({"detail": refusal}, status)
        return await _show(visit, form, status, typed=typed, refusal=refusal, then=then)
    if tokens is None:
        return await _show(visit, form, typed=typed, is_sent=True)
    visit.session.begin(tokens)
    return Response(status_code=204) if from_script else go_to(then)


def _refusal(error: Problem | Unavailable) -> tuple[int, str]:
    if isinstance(error, Problem):
        return error.status, error.detail
    return 503, user_message(error).join(NOT_NOW)


def _add_form(form: str, path: str, fields: str) -> None:
    @pages.get(f"/{form}", ANYONE)
    async def show_form(visit: Visit) -> Response:
        return await _show(visit, form)

    @pages.post(f"/{form}", ANYONE)
    async def take_form(visit: Visit) -> Response:
        async def send(typed: Typed) -> Any:
            body = {name: typed[name] for name in fields.split() if typed.get(name)}
            return await visit.session.ask_accounts("POST", path, body)

        return await _take(visit, form, send)


for _form, _route in _FORMS.items():
    _add_form(_form, *_route)


@pages.get("/settings/password", ANY_PERSON)
async def show_password_change(visit: Visit) -> Response:
    return await _show(visit, "change-password")


@pages.post("/settings/password", ANY_PERSON)
async def change_password(visit: Visit) -> Response:
    async def send(typed: Typed) -> Any:
        body = {name: typed.get(name, "") for name in ("current", "password")}
        return await visit.session.ask_accounts("PUT", "/v1/me/password", body, visit.session.token)

    return await _take(visit, "change-password", send, "/settings/password?changed=yes")


@pages.post("/sign-out", ANYONE)
async def sign_out(visit: Visit) -> Response:
    visit.session.require_own_page((await visit.request.form()).get("csrf_token"))
    await visit.session.end()
    return go_to("/sign-in")


@pages.get("/csrf-token", ANYONE)
async def give_csrf_token(visit: Visit) -> Response:
    """For a page that has outlived its cookies. No other site can read the reply."""
    return JSONResponse({"token": visit.session.csrf_token}, headers=_NOT_KEPT)


@pages.get("/sign-in/{institution:uuid}", ANYONE)
async def leave_for_provider(institution: UUID, visit: Visit) -> Response:
    session = visit.session
    asked = {"institution": str(institution), "redirect_uri": f"{session.public_url}/signed-in"}
    begun = await session.ask_accounts("POST", "/v1/tokens/oidc/begin", asked)
    session.set_cookie(_VERIFIER, begun["verifier"], _VISIT_SECONDS)
    return RedirectResponse(begun["authorization_url"], 303, _NOT_KEPT)


@pages.get("/signed-in", ANYONE)
async def return_from_provider(visit: Visit) -> Response:
    session = visit.session
    ended = visit.filters("code", "state") | {"verifier": session.cookie(_VERIFIER)}
    session.set_cookie(_VERIFIER, "")
    if len(ended) < 3 or not ended["verifier"]:
        refusal = "Your school's sign-in was not finished. Please begin it again."
        return await _show(visit, "sign-in", 401, refusal=refusal)
    try:
        session.begin(await session.ask_accounts("POST", "/v1/tokens/oidc", ended))
    except Problem as problem:
        return await _show(visit, "sign-in", problem.status, refusal=problem.detail)
    return go_to("/")
