"""Questions on one case have most of their words in common, which makes none a duplicate."""

from journey_contracts.items import ItemText
from journey_item_bank.items.content import key_text
from journey_items.duplicates import repeats_by_wording
from journey_items.parsed_item import normalized


def only_share_a_case(item: ItemText, other: ItemText) -> bool:
    if not item.vignette or normalized(item.vignette) != normalized(other.vignette):
        return False
    has_same_key = normalized(key_text(item)) == normalized(key_text(other)) != ""
    if has_same_key and not (item.case or other.case):
        return False
    without_case = [("", text.model_copy(update={"vignette": ""})) for text in (item, other)]
    return not repeats_by_wording(without_case)[-1]
