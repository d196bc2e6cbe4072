"""What a version holds: a question with its one key, or one that waits for a person to mark it."""

import re
from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import Field, model_validator

from journey_contracts.formatting import listed
from journey_contracts.items import LETTERS, Argument, ItemContent, ItemStyle, ItemText, Source

_LEAST_CASE = 30


class UnkeyedContent(ItemText):
    """It is no `ItemContent`, so no event can carry it to an exam or to the marking of results."""

    style: ItemStyle
    sources: tuple[Source, ...] = ()
    argument: Argument | None = None
    key_doubt: str
    """Why no key was taken from its file."""

    def with_key(self, place: int) -> ItemContent:
        return ItemContent(**dict(with_keys(self, place)))

    @model_validator(mode="after")
    def _has_no_key(self) -> Self:
        if self.keyed:
            raise ValueError("it has a key")
        return self


Content = Annotated[ItemContent | UnkeyedContent, Field(union_mode="left_to_right")]


def content_of(item: ItemText, key_doubt: str | None = None) -> ItemContent | UnkeyedContent:
    """Of several keys, none is chosen."""
    is_case = len(item.stem.split()) >= _LEAST_CASE
    style = ItemStyle.VIGNETTE if is_case else ItemStyle.RECALL
    if len(item.keyed) == 1:
        return ItemContent(**dict(item), style=style)
    return UnkeyedContent(
        **dict(with_keys(item)), style=style, key_doubt=why_no_key(item, key_doubt)
    )


def with_sources(content: Content, sources: Sequence[Source]) -> Content:
    """Replaces its sources one for one, also where its argument names their places."""
    changes: dict[str, object] = {"sources": tuple(sources)}
    if argument := content.argument:
        places = {
            old.cited_in(old.document_title): new.cited_in(new.document_title)
            for old, new in zip(content.sources, sources, strict=True)
        }
        named = rf"(?:{'|'.join(map(re.escape, places))})(?!\d)"
        backing = re.sub(named, lambda place: places.get(place[0], ""), argument.backing)
        changes["argument"] = argument.model_copy(update={"backing": backing})
    return content.model_copy(update=changes)


def why_no_key(item: ItemText, key_doubt: str | None) -> str:
    marked = [LETTERS[place] for place, option in enumerate(item.options) if option.correct]
    if marked:
        return f"The file marks {listed(marked)} as right."
    return key_doubt or "The file marks no option as right."


def with_keys(item: ItemText, *places: int) -> ItemText:
    options = tuple(
        option.model_copy(update={"correct": place in places})
        for place, option in enumerate(item.options)
    )
    return item.model_copy(update={"options": options})


def key_text(item: ItemText) -> str:
    """Empty while it has no key."""
    return item.keyed[0].text if item.keyed else ""
