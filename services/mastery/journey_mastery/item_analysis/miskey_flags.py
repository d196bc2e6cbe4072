"""Decides whether an item is probably miskeyed, and which other flags it gets."""

import math

from journey_mastery.item_analysis.schemas import Flag, ItemFigures

# A point-biserial correlation below this hardly tells stronger students from weaker ones.
_LOW_DISCRIMINATION = 0.1
# An option that fewer chose is never taken for the true key.
_LEAST_SHARE_OF_A_RIVAL = 0.05
# One-sided, at 1%: an exam has hundreds of options, and each false alarm costs a teacher's trust.
_CRITICAL_Z = 2.33


def with_flags(item: ItemFigures) -> ItemFigures:
    """A miskey is an item on which the better students prefer another option, or avoid the key."""
    key_correlation = item.point_biserial or 0
    significant = _CRITICAL_Z / math.sqrt(item.responses)
    rivals = [
        (pull.correlation, pull.option)
        for pull in item.options
        if not pull.is_key
        and pull.share >= _LEAST_SHARE_OF_A_RIVAL
        and pull.correlation is not None
    ]
    rival_correlation, rival = max(rivals, default=(0.0, None))
    is_key_weaker = key_correlation < min(_LOW_DISCRIMINATION, rival_correlation)
    is_rival_preferred = rival_correlation > significant and is_key_weaker
    is_miskeyed = is_rival_preferred or key_correlation < -significant
    is_weak = item.point_biserial is not None and item.point_biserial < _LOW_DISCRIMINATION
    applies = {
        Flag.MISKEY: is_miskeyed,
        Flag.DEAD_DISTRACTOR: any(pull.is_dead for pull in item.options),
        Flag.LOW_DISCRIMINATION: is_weak,
    }
    flags = tuple(flag for flag in applies if applies[flag])
    likely_key = rival if is_miskeyed and rival_correlation > 0 else None
    return item.model_copy(update={"flags": flags, "likely_key": likely_key})
