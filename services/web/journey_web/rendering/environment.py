"""The templates, and what they may call."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from lucide.jinja import lucide

from journey_contracts.class_sessions import method_label, written_hours
from journey_contracts.formatting import counted, duration
from journey_contracts.items import LETTERS
from journey_contracts.rich_text import LAB_HEADINGS
from journey_web.links import around_item, citation_link, lecture_link, link, page_for, picture_link
from journey_web.rendering import filters, rich_text
from journey_web.rendering.highlighting import compared_with, marked
from journey_web.routes.assets import asset_url, modules_of

# Each is a file of macros, which every template knows by this name.
_MACROS = ("ui", "forms", "lists", "charts", "editing", "questions")


class _Templates(Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """The API has fields named `items` and `keys`, which a dict's methods would hide."""
        if isinstance(obj, dict) and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)


@cache
def _icon(name: str, size: int = 18) -> str:
    return lucide(name, size=size, aria_hidden="true", **{"class": "icon"})


@cache
def templates() -> Environment:
    made = _Templates(
        loader=PackageLoader("journey_web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.filters |= filters.FILTERS | {"counted": counted, "marked": marked, "page": page_for}
    made.filters |= rich_text.FILTERS | {"duration": duration, "compared_with": compared_with}
    made.filters |= {"around_item": around_item, "lecture_link": lecture_link}
    made.filters |= {"hours": written_hours, "method": method_label}
    made.filters |= {"citation_link": citation_link, "picture_link": picture_link}
    made.globals |= {"icon": _icon, "asset": asset_url, "link": link, "LETTERS": LETTERS}
    made.globals |= filters.NAMES | {"modules_of": modules_of, "LAB_HEADINGS": LAB_HEADINGS}
    for name in _MACROS:
        made.globals[name] = made.get_template(f"macros/{name}.html").module
    return made


def render(template: str, parts: Mapping[str, Any]) -> str:
    filters.school_zone.set((parts.get("me") or {}).get("time_zone", "UTC"))
    return templates().get_template(template).render(parts)
