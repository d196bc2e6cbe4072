"""Who the teacher's commands act as, and in which course."""

import json
import os
import sys
from getpass import getpass

from journey_cli.api import Api, ApiSettings
from journey_cli.errors import BadInput
from journey_cli.local.saved_settings import saved_settings
from journey_runtime.settings import load_settings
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
    """The refresh token, never the password."""
    saved = {"refresh_token": api.refresh_token, "url": api.url}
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
    api.refresh()
    return api


def course_id(api: Api, id_or_code: str | None) -> str:
    """Someone with only one course need not name it."""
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
