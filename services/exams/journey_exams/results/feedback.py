"""What a student is told of a question once they may know its key."""

from collections.abc import Collection, Sequence
from uuid import UUID

from journey_contracts.items import LETTERS, ItemContent, with_placed
from journey_contracts.rewording import reworded
from journey_contracts.rich_text import RichText, from_plain
from journey_exams.exams.store import items_awaiting_results
from journey_exams.read_models.store import secure_among
from journey_exams.results.schemas import Feedback
from journey_exams.results.withholding import quoted_passages, without_unreleased
from journey_exams.sittings.sitting import Sitting
from journey_exams.sittings.views import shown_images
from journey_runtime import Work
from journey_runtime.http import RequestContext
from journey_school.released_passages import Released, find_released


async def released_for(
    ctx: RequestContext, course: UUID, contents: Sequence[ItemContent]
) -> Released:
    cited = [content for content in contents if content.sources]
    chunks = {source.chunk for content in cited for source in content.sources}
    texts = (text for content in cited for text in _explanations(content))
    quotes = {quote for text in texts for quote in quoted_passages(text)}
    return await find_released(ctx, [course], list(chunks), list(quotes))


def _explanations(content: ItemContent) -> list[str]:
    argued = [content.argument.claim, content.argument.warrant] if content.argument else []
    reasons = (text for option in content.options for text in (option.reason, option.evidence_rule))
    return [content.rationale, *reasons, *argued]


def feedback_of(
    sitting: Sitting,
    content: ItemContent,
    keys: Collection[str],
    option: str | None,
    released: Released,
) -> Feedback:
    """An item that was written from teaching quotes it in its reasons, so those are checked too."""
    question_text = "\n".join(
        [content.stem, *(choice.text for choice in content.options)]
    ).casefold()

    def is_released(quote: str) -> bool:
        return quote in released.quotes or quote.casefold() in question_text

    def safe(text: str) -> str:
        return without_unreleased(text, is_released) if content.sources else text

    def safe_rich(*parts: tuple[str, RichText | None]) -> RichText | None:
        if not is_as_written or not any(rich for _, rich in parts):
            return None
        texts = (reworded(rich, safe(text)) or from_plain(safe(text)) for text, rich in parts)
        return tuple(block for blocks in dict.fromkeys(texts) for block in blocks)

    wrong = content.options[LETTERS.index(option)] if option and option not in keys else None
    # What was written for another key would now mislead.
    is_as_written = content.key_letter in keys
    why = " ".join(dict.fromkeys(filter(None, (content.rationale, content.key.reason))))
    argument = content.argument if is_as_written else None
    cited = {source.chunk for source in content.sources}
    key = content.key
    rich_why = safe_rich((content.rationale, content.rich_rationale), (key.reason, key.rich_reason))
    rich_why_not = safe_rich((wrong.reason, wrong.rich_reason)) if wrong else None
    return Feedback(
        rich_why=rich_why,
        rich_why_not=rich_why_not,
        images=tuple(shown_images(sitting, with_placed((), [rich_why, rich_why_not]))),
        is_right=option in keys,
        right_options=tuple(keys),
        why=safe(why) if is_as_written else "Faculty have changed this question's key.",
        why_not=safe(wrong.reason) or None if wrong and is_as_written else None,
        misconception=wrong.misconception if wrong else None,
        shows=safe(wrong.evidence_rule) or None if wrong and is_as_written else None,
        claim=safe(argument.claim) if argument else None,
        warrant=safe(argument.warrant) if argument else None,
        passages=[passage for passage in released.passages if passage.chunk in cited],
    )


async def hidden_items(work: Work, sitting: Sitting) -> set[UUID]:
    """Those whose keys this sitting must not show its student."""
    hidden = await items_awaiting_results(work, sitting.course, sitting.student)
    return hidden if sitting.exam else hidden | await secure_among(work, sitting.items)
