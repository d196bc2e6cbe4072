"""An edit of a flagged question cites what is taught now. Its review task shows each change."""

import re
from collections.abc import Sequence
from uuid import UUID

from journey_contracts.base import Model, Note
from journey_contracts.items import Source, SourceChange
from journey_contracts.rewording import reworded
from journey_item_bank.items.content import Content, with_sources
from journey_item_bank.items.version import Version
from journey_item_bank.sources import store
from journey_item_bank.sources.passages import QUOTED
from journey_runtime import Problem, Work, found
from journey_terminology.prose.quotes import find_quote, words_of
from journey_text.sentences import without_asides


class Citation(Model):
    replaces: str
    """The quote that has changed, as `before` has it in one of the flags' `changes`."""
    chunk: UUID
    quote: Note
    """Words of that passage."""


def offered_changes(version: Version) -> tuple[SourceChange, ...]:
    return tuple(change for change in version.source_changes if change.after)


async def chosen_changes(
    work: Work, version: Version, citations: Sequence[Citation]
) -> tuple[SourceChange, ...]:
    """What is offered, with the person's own citations in the place of some."""
    changes = {change.before: change for change in offered_changes(version)}
    for citation in citations:
        replaced = [
            change.before
            for change in version.source_changes
            if words_of(change.before.quote) == words_of(citation.replaces)
        ]
        if not replaced:
            detail = "Those words are no longer in question. Read the question again."
            raise Problem(409, "source-has-not-changed", detail)
        passage = found(await store.passage_in(work, version.course, citation.chunk), "passage")
        if (quote := find_quote(citation.quote, passage.text)) is None:
            detail = "The passage does not have those words. Copy them from it as they stand."
            raise Problem(422, "quote-not-in-passage", detail)
        for before in replaced:
            changes[before] = SourceChange(before=before, after=passage.quoting(quote))
    return tuple(changes.values())


def with_citations(content: Content, changes: Sequence[SourceChange]) -> Content:
    """A reason or a rationale that quotes the old words quotes the new."""
    replacements = {change.before: change.after for change in changes if change.after}
    if not replacements:
        return content
    options = []
    for option in content.options:
        reason = _requoted(option.reason, replacements)
        explained = {"reason": reason, "rich_reason": reworded(option.rich_reason, reason)}
        options.append(option.model_copy(update=explained))
    rationale = _requoted(content.rationale, replacements)
    requoted = {
        "options": tuple(options),
        "rationale": rationale,
        "rich_rationale": reworded(content.rich_rationale, rationale),
    }
    sources = [replacements.get(source, source) for source in content.sources]
    return with_sources(content.model_copy(update=requoted), sources)


def _requoted(text: str, now: dict[Source, Source]) -> str:
    quotes = {
        tuple(words_of(without_asides(before.quote))): after.quote for before, after in now.items()
    }

    def as_now(quoted: re.Match[str]) -> str:
        quote = quotes.get(tuple(words_of(quoted[1])))
        return quoted[0] if quote is None else quoted[0].replace(quoted[1], without_asides(quote))

    return QUOTED.sub(as_now, text)
