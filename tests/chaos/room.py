"""A classroom whose people sign in again when they must, as after a restore."""

from tests.harness.classroom import Classroom
from tests.harness.school import Client


class _Returning(Client):
    def __init__(self, session, details):
        super().__init__(session.installation, session.token, session.refresh_token)
        self._details = details

    def _refresh(self):
        reply = Client(self.installation).raw("POST", "/v1/tokens", json=self._details)
        if reply.is_success:
            self.token = reply.json()["access_token"]
        return reply.is_success


class Room(Classroom):
    def sign_in(self, name):
        return _Returning(super().sign_in(name), self.details(name))
