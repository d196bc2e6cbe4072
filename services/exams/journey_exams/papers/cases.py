"""Questions that share a case stay together."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.items import ItemContent
from journey_exams.copies import Edition, contents_of
from journey_runtime.work import Work


def case_order(contents: Sequence[ItemContent]) -> list[int]:
    """Their indexes, with each case's questions where its first stood, in their author's order."""
    firsts: dict[UUID, int] = {}
    ranks = [
        (firsts.setdefault(content.case.id, index), content.case.position)
        if content.case
        else (index, 0)
        for index, content in enumerate(contents)
    ]
    return sorted(range(len(contents)), key=ranks.__getitem__)


async def order_of(work: Work, editions: Sequence[Edition]) -> list[int]:
    return case_order(await contents_of(work, editions))
