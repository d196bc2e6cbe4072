"""Addresses of pages. Notifications and findings name paths of the API, which lead to pages."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote_plus, urlencode

_ID = r"([0-9a-f-]{36})"
# Proxies refuse a long address, and the API a long quote.
_MOST_QUOTES = 5
_LONGEST_QUOTE = 600
_QUOTES_IN_ADDRESS = 3000
# The first that matches the start of a path wins.
_PAGES = {
    "/review/tasks/{}": r"/review/\1",
    "/review/tasks": "/review",
    "/runs/{}": r"/runs/\1",
    "/batches/{}": r"/batches/\1",
    "/concepts/{}": r"/concepts/\1",
    "/items/{}": r"/items/\1",
    "/students/{}": r"/students/\1",
    "/courses/{}/documents": r"/courses/\1/materials",
    "/courses/{}/unmapped": r"/courses/\1/mapper",
    "/courses/{}/ilos/{}": r"/courses/\1/ilos/\2",
    "/courses/{}/objectives/{}": r"/courses/\1/objectives/\2",
    "/courses/{}/batches": r"/courses/\1/workbench",
    "/courses/{}/exams": r"/courses/\1/exams/new",
    "/courses/{}/sections": r"/courses/\1",
    "/courses/{}": r"/courses/\1/settings",
    r"/imports/(\w+)": r"/imports/\1",
    "/me/exams": "/my/exams",
    "/coverage/gaps": "/coverage/gaps",
    "/alerts": "/alerts",
    "/spending": "/spending",
    "/findings": "/integrity",
    "/graph/sync": "/integrity/sync",
    "/(?:hetionet|golden-set)": "/integrity/models",
}
_PATTERNS = {re.compile("/v1" + path.replace("{}", _ID)): page for path, page in _PAGES.items()}


def around_item(message: str) -> tuple[str, str | None, str]:
    """A finding names the item that it repeats by its id, which a page turns into a link."""
    named = re.search(r"\bitem ([0-9a-f-]{36})", message)
    if named is None:
        return message, None, ""
    return message[: named.start()], named[1], message[named.end() :]


def page_for(target: str) -> str:
    """Always a page of ours, whatever it is given."""
    path, mark, query = target.partition("?")
    for pattern, page in _PATTERNS.items():
        if found := pattern.match(path):
            return found.expand(page) + mark + query
    return "/"


def link(path: str, /, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def _quotes_in(passage: Mapping[str, Any]) -> list[str]:
    given = passage.get("quotes") or [passage.get("quote")]
    quotes = list(dict.fromkeys(quote[:_LONGEST_QUOTE] for quote in given if quote))[:_MOST_QUOTES]
    while sum(len(quote_plus(quote)) for quote in quotes) > _QUOTES_IN_ADDRESS:
        quotes.pop()
    return quotes


def citation_link(passage: Mapping[str, Any]) -> str:
    """Its slide with its quotes marked, or its document's page if the format has no slides."""
    if passage.get("slide") or passage.get("page"):
        path = f"/documents/{passage['document']}/slides"
        return link(path, passage=passage["chunk"], quote=_quotes_in(passage))
    return lecture_link(passage)


def lecture_link(passage: Mapping[str, Any]) -> str:
    """Its document's page, open at the passage with its quotes marked."""
    path = f"/documents/{passage['document']}"
    return link(path, passage=passage["chunk"], quote=_quotes_in(passage))


def picture_link(passage: Mapping[str, Any], size: str | None = None) -> str:
    path = f"/api/v1/documents/{passage['document']}/chunks/{passage['chunk']}/picture"
    return link(path, size=size, quote=_quotes_in(passage))


def local_path(target: object) -> str:
    """Where to go after signing in. Never another site."""
    is_own = isinstance(target, str) and re.fullmatch(r"/(?![/\\])[!-~]*", target)
    return str(target) if is_own else "/"
