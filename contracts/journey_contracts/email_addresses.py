"""E-mail addresses."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from journey_contracts.base import Name

_LABEL = r"[^\W_](?:[\w-]*[^\W_])?"
DOMAIN = re.compile(rf"{_LABEL}(?:\.{_LABEL})+")
_MAILBOX = re.compile(r"[\w!#$%&'*+/=?^`{|}~-]+(?:\.[\w!#$%&'*+/=?^`{|}~-]+)*")


def is_email(address: str) -> bool:
    mailbox, _, domain = address.rpartition("@")
    return len(address) <= 255 and bool(_MAILBOX.fullmatch(mailbox) and DOMAIN.fullmatch(domain))


def _as_email(address: str) -> str:
    if not is_email(address):
        raise ValueError("must be an e-mail address")
    return address.lower()


Email = Annotated[Name, AfterValidator(_as_email), Field(json_schema_extra={"format": "email"})]
