"""Every request that was sent, and what its sender was told."""

from dataclasses import dataclass, field
from enum import StrEnum
from time import monotonic
from uuid import uuid4

import httpx2


class Outcome(StrEnum):
    ACKNOWLEDGED = "acknowledged"
    REFUSED = "refused"
    UNKNOWN = "unknown"


@dataclass
class Entry:
    mark: str
    """What the request's effect is known by."""
    outcome: Outcome = Outcome.UNKNOWN
    reply: dict | None = None
    sent_at: float = field(default_factory=monotonic)
    is_finished: bool = False


def send(client, mark, tries, method, path, **options):
    """A further try follows an unknown outcome, under the same key, as a careful client's would."""
    entry, headers = Entry(mark), {"Idempotency-Key": uuid4().hex}
    may_have_arrived = False
    for _ in range(tries):
        try:
            reply = client.raw(method, path, headers, timeout=5, **options)
        except httpx2.ConnectError:
            continue
        except httpx2.TransportError:
            may_have_arrived = True
            continue
        if reply.is_success:
            entry.outcome, entry.reply = Outcome.ACKNOWLEDGED, reply.json()
            return entry
        if reply.is_client_error:
            break
        may_have_arrived = True
    entry.outcome = Outcome.UNKNOWN if may_have_arrived else Outcome.REFUSED
    return entry


def discrepancies(entries, effects):
    """Takes how often each mark has taken effect."""
    allowed = {Outcome.ACKNOWLEDGED: {1}, Outcome.UNKNOWN: {0, 1}, Outcome.REFUSED: {0}}
    for entry in entries:
        if (count := effects.get(entry.mark, 0)) not in allowed[entry.outcome]:
            fault = "lost" if count == 0 else "doubled" if count > 1 else "done though refused"
            yield f"{fault}: {entry.mark} was {entry.outcome}, and took effect {count} times"
