"""What a file makes of a question that the bank has.

What a format has no place for stays as it was, so an export comes back unchanged.
"""

from collections.abc import Sequence
from itertools import groupby, zip_longest
from typing import Any

from journey_contracts.items import ItemContent, ItemText, Option, with_placed
from journey_contracts.rich_text import (
    Block,
    ListItem,
    Paragraph,
    RichText,
    TextRun,
    from_plain,
    plain_text,
    unless_plain,
)
from journey_item_bank.formats.entries import FileEntry, tidy_lines
from journey_item_bank.formats.rich_text import as_if_read
from journey_item_bank.formats.spreadsheets.headings import IMAGE_OPTION
from journey_item_bank.items.content import Content, UnkeyedContent, why_no_key, with_keys
from journey_items.explanations import Cleared, without_outdated


def merged(entry: FileEntry, before: Content, holds_rich_text: bool) -> Content | None:
    """None if the file has no key, and the bank's key is none of its options."""
    item = _with_image_options(entry.item, before)
    if len(item.keyed) != 1:
        places = _places_of_key(item, before)
        if before.keyed and len(places) != 1:
            return None
        item = with_keys(item, *places)
    fields = (
        dict(before)
        | _stem(_split_like(item, before), before, holds_rich_text)
        | _options(item, before, holds_rich_text)
        | _rationale(item, before, holds_rich_text)
    )
    if item.keyed:
        return ItemContent(**fields)
    return UnkeyedContent(**fields | {"key_doubt": why_no_key(entry.item, entry.key_doubt)})


def without_stale_reasons(
    content: Content, before: Content, stated: ItemText | None
) -> Cleared[Content]:
    """Without the explanations that were written for other options, but for those `stated`."""
    if stated is not None:
        reasons = {tidy_lines(option.reason) for option in stated.options}
        options = tuple(
            option.model_copy(update={"reason": ""})
            if tidy_lines(option.reason) in reasons
            else option
            for option in before.options
        )
        rationale = "" if stated.rationale else before.rationale
        before = before.model_copy(update={"options": options, "rationale": rationale})
    return without_outdated(before, content)


def _with_image_options(item: ItemText, before: Content) -> ItemText:
    """CSV has only a placeholder for an option that is an image. They keep their order."""
    images = [option for option in before.options if option.images and not option.text]
    places = [place for place, option in enumerate(item.options) if option.text == IMAGE_OPTION]
    if len(places) != len(images):
        return item
    options = list(item.options)
    for place, stored in zip(places, images, strict=True):
        shown = {"text": "", "images": stored.images, "rich_text": stored.rich_text}
        options[place] = options[place].model_copy(update=shown)
    return item.model_copy(update={"options": tuple(options)})


def _identity(option: Option) -> object:
    return tidy_lines(option.text) or tuple(image.id for image in option.images)


def _places_of_key(item: ItemText, before: Content) -> list[int]:
    keys = [_identity(key) for key in before.keyed]
    return [place for place, option in enumerate(item.options) if _identity(option) in keys]


def _split_like(item: ItemText, before: Content) -> ItemText:
    """Most formats have one stem, and don't say where its vignette or shared case ends."""
    vignette = tidy_lines(before.vignette)
    if item.case or (not before.case and tidy_lines(item.stem) != tidy_lines(before.stem)):
        return item
    if tidy_lines(item.vignette) == vignette:
        return item.model_copy(update={"case": before.case})
    blocks = (
        *(item.rich_vignette or from_plain(item.vignette)),
        *(item.rich_lead_in or from_plain(item.lead_in)),
    )
    cuts = [cut for cut in range(len(blocks)) if tidy_lines(plain_text(blocks[:cut])) == vignette]
    if not cuts or not plain_text(blocks[cuts[0] :]):
        return item
    # An image has no words, so it could be on either side.
    length = len(before.rich_vignette or from_plain(before.vignette))
    cut = length if length in cuts else cuts[0]
    parts: dict[str, object] = {"case": before.case}
    for part, text in ("vignette", blocks[:cut]), ("lead_in", blocks[cut:]):
        parts |= {part: plain_text(text), f"rich_{part}": unless_plain(text)}
    return item.model_copy(update=parts)


def _stem(item: ItemText, before: Content, holds_rich_text: bool) -> dict[str, Any]:
    fields = _text("vignette", item, before, holds_rich_text)
    fields |= _text("lead_in", item, before, holds_rich_text)
    images = with_placed(item.images, [fields["rich_vignette"], fields["rich_lead_in"]])
    is_same = not item.images or set(images) == set(before.images)
    return fields | {"case": item.case, "images": before.images if is_same else images}


def _rationale(item: ItemText, before: Content, holds_rich_text: bool) -> dict[str, Any]:
    # Formats with one explanation give the key's reason in its place.
    is_reason = any(
        tidy_lines(item.rationale) == tidy_lines(key.reason) for key in before.keyed if key.reason
    )
    if is_reason or not (item.rationale or item.rich_rationale):
        return {}
    return _text("rationale", item, before, holds_rich_text)


def _options(item: ItemText, before: Content, holds_rich_text: bool) -> dict[str, Any]:
    earlier = {_identity(option): option for option in before.options}
    is_each_known = all(_identity(option) in earlier for option in item.options)
    keeps_columns = is_each_known and not item.option_columns
    options = []
    for option, in_place in zip_longest(item.options, before.options[: len(item.options)]):
        # Two options may have the same words, and differ in their images.
        is_unmoved = in_place is not None and _identity(in_place) == _identity(option)
        same = in_place if is_unmoved else earlier.get(_identity(option))
        if same is None:
            options.append(option)
            continue
        fields = _text("text", option, same, holds_rich_text)
        fields["cells"] = same.cells if keeps_columns else option.cells
        fields["images"] = with_placed(option.images or same.images, [fields["rich_text"]])
        # Why an option was wrong says nothing of why it is right.
        base = same if same.correct == option.correct or not before.keyed else option
        if option.reason or option.rich_reason:
            fields |= _text("reason", option, same, holds_rich_text)
        options.append(base.model_copy(update=fields | {"correct": option.correct}))
    columns = before.option_columns if keeps_columns else item.option_columns
    return {"options": tuple(options), "option_columns": columns}


def _text(
    part: str, new: ItemText | Option, old: ItemText | Option, holds_rich_text: bool
) -> dict[str, Any]:
    """A part's plain field and its rich twin."""
    twin = f"rich_{part}"
    plain = getattr(new, part)
    rich = getattr(new, twin)
    old_plain = getattr(old, part)
    old_rich = getattr(old, twin)
    if (
        old_rich
        and rich == unless_plain(as_if_read(old_rich))
        and tidy_lines(plain) == tidy_lines(old_plain)
    ):
        return {part: old_plain, twin: old_rich}
    # A file that has formatting may take emphasis away. A table's words alone are only a copy.
    is_meant = holds_rich_text and _has_only_emphasis(old_rich)
    if tidy_lines(plain) == tidy_lines(old_plain):
        plain = old_plain
        rich = old_rich if _has_only_emphasis(rich) and not is_meant else rich
    elif old_rich and rich is None and not is_meant:
        rich = unless_plain(_with_known_blocks(plain, old_rich))
        plain = plain_text(rich) if rich else plain
    return {part: plain, twin: rich}


def _has_only_emphasis(text: RichText | None) -> bool:
    return all(
        isinstance(block, Paragraph)
        and all(isinstance(run, TextRun) and not run.script for run in block.content)
        for block in text or ()
    )


def _with_known_blocks(plain: str, old: RichText) -> RichText:
    """Each paragraph, list or table whose words are unchanged keeps its form."""
    known = {tidy_lines(plain_text(passage)): passage for passage in _passages(old)}
    return tuple(
        block
        for part in plain.split("\n\n")
        for block in known.get(tidy_lines(part), from_plain(part))
    )


def _passages(text: RichText) -> list[Sequence[Block]]:
    """What an empty line parts in plain text. An image stays with the words before it."""
    passages: list[list[Block]] = []
    for is_list, group in groupby(text, lambda block: isinstance(block, ListItem)):
        for blocks in [list(group)] if is_list else ([block] for block in group):
            if passages and not (plain_text(blocks) and plain_text(passages[-1])):
                passages[-1] += blocks
            else:
                passages.append(blocks)
    return [*passages]
