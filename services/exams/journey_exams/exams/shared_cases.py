"""Questions that share a case stay together."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.items import ItemContent
from journey_contracts.rich_text import placed_images
from journey_exams.read_models.store import ItemVersionId, contents_of
from journey_runtime import Work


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


def case_clashes(contents: Sequence[ItemContent]) -> dict[int, int]:
    """By number, each question that tells its case otherwise than the first, with that first."""
    firsts: dict[UUID, int] = {}
    clashes = {}
    for number, content in enumerate(contents, 1):
        first = firsts.setdefault(content.case.id, number) if content.case else number
        if _case_text(content) != _case_text(contents[first - 1]):
            clashes[number] = first
    return clashes


def _case_text(content: ItemContent) -> object:
    return content.vignette.split(), [image.id for image in placed_images(content.rich_vignette)]


async def shared_case_order(work: Work, item_versions: Sequence[ItemVersionId]) -> list[int]:
    # Adaptive practice asks for one question at a time, which needs no reading.
    if len(item_versions) < 2:
        return list(range(len(item_versions)))
    return case_order(await contents_of(work, item_versions))
