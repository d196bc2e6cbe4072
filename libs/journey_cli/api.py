"""A client of the public API, which rides out a restart and renews its token."""

import json
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar
from uuid import uuid4

import httpx2
from pydantic import SecretStr

from journey_cli.errors import CommandFailed
from journey_runtime.settings import HttpUrl, SettingsGroup, load_settings

Json = dict[str, Any]
State = TypeVar("State")

_OUTAGE_SECONDS = 30
_POLL_SECONDS = (0.02, 0.25)


class ApiSettings(SettingsGroup):
    url: HttpUrl
    """The gateway's address. `journey up` sets it for an installation on this machine."""
    token: SecretStr | None = None
    """A token to use in place of `journey login`."""


class OperatorSettings(ApiSettings):
    operator_secret: SecretStr
    """The operator's secret, which the command exchanges for a super admin's token."""


class ApiRefused(CommandFailed):
    def __init__(self, reply: httpx2.Response) -> None:
        faults: list[Json] = []
        try:
            detail = reply.json()["detail"]
            faults = reply.json().get("faults", [])
        except (ValueError, KeyError, TypeError):
            detail = f"{reply.url} answers {reply.status_code}. Is JOURNEY_URL the gateway?"
        super().__init__(detail)
        self.code = self.BAD_INPUT if reply.is_client_error else self.FAILED
        self.status = reply.status_code
        self.faults = faults


class Api:
    def __init__(self, url: str, token: str | None = None) -> None:
        self.url = url
        self.token = token
        self.refresh_token: str | None = None
        self._has_answered = False
        self._outage_seconds = _OUTAGE_SECONDS
        is_local = httpx2.URL(url).host in ("127.0.0.1", "localhost")
        self._client = httpx2.Client(base_url=url, timeout=300, trust_env=not is_local)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self._client.close()

    @contextmanager
    def unless_down(self) -> Iterator[None]:
        """Skips the rest of the block at once if a service is down."""
        self._outage_seconds = 0
        try:
            yield
        except ApiRefused as refusal:
            if refusal.status != 503:
                raise
        finally:
            self._outage_seconds = _OUTAGE_SECONDS

    def sign_in(self, email: str, password: str) -> None:
        session = self.post("/v1/tokens", {"email": email, "password": password})
        self.token = session["access_token"]
        self.refresh_token = session["refresh_token"]

    def refresh(self) -> None:
        self.token = None
        renewed = self.post("/v1/tokens/refresh", {"refresh_token": self.refresh_token})
        self.token = renewed["access_token"]

    def get(self, path: str, **query: object) -> Json:
        given = {name: str(value) for name, value in query.items() if value is not None}
        return self.send("GET", path, params=given or None)

    def listed(self, path: str) -> list[Json]:
        """Of a route that gives its whole list at once."""
        return list(json.loads(self.fetch("GET", path)))

    def post(self, path: str, body: Json) -> Json:
        return self.send("POST", path, json=body)

    def put(self, path: str, body: Json | None = None) -> Json:
        return self.send("PUT", path, json=body)

    def all(self, path: str, **query: object) -> Iterator[Json]:
        cursor = None
        while True:
            page = self.get(path, **query, limit=500, cursor=cursor)
            yield from page["items"]
            if (cursor := page["next"]) is None:
                return

    def upload(self, path: str, file: Path, **form: object) -> Json:
        name = file.name.encode(errors="replace").decode()
        given = {field: value for field, value in form.items() if value is not None}
        with file.open("rb") as stream:
            return self.send("POST", path, files={"file": (name, stream)}, data=given)

    def send(self, method: str, path: str, **options: Any) -> Json:
        content = self.fetch(method, path, **options)
        answer: Json = json.loads(content) if content else {}
        return answer

    def fetch(self, method: str, path: str, **options: Any) -> bytes:
        # With one key for all tries, a request that did arrive takes no second effect.
        key = uuid4().hex
        reply = self._through_outages(method, path, key, options)
        if reply.status_code == 401 and self.token and self.refresh_token:
            self.refresh()
            reply = self._through_outages(method, path, key, options)
        if not reply.is_success:
            raise ApiRefused(reply)
        return reply.content

    def _through_outages(self, method: str, path: str, key: str, options: Json) -> httpx2.Response:
        headers = {"Idempotency-Key": key, **options.get("headers", {})}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        options = options | {"headers": headers}
        deadline = time.monotonic() + self._outage_seconds
        while True:
            try:
                reply = self._client.request(method, path, **options)
            except httpx2.TransportError:
                # A gateway that has never answered is down, not restarting.
                if not self._has_answered or time.monotonic() > deadline:
                    message = f"Nothing answers at {self.url}. `journey up` starts it."
                    raise CommandFailed(message) from None
            else:
                self._has_answered = True
                if reply.status_code != 503 or time.monotonic() > deadline:
                    return reply
            time.sleep(0.5)


def poll(read: Callable[[], State], finished: Callable[[State], bool]) -> State:
    pause, longest = _POLL_SECONDS
    while not finished(state := read()):
        time.sleep(pause)
        pause = min(pause * 1.5, longest)
    return state


def as_operator(environment: Mapping[str, str]) -> Api:
    settings = load_settings(OperatorSettings, environment)
    api = Api(settings.url)
    secret = settings.operator_secret.get_secret_value()
    api.token = api.post("/v1/tokens/operator", {"secret": secret})["access_token"]
    return api
