"""Pictures, and the other things in a page that are not text."""

import base64
import binascii
import re
from collections.abc import Callable
from urllib.parse import unquote, unquote_to_bytes

from journey_files.documents.html.markup import Element, tag_of
from journey_files.documents.model import Picture, Unread

Fetch = Callable[[str], bytes | None]
"""Gives the bytes of the file that an address names, if they came with the HTML."""

_MEDIA = "A sound, a video or an embedded page was left out."
_DRAWING = "A drawing was left out. Add it as a PNG or JPEG picture."
_LINKED_FILE = "A linked file was left out."
_ON_A_COMPUTER = "A picture did not come with the text. Add it by itself."
_UNREAD = {
    **dict.fromkeys(("audio", "video", "iframe", "embed", "object", "applet"), _MEDIA),
    **dict.fromkeys(("svg", "canvas"), _DRAWING),
}
_LOCAL_ADDRESS = re.compile(r"file:|blob:|webkit-fake-url:|[a-z]:\\", re.IGNORECASE)
_PACKED_FILE = re.compile(r"@@PLUGINFILE@@|IMS[-_]CC[-_]FILEBASE")


def embedded(element: Element, fetch: Fetch) -> Picture | Unread | None:
    """None for an element whose content is text."""
    tag = tag_of(element)
    if tag in ("img", "v:imagedata"):
        address = element.get("src") or element.get("data-src", "")
        return _picture(address, element.get("alt", ""), fetch)
    if tag in ("object", "embed") and element.get("type", "").startswith("image/"):
        address = element.get("data") or element.get("src", "")
        return _picture(address, element.text or "", fetch)
    return Unread(_UNREAD[tag]) if tag in _UNREAD else None


def linked_file(link: Element) -> Unread | None:
    """A link's words are read, but not a file that the platform packed with it."""
    return Unread(_LINKED_FILE) if _PACKED_FILE.search(link.get("href", "")) else None


def _picture(address: str, alt: str, fetch: Fetch) -> Picture | Unread:
    address = address.strip()
    alt = " ".join(alt.split())
    if address[:5].lower() == "data:":
        return Picture("embedded image", _data_in(address), alt)
    if _LOCAL_ADDRESS.match(address):
        return Unread(_ON_A_COMPUTER)
    name = unquote(address.partition("?")[0])
    return Picture(name, fetch(name) if name else None, alt)


def _data_in(address: str) -> bytes | None:
    kind, _, content = address.partition(",")
    data = unquote_to_bytes(content)
    try:
        return (base64.b64decode(data + b"==") if "base64" in kind.lower() else data) or None
    except binascii.Error:
        return None
