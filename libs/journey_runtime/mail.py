"""Sends one plain message through the installation's mail server."""

import time
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from typing import Annotated
from urllib.parse import unquote, urlsplit

import aiosmtplib
from pydantic import Field, SecretStr, ValidationInfo, field_validator

from journey_contracts.email_addresses import Email
from journey_runtime.failures import Hopeless, Unavailable
from journey_runtime.settings import PublicSettings, url_of

_REST_SECONDS = 30
# Servers lock an account that keeps trying a wrong password.
_REST_AFTER_REFUSAL_SECONDS = 300


class SenderRefused(Unavailable):
    """No mail can go until the operator mends the settings, or the account at the server."""


class MailSettings(PublicSettings):
    smtp_url: Annotated[SecretStr, url_of("smtp", "smtps")] | None = None
    """The mail server, as smtp://USER:PASSWORD@HOST:587 or smtps://…:465."""
    mail_from: Email | None = Field(default=None, validate_default=True)
    """The address that mail comes from."""

    @field_validator("mail_from")
    @classmethod
    def _comes_with_the_server(cls, sender: str | None, info: ValidationInfo) -> str | None:
        if sender is None and info.data.get("smtp_url"):
            raise ValueError("must be set, as the mail server is")
        return sender


async def send_mail(settings: MailSettings, to: str, subject: str, text: str) -> None:
    if settings.smtp_url is None or settings.mail_from is None:
        raise Hopeless("no mail server is set")
    server = urlsplit(settings.smtp_url.get_secret_value())
    message = EmailMessage()
    message["From"] = settings.mail_from
    message["To"] = to
    message["Subject"] = " ".join(subject.split())
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = make_msgid(domain=settings.mail_from.rpartition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(text)
    is_tls = server.scheme == "smtps"
    try:
        await aiosmtplib.send(
            message,
            recipients=[to],
            hostname=server.hostname,
            port=server.port,
            username=server.username and unquote(server.username),
            password=server.password and unquote(server.password),
            use_tls=is_tls,
            # A password never travels in the clear. Without one, TLS is used if it is offered.
            start_tls=True if server.username and not is_tls else None,
            timeout=30,
        )
    except aiosmtplib.SMTPRecipientsRefused as refusal:
        if refusal.recipients[0].code >= 500:
            raise Hopeless("the mail server refuses the address") from None
        raise Unavailable("the mail server puts the address off", retry_after=60) from None
    except aiosmtplib.SMTPAuthenticationError as refusal:
        raise _refused("the user name and password", refusal.code) from None
    except aiosmtplib.SMTPSenderRefused as refusal:
        raise _refused(f"the sender {settings.mail_from}", refusal.code) from None
    except (aiosmtplib.SMTPDataError, aiosmtplib.SMTPNotSupported) as refusal:
        if getattr(refusal, "code", 500) >= 500:
            raise Hopeless("the mail server refuses the message") from None
        raise Unavailable("the mail server puts the message off", retry_after=60) from None
    except OSError:
        raise Unavailable("the mail server takes no mail, as it can't be reached") from None
    except aiosmtplib.SMTPException as error:
        cause = error.message.rstrip(".")[:200]
        raise Unavailable(f"the mail server takes no mail ({cause})") from None


def _refused(what: str, code: int) -> Unavailable:
    if code < 500:
        return Unavailable(f"the mail server takes no mail for now (code {code})")
    cause = f"the mail server refuses {what} (code {code}), which the operator must mend"
    return SenderRefused(cause, retry_after=_REST_AFTER_REFUSAL_SECONDS)


class MailServer:
    """Left alone for a while once it has failed, or a class's mail would hold up all other jobs."""

    def __init__(self, settings: MailSettings) -> None:
        self._settings = settings
        self._rests_until = 0.0
        self._cause = ""

    def require_up(self) -> None:
        if (left := self._rests_until - time.monotonic()) > 0:
            raise Unavailable(f"just now, {self._cause}", retry_after=left)

    async def send(self, to: str, subject: str, text: str) -> None:
        try:
            await send_mail(self._settings, to, subject, text)
        except Unavailable as outage:
            # Any other that names a wait is about this address or this message alone.
            if isinstance(outage, SenderRefused) or outage.retry_after is None:
                self._rests_until = time.monotonic() + (outage.retry_after or _REST_SECONDS)
                self._cause = str(outage)
            raise
