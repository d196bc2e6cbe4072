"""The settings and clients that this service's handlers, jobs and routes are given."""

from journey_accounts.credentials import Passwords
from journey_accounts.settings import AccountsSettings
from journey_accounts.sign_in.revocations import RevocationFeed
from journey_accounts.sign_in.signer import TokenSigner
from journey_runtime.mail import MailServer


class Deps:
    def __init__(self, settings: AccountsSettings) -> None:
        self.settings = settings
        self.signer = TokenSigner(settings.signing_seed.get_secret_value(), settings.token_seconds)
        self.passwords = Passwords(settings.password_memory_mb)
        self.mail_server = MailServer(settings)
        self.sends_mail = settings.smtp_url is not None
        self.revocation_feed = RevocationFeed()
