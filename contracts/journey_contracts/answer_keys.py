"""Finding one version's key among the options of another."""

from collections.abc import Sequence

from journey_contracts.items import LETTERS, ItemContent, Option


def as_shown(options: Sequence[Option]) -> list[object]:
    return [(option.text, option.images) for option in options]


def key_among(content: ItemContent, other: ItemContent) -> str | None:
    """The letter of the option that the other version counts as right, if this one has it."""
    options = as_shown(content.options)
    (old_key,) = as_shown(content.keyed)
    (new_key,) = as_shown(other.keyed)
    if options.count(new_key) == 1:
        return LETTERS[options.index(new_key)]
    # The new key was reworded as well, in its place.
    if old_key in as_shown(other.distractors) and len(other.options) == len(options):
        reworded = options[LETTERS.index(other.key_letter)]
        if reworded not in as_shown(other.options):
            return other.key_letter
    return content.key_letter if old_key == new_key else None
