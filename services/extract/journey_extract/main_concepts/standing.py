"""What a concept's place in its document does to its links."""

from collections.abc import Collection, Sequence
from uuid import UUID

from journey_extract.concepts.links import PassageLink
from journey_extract.reading.proposal import EXPLAINED, MOST_FOR_A_MENTION

_MOST_UNEXPLAINED = 3


def placed(
    links: Sequence[PassageLink], rank: int | None, is_main: bool, titled: Collection[UUID] = ()
) -> list[PassageLink]:
    """Takes one concept's links in one document, and the chunks whose titles name it.

    What a person decided or stated keeps its task.
    """
    read = [link for link in links if not link.is_by_title]
    chunks = {link.chunk for link in _to_confirm(read)}
    # A title opens no task for another of the concept's names.
    asked = {link.proposed for link in links if link.chunk in chunks or link.verdict}

    def is_shown(link: PassageLink) -> bool:
        is_titled = link.chunk in titled and link.proposed in asked
        return is_main and (link.chunk in chunks or is_titled)

    return [
        link.model_copy(update={"rank": rank} | _standing(link, is_shown(link))) for link in links
    ]


def ranked_confidence(read: float, is_main: bool) -> float:
    return max(read, EXPLAINED) if is_main else min(read, MOST_FOR_A_MENTION)


def _to_confirm(links: Sequence[PassageLink]) -> Sequence[PassageLink]:
    """The passages that explain it. If none does, those that say most about it."""
    explaining = [link for link in links if link.reader_confidence >= EXPLAINED]
    if explaining or any(link.verdict or link.is_main for link in links):
        return explaining + [link for link in links if link.is_main]
    best_first = sorted(links, key=lambda link: (-link.reader_confidence, link.position))
    return best_first[:_MOST_UNEXPLAINED]


def _standing(link: PassageLink, is_shown: bool) -> dict[str, object]:
    if link.stated_by or (link.verdict and link.is_main is None):
        return {}
    # A decision outlives its passage, which may come back and be read as a mention again.
    is_shown = is_shown or link.verdict is not None
    read = link.reader_confidence
    confidence = ranked_confidence(read, is_shown)
    return {"read_confidence": read, "confidence": confidence, "is_main": is_shown}
