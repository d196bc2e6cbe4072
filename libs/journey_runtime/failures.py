"""The two ways in which work fails on purpose. The runtime treats each in its own way."""

from pydantic import ValidationError


class Unavailable(Exception):
    """A dependency is down or busy. The work waits and is tried again, without limit."""

    def __init__(self, cause: str, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class Hopeless(Exception):
    """Trying again can't help. Users see the message, so it names the cause in plain words."""


class HopelessInPrivate(Hopeless):
    """The message quotes a school's material, so it is shown to the user and never logged."""


def invalid_fields(error: ValidationError) -> str:
    """What is wrong, by field. The values are left out, as they may be document text."""
    faults = [
        f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".replace(
            "Value error, ", ""
        ).removeprefix(": ")
        for fault in error.errors()[:5]
    ]
    return "; ".join(faults)
