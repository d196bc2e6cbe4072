"""What a school's people could read, and whether they still can."""

from tests.gateway.furnished import Requests

# These are worked out afresh, are the product's own, or depend on the date. Only the shape stays.
_COMPUTED = """
    .well-known health coverage compliance early-warning search scans findings setup graph budget
    spending lookups item-rules task-shells misconception-categories frameworks suggestions brief
    mastery mastery-model rollups root-causes progress cohort item-analyses statistics timeline
    mcp-keys
"""
_PASSING = {"now", "seconds_left", "exported_at", "topics", "unread"}


def is_computed(path):
    return not {*_COMPUTED.split()}.isdisjoint(path.split("/"))


def without_estimates(reply):
    """Leaves out what software guessed and no person confirmed, which a release may guess anew."""
    if isinstance(reply, list):
        return [without_estimates(part) for part in reply]
    if not isinstance(reply, dict):
        return reply
    guessed = {"suggestions"}
    if "probability" in reply:
        guessed |= {"probability", "low", "high"}
    elif reply.get("status") == "draft" and "stem" in reply:
        guessed |= {"objectives", "rules", "findings"}
    elif reply.get("status") == "open" and "evidence" in reply:
        guessed |= {"version", "choices", "details"}
        reply = reply | {"evidence": _without(reply["evidence"], guessed)}
    return {name: without_estimates(part) for name, part in _without(reply, guessed).items()}


def _without(fields, names):
    return {name: value for name, value in fields.items() if name not in names}


def readings(school, document):
    """Each JSON reply that the admin or the student gets to a GET, with the school's own ids."""
    requests = Requests(document, school.ids)
    for template, methods in document["paths"].items():
        operation = methods.get("get")
        if operation and "application/json" in operation["responses"].get("200", {}).get(
            "content", ()
        ):
            path, options = requests.of(template, operation)
            for reader in ("admin", "student"):
                reply = getattr(school, reader).raw("GET", path, **options)
                if reply.is_success:
                    yield {"reader": reader, "path": path, **options, "reply": reply.json()}


def lacking(old, new, at="", *, only_shape=False):
    """Where `new` no longer holds `old`. It may hold more."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            if name not in new:
                yield f"{at}.{name} is gone"
            elif name not in _PASSING and not only_shape:
                yield from lacking(value, new[name], f"{at}.{name}")
    elif isinstance(old, list) and isinstance(new, list):
        for place, value in enumerate(() if only_shape else old):
            tries = [list(lacking(value, each, f"{at}[{place}]")) for each in new]
            yield from min(tries, key=len, default=[f"{at}[{place}] is gone"])
    elif old != new:
        yield f"{at} was {old!r}, and is {new!r}"
