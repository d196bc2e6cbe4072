"""The mail server, which is left alone for a while once it has failed."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from journey_runtime.failures import Unavailable
from journey_runtime.mail import MailSettings, send_mail

_REST_SECONDS = 30


class MailServer:
    """Or a class's mail, each waiting out its time limit, would hold up the inboxes' own jobs."""

    def __init__(self, settings: MailSettings) -> None:
        self._settings = settings
        self._rests_until = 0.0

    def require_up(self) -> None:
        if (left := self._rests_until - time.monotonic()) > 0:
            raise Unavailable("the mail server took no mail just now", retry_after=left)

    async def send(self, to: str, subject: str, text: str) -> None:
        try:
            await send_mail(self._settings, to, subject, text)
        except Unavailable as outage:
            # One that names a wait is about this address or this message alone.
            if outage.retry_after is None:
                self._rests_until = time.monotonic() + _REST_SECONDS
            raise


@asynccontextmanager
async def open_mail_server(settings: MailSettings) -> AsyncIterator[MailServer]:
    yield MailServer(settings)
