"""Which services a test of one service has to start."""

from journey_runtime.registry import load_service

# Every test signs in, and sends its requests through the gateway.
_ALWAYS = ("accounts", "gateway")


def declared_peers(name):
    """Those that it calls, and those whose events it keeps as read models."""
    service = load_service(name)
    return {*service.calls, *(sender for kind in service.read_models for sender in kind.senders)}


def with_peers(*names):
    """The named services, their declared peers, and whatever those call in turn."""
    needed = {*_ALWAYS, *names, *(peer for name in names for peer in declared_peers(name))}
    while missing := {owner for name in needed for owner in load_service(name).calls} - needed:
        needed |= missing
    return sorted(needed)
