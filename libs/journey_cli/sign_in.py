"""Who the teacher's commands act as, and in which course."""

import json
import os
import sys
from contextlib import suppress
from getpass import getpass
from uuid import UUID

from journey_cli.api import Api, ApiSettings
from journey_cli.errors import BadInput
from journey_cli.local.saved_settings import saved_settings
from journey_runtime.settings import load_settings
from journey_runtime.terminal import note
from journey_stack.home import Home, home_path

_FILE = "sign-in.json"


class NotSignedIn(BadInput):
    def __init__(self) -> None:
        super().__init__("You are not signed in. Run `journey login EMAIL`, or set JOURNEY_TOKEN.")


def read_secret(prompt: str, twice: bool = False) -> str:
    """Never an argument, which other users of the machine could see."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    secret = getpass(f"{prompt}: ")
    if twice and getpass("Again: ") != secret:
        raise BadInput("The two differ. Try again.")
    return secret


def remember(api: Api) -> None:
    """The tokens, never the password."""
    saved = {"token": api.token, "refresh_token": api.refresh_token, "url": api.url}
    Home.from_environment().write_private(_FILE, json.dumps(saved))


def signed_in() -> Api:
    settings = load_settings(ApiSettings, os.environ)
    if settings.token is not None:
        return Api(settings.url, settings.token.get_secret_value())
    file = home_path() / _FILE
    saved = json.loads(file.read_bytes()) if file.exists() else {}
    # A home's own gateway may have moved to another port. No other address gets the token.
    if not saved or settings.url not in (saved["url"], saved_settings({}).get("JOURNEY_URL")):
        raise NotSignedIn
    api = Api(settings.url)
    api.refresh_token = saved["refresh_token"]
    # A new token has any rights that were given since. While accounts is down, the last one serves.
    with api.unless_down():
        api.refresh()
        remember(api)
    api.token = api.token or saved.get("token")
    if api.token is None:
        api.refresh()
    return api


def course_id(api: Api, id_or_code: str | None) -> str:
    """Someone with only one course need not name it."""
    with api.unless_down():
        return _listed_course(api, id_or_code)
    # Only curriculum knows the codes. The service that is asked next checks an id.
    candidates = [id_or_code] if id_or_code else _courses_in_token(api.token or "")
    with suppress(ValueError):
        (only,) = candidates
        return str(UUID(only))
    note("Waiting for the curriculum service. A course's id in --course works without it.")
    return _listed_course(api, id_or_code)


def _courses_in_token(token: str) -> list[str]:
    # Here, as it loads the server's libraries, and only an outage needs it.
    from journey_runtime.auth.tokens import unchecked_claims

    return list(unchecked_claims(token).get("courses", ()))


def _listed_course(api: Api, id_or_code: str | None) -> str:
    courses = list(api.all("/v1/courses"))
    wanted = (id_or_code or "").casefold()
    matches = [
        course for course in courses if wanted in ("", course["id"], course["code"].casefold())
    ]
    if len(matches) == 1:
        return str(matches[0]["id"])
    codes = ", ".join(course["code"] for course in courses)
    cure = f"Name one with --course: {codes}." if courses else "Ask an admin to add you to one."
    held = f"no course {id_or_code}" if id_or_code else f"{len(courses)} courses"
    raise BadInput(f"You have {held}. {cure}")
