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
from journey_web.links import local_path
from journey_web.page_request import PageContext, redirect
from journey_web.routes.pages import Pages

pages = Pages()

FormValues = dict[str, str]

_VERIFIER = "verifier"
_VERIFIER_SECONDS = 600
_NO_STORE = {"Cache-Control": "no-store"}
# Each form's route in the API, and its fields.
_FORMS = {
    "sign-in": ("/v1/tokens", "email password"),
    "register": ("/v1/registrations", "email"),
    "reset": ("/v1/password-resets", "email"),
    "password": ("/v1/passwords", "code password name"),
    "apply": ("/v1/waitlist", "school name email message"),
}


async def _show(ctx: PageContext, form: str, status: int = 200, **more: object) -> Response:
    then = local_path(ctx.param("then"))
    blank = {"typed": FormValues(), "refusal": None, "is_sent": False, "then": then}
    return await ctx.page(f"sign_in/{form}.html", status, **blank | more)


async def _submit(
    ctx: PageContext,
    form: str,
    send: Callable[[FormValues], Awaitable[Any]],
    then: str | None = None,
) -> Response:
    """A refusal shows the form again, with all that was typed but the passwords."""
    typed = {
        name: value for name, value in (await ctx.request.form()).items() if isinstance(value, str)
    }
    then = then or local_path(typed.get("then"))
    from_script = "application/json" in ctx.request.headers.get("accept", "")
    try:
        ctx.session.require_own_page(typed.get("csrf_token"))
        tokens = await send(typed)
    except (Problem, Unavailable) as error:
        status, refusal = _refusal(error)
        if from_script:
            return JSONResponse({"detail": refusal}, status)
        return await _show(ctx, form, status, typed=typed, refusal=refusal, then=then)
    if tokens is None:
        return await _show(ctx, form, typed=typed, is_sent=True)
    ctx.session.begin(tokens)
    return Response(status_code=204) if from_script else redirect(then)


def _refusal(error: Problem | Unavailable) -> tuple[int, str]:
    if isinstance(error, Problem):
        return error.status, error.detail
    return 503, user_message(error).join(NOT_NOW)


def _add_form(form: str, path: str, fields: str) -> None:
    @pages.get(f"/{form}", ANYONE)
    async def show_form(ctx: PageContext) -> Response:
        return await _show(ctx, form)

    @pages.post(f"/{form}", ANYONE)
    async def submit_form(ctx: PageContext) -> Response:
        async def send(typed: FormValues) -> Any:
            body = {name: typed[name] for name in fields.split() if typed.get(name)}
            return await ctx.session.call_accounts("POST", path, body)

        return await _submit(ctx, form, send)


for _form, _route in _FORMS.items():
    _add_form(_form, *_route)


@pages.get("/settings/password", ANY_PERSON)
async def show_password_change(ctx: PageContext) -> Response:
    return await _show(ctx, "change-password")


@pages.post("/settings/password", ANY_PERSON)
async def change_password(ctx: PageContext) -> Response:
    async def send(typed: FormValues) -> Any:
        body = {name: typed.get(name, "") for name in ("current", "password")}
        return await ctx.session.call_accounts("PUT", "/v1/me/password", body, ctx.session.token)

    return await _submit(ctx, "change-password", send, "/settings/password?changed=yes")


@pages.post("/sign-out", ANYONE)
async def sign_out(ctx: PageContext) -> Response:
    ctx.session.require_own_page((await ctx.request.form()).get("csrf_token"))
    await ctx.session.end()
    return redirect("/sign-in")


@pages.get("/csrf-token", ANYONE)
async def give_csrf_token(ctx: PageContext) -> Response:
    """For a page that has outlived its cookies. No other site can read the reply."""
    return JSONResponse({"token": ctx.session.csrf_token}, headers=_NO_STORE)


@pages.get("/sign-in/{institution:uuid}", ANYONE)
async def leave_for_provider(institution: UUID, ctx: PageContext) -> Response:
    session = ctx.session
    body = {"institution": str(institution), "redirect_uri": f"{session.public_url}/signed-in"}
    begun = await session.call_accounts("POST", "/v1/tokens/oidc/begin", body)
    session.set_cookie(_VERIFIER, begun["verifier"], _VERIFIER_SECONDS)
    return RedirectResponse(begun["authorization_url"], 303, _NO_STORE)


@pages.get("/signed-in", ANYONE)
async def return_from_provider(ctx: PageContext) -> Response:
    session = ctx.session
    ended = ctx.filters("code", "state") | {"verifier": session.cookie(_VERIFIER)}
    session.set_cookie(_VERIFIER, "")
    if len(ended) < 3 or not ended["verifier"]:
        refusal = "Your school's sign-in was not finished. Please begin it again."
        return await _show(ctx, "sign-in", 401, refusal=refusal)
    try:
        session.begin(await session.call_accounts("POST", "/v1/tokens/oidc", ended))
    except Problem as problem:
        return await _show(ctx, "sign-in", problem.status, refusal=problem.detail)
    return redirect("/")
