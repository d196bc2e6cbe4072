import socket

import aiosmtplib
import pytest

from journey_runtime import Unavailable
from journey_runtime.mail import MailServer, MailSettings


def server_at(url):
    return MailServer(MailSettings(smtp_url=url, mail_from="journey@school.example"))


async def test_a_server_that_is_down_is_left_alone_for_a_while():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        server = server_at(f"smtp://127.0.0.1:{unanswered.getsockname()[1]}")
        server.require_up()
        with pytest.raises(Unavailable, match="takes no mail"):
            await server.send("a@school.example", "Subject", "Text")
    with pytest.raises(Unavailable, match="just now"):
        server.require_up()


async def test_one_address_that_is_put_off_holds_up_no_other(mailbox):
    server = server_at(mailbox.settings["JOURNEY_SMTP_URL"])
    mailbox.refusals["full@school.example"].append("452 Mailbox full")
    with pytest.raises(Unavailable, match="puts the address off"):
        await server.send("full@school.example", "Subject", "Text")
    server.require_up()
    await server.send("other@school.example", "Subject", "Text")
    assert mailbox.take("other@school.example")["Subject"] == "Subject"


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        (aiosmtplib.SMTPAuthenticationError(535, "Disabled"), r"user name and password \(code 535"),
        (aiosmtplib.SMTPSenderRefused(530, "Sign in first", "journey"), r"sender .* \(code 530"),
    ],
)
async def test_a_refused_login_or_sender_is_named_and_not_tried_again_soon(
    refusal, cause, mailbox, monkeypatch
):
    async def refuse(*_, **__):
        raise refusal

    monkeypatch.setattr(aiosmtplib, "send", refuse)
    server = server_at(mailbox.settings["JOURNEY_SMTP_URL"])
    with pytest.raises(Unavailable, match=cause):
        await server.send("a@school.example", "Subject", "Text")
    with pytest.raises(Unavailable, match=cause) as resting:
        server.require_up()
    assert resting.value.retry_after > 60
