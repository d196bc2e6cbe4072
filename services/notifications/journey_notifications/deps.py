"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_notifications.settings import NotificationsSettings
from journey_runtime.mail import MailServer, open_mail_server


@dataclass(frozen=True)
class Deps:
    settings: NotificationsSettings
    mail_server: MailServer


@asynccontextmanager
async def open_deps(settings: NotificationsSettings) -> AsyncIterator[Deps]:
    async with open_mail_server(settings) as mail_server:
        yield Deps(settings, mail_server)
