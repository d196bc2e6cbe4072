"""An SMTP server on loopback."""

import re
from collections import defaultdict
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from journey_stack import ports
from tests.harness.waiting import until


class Mailbox:
    def __init__(self):
        self.letters = defaultdict(list)
        # The replies that an address gets before it is accepted.
        self.refusals = defaultdict(list)
        self._server = Controller(self, hostname="127.0.0.1", port=ports.pick(avoid=set()))
        self.settings = {
            "JOURNEY_SMTP_URL": f"smtp://127.0.0.1:{self._server.port}",
            "JOURNEY_MAIL_FROM": "journey@school.example",
        }

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.refusals[address]:
            return self.refusals[address].pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        for address in envelope.rcpt_tos:
            self.letters[address].append(
                message_from_bytes(envelope.content, policy=policy.default)
            )
        return "250 OK"

    def take(self, address):
        return until(lambda: self.letters[address]).pop(0)

    def code_for(self, address):
        return re.search(r"jpc\S+", self.take(address).get_content())[0]
