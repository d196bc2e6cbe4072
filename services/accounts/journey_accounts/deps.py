"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_accounts.settings import AccountsSettings
from journey_accounts.signing_in.revocations import RevocationFeed, open_feed
from journey_accounts.signing_in.signing import Signer, open_signer
from journey_runtime.mail import MailServer, open_mail_server


@dataclass(frozen=True)
class Deps:
    settings: AccountsSettings
    signer: Signer
    mail_server: MailServer
    revocation_feed: RevocationFeed


@asynccontextmanager
async def open_deps(settings: AccountsSettings) -> AsyncIterator[Deps]:
    async with (
        open_signer(settings) as signer,
        open_mail_server(settings) as mail_server,
        open_feed(settings) as revocation_feed,
    ):
        yield Deps(settings, signer, mail_server, revocation_feed)
