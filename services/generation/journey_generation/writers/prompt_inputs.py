"""The parts that several prompts are given."""

from collections.abc import Sequence

from journey_contracts.items import LETTERS, ItemContent, Source
from journey_generation.runs.run import Context, StoredRun

_FORMATTING = {"images", "rich_text", "rich_reason", "cells"}


def request(run: StoredRun) -> dict[str, object]:
    spec = run.specification
    state = run.state
    return {
        "concept": spec.concept_name,
        "objective": state.objective and state.objective.text,
        "difficulty": spec.difficulty,
        "teacher_says": list(filter(None, (spec.instructions, *state.guidance))),
        "rejected_drafts": [
            {"testing_point": attempt.testing_point, "why": attempt.faults}
            for attempt in state.tries
        ],
    }


def passages(context: Context, cited: Sequence[Source] | None = None) -> list[dict[str, object]]:
    """Once the sources are chosen, the other passages are not worth paying for again."""
    chunks = {source.chunk for source in (context.passages if cited is None else cited)}
    return [
        {"number": number, "heading": passage.heading[-200:], "text": passage.text}
        for number, passage in enumerate(context.passages, 1)
        if passage.chunk in chunks
    ]


def evidence(context: Context, cited: Sequence[Source] | None = None) -> dict[str, object]:
    return {
        "plan": context.plan,
        "passages": passages(context, cited),
        "neighbours": {
            neighbour.link.concept_name: neighbour.sentence for neighbour in context.neighbours
        },
        "brief": context.brief,
        "paths": [path.sentence for path in context.paths if not path.weak],
        "weak_paths": [path.sentence for path in context.paths if path.weak],
    }


def keyed(item: ItemContent) -> dict[str, object]:
    return {
        "vignette": item.vignette,
        "lead_in": item.lead_in,
        "options": [
            {"letter": letter, **option.model_dump(exclude=_FORMATTING)}
            for letter, option in zip(LETTERS, item.options, strict=False)
        ],
        "exhibits": [image.alt for image in item.exhibits],
        "quotes": [source.quote for source in item.sources],
        "argument": item.argument,
    }
