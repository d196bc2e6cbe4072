"""`journey accounts`: the first admin, passwords and keys. Each is a client of the API."""

import os

import cyclopts

from journey_cli.api import Api, ApiSettings, as_operator
from journey_cli.errors import BadInput
from journey_cli.sign_in import read_secret, remember, signed_in
from journey_runtime.settings import load_settings
from journey_runtime.terminal import AsJson, note, print_json, show

app = cyclopts.App(name="accounts", help="Make the first admin, choose a password, or make a key.")


@app.command
def bootstrap(email: str, /, *, name: str, school: str | None = None) -> None:
    """Make the first admin, and sign in. The password is asked for, or read from standard input.

    It needs the operator's secret, which `journey up` sets on this machine.

    Parameters
    ----------
    name
        The admin's own name.
    school
        Found a school with this name, and be its admin. Without it, be a super admin.
    """
    with as_operator(os.environ) as api:
        password = read_secret("New password", twice=True)
        admin = {"name": name, "email": email, "password": password}
        if school is None:
            api.post("/v1/super-admins", admin)
        else:
            api.post("/v1/institutions", {"name": school, "admin": admin})
        api.sign_in(email, password)
        remember(api)
    note(f"Signed in as {email}, {f'the admin of {school}' if school else 'a super admin'}.")


@app.command
def accept(*, name: str | None = None) -> None:
    """Choose a password with a code, and sign in. Both are asked for, or read as two lines.

    Parameters
    ----------
    name
        Your name, if you are registering.
    """
    with Api(load_settings(ApiSettings, os.environ).url) as api:
        code = read_secret("Code")
        password = read_secret("New password", twice=True)
        session = api.post("/v1/passwords", {"code": code, "password": password, "name": name})
        api.refresh_token = session["refresh_token"]
        remember(api)
    note("Your password is set, and you are signed in.")


@app.command
def reset(email: str, /) -> None:
    """Ask for a code by mail, with which `journey accounts accept` sets a new password."""
    with Api(load_settings(ApiSettings, os.environ).url) as api:
        api.post("/v1/password-resets", {"email": email})
    note(f"If {email} has a password here, a code will be mailed to it.")


@app.command
def invite(email: str, /, *, by_hand: bool = False) -> None:
    """As an admin, invite someone on the roster. Where it can't be mailed, it prints their code.

    Parameters
    ----------
    by_hand
        Print the code, and mail nothing.
    """
    with signed_in() as api:
        matches = api.all("/v1/people", q=email)
        listed = [person for person in matches if person["email"] == email.lower()]
        if not listed:
            message = f"No one has the address {email}. `journey import roster` adds people."
            raise BadInput(message)
        path = f"/v1/people/{listed[0]['id']}/invitation"
        invitation = api.post(path, {"by_hand": by_hand})
    if invitation["state"] == "invited" and invitation["mailed"]:
        note(f"The mail server has taken the invitation for {email}.")
    elif invitation["mailed"]:
        cause = invitation["problem"] or "The mail server has not answered yet."
        note(
            f"It is not sent yet. {cause} It is tried again, and the People page shows how it goes."
        )
    else:
        if invitation["problem"]:
            note(f"It was not mailed. {invitation['problem']}")
        note(f"Hand this code to {email}, for `journey accounts accept`:")
        show(invitation["code"])


@app.command
def mcp_key(name: str, /, *, days: int = 90, json: AsJson = False) -> None:
    """Make a key with which an MCP client acts as you.

    Parameters
    ----------
    name
        Such as the program that will hold it.
    """
    with signed_in() as api:
        made = api.post("/v1/me/mcp-keys", {"name": name, "days": days}) | {"url": f"{api.url}/mcp"}
    if json:
        print_json(made)
    else:
        show(f"Address: {made['url']}\nHeader:  Authorization: Bearer {made['key']}")
        show(f"It is shown this once, and ends on {made['expires_at'][:10]}.")
