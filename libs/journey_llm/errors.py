"""Replies that were paid for and can't be used. An outage is the runtime's `Unavailable`."""

from journey_llm.usage import Usage
from journey_runtime import Hopeless


class BadReply(Hopeless):
    """The model replied, and was paid, but the reply can't be used."""

    def __init__(self, cause: str, usage: Usage) -> None:
        super().__init__(cause)
        self.usage = usage


class Refused(BadReply):
    def __init__(self, cause: str, usage: Usage, category: str | None = None) -> None:
        super().__init__(cause, usage)
        self.category = category


class CutOff(BadReply):
    """The reply ran into max_tokens or the end of the context window."""


class Malformed(BadReply):
    """The reply does not fit the schema."""
