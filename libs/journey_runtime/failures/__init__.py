"""The two ways in which work fails on purpose. The runtime treats each in its own way."""


class Unavailable(Exception):
    """A dependency is down or busy. The work waits and is tried again, without limit."""

    def __init__(self, cause: str, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class Hopeless(Exception):
    """Trying again can't help. Users see the message, so it names the cause in plain words."""


class HopelessInPrivate(Hopeless):
    """The message quotes a school's material, so it is shown to the user and never logged."""
