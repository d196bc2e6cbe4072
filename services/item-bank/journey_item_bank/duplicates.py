"""Questions on one case have most of their words in common, which makes none a duplicate."""

from journey_contracts.items import ItemText
from journey_item_bank.contents import key_text
from journey_items.duplicates import repeats_by_wording
from journey_items.parsed_item import normalized


def only_share_a_case(one: ItemText, other: ItemText) -> bool:
    if not one.vignette or normalized(one.vignette) != normalized(other.vignette):
        return False
    if (
        not (one.case or other.case)
        and normalized(key_text(one)) == normalized(key_text(other)) != ""
    ):
        return False
    own_words = [("", item.model_copy(update={"vignette": ""})) for item in (one, other)]
    return not repeats_by_wording(own_words)[-1]
