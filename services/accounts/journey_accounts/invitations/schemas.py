from datetime import datetime
from enum import StrEnum
from typing import Literal

from journey_contracts.base import Model


class InvitationState(StrEnum):
    SENDING = "sending"
    """The mail server has not been asked yet, or has not answered."""
    DELAYED = "delayed"
    """The mail server takes no mail for now, and is tried again."""
    INVITED = "invited"
    """The mail server has taken it, or the admin was given its code."""
    FAILED = "failed"
    LAPSED = "lapsed"


class AccessState(StrEnum):
    NOT_INVITED = "not_invited"
    SENDING = "sending"
    DELAYED = "delayed"
    INVITED = "invited"
    FAILED = "failed"
    LAPSED = "lapsed"
    HAS_PASSWORD = "has_password"
    """One that an admin gave them, and that they have not used."""
    SIGNED_IN = "signed_in"
    DEACTIVATED = "deactivated"


class Access(Model):
    state: AccessState
    signed_in_at: datetime | None
    invitation: InvitationState | None
    """Of their last one, until it is used. It may be for a lost password."""
    invited_at: datetime | None
    problem: str | None
    """Why it failed or is delayed."""


class Invitation(Model):
    mailed: bool
    """Whether it goes by mail. `state` says whether the mail server has taken it."""
    code: str | None = None
    """Where it is not mailed: hand it to the person. It is shown once, and lasts a week."""
    state: InvitationState = InvitationState.INVITED
    problem: str | None = None
    """Why it failed or is delayed."""


class Inviting(Model):
    by_hand: bool = False
    """Gives its code, and mails nothing."""


class AccessCounts(Model):
    people: dict[AccessState, int]
    sends_mail: bool
    """Whether this installation has a mail server."""


class Uninvited(Model):
    access: Literal[AccessState.NOT_INVITED, AccessState.LAPSED, AccessState.FAILED]


class Invited(Model):
    people: int
