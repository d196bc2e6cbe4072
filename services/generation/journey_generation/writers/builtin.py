"""The writer that needs no key.

Whether a fact can be asked fairly depends on its distractors, so it settles the whole item while it
compiles the context. The later steps take their parts from that.
"""

import asyncio
import re
from collections.abc import Sequence

from journey_contracts.base import BUILTIN
from journey_contracts.concepts import VerifiedTeaching
from journey_contracts.items import Argument, ItemContent, Option, Profile
from journey_generation.builtin_drafter.drafter import SHELLS, RecallRequest, draft_recall
from journey_generation.context.graph_context import GraphContext
from journey_generation.context.token_budget import neighbour
from journey_generation.item_design.task_shells import Shells
from journey_generation.runs.run import Context, Declined, Draft, Plan, StoredRun
from journey_items.tagging import profile_by_wording
from journey_llm.requests import Listener
from journey_runtime import Hopeless
from journey_terminology.vocabulary_store import Vocabulary

_REPLACEMENT = re.compile(
    r"""
    (?: replace | change | swap ) \s+ ["“']? (?P<old> .+? ) ["”']?
    \s+ (?: with | to | by | for ) \s+ ["“']? (?P<new> .+? ) ["”']? \.?
    """,
    re.IGNORECASE | re.VERBOSE,
)


class BuiltinWriter:
    name = BUILTIN
    neighbours = 400

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    async def compile(
        self, run: StoredRun, teaching: VerifiedTeaching, graph: GraphContext, shells: Shells
    ) -> Context:
        spec = run.specification
        state = run.state
        if spec.shell and spec.shell not in SHELLS:
            raise Declined(
                f"Without Claude, the kinds are: {', '.join(SHELLS).replace('_', ' ')}. "
                "Choose one, or ask an admin to set Claude up."
            )
        tried = (source.quote for attempt in state.tries for source in attempt.content.sources)
        used = frozenset((*state.quoted_before, *tried))
        offered = [spec.shell] if spec.shell else [name for name in SHELLS if shells[name].enabled]
        request = RecallRequest(offered, used, graph.paths)
        recall = await asyncio.to_thread(draft_recall, teaching, self._vocabulary, request)
        if (spec.bloom or 1) > 2 or spec.difficulty or spec.instructions:
            graph.notes.append(
                "Without Claude it is a recall question, whatever else was asked for."
            )
        content = recall.content
        assert content.argument is not None
        claim = content.argument.claim
        quotes = tuple(source.quote for source in content.sources)
        cited = {source.chunk for source in content.sources}
        plan = Plan(shell=recall.shell, bloom=1, testing_point=claim, key_facts=quotes)
        passages = (passage for passage in teaching.concept.passages if passage.chunk in cited)
        named = (concept for concept in teaching.related if content.mentions(concept.name))
        return Context(
            plan=plan,
            passages=tuple(passages),
            neighbours=tuple(map(neighbour, named)),
            paths=recall.paths,
            recall=content,
        )

    async def vignette(self, run: StoredRun, show: Listener) -> Draft:
        return Draft(style=_recall_item(run).style, sources=_recall_item(run).sources)

    async def lead_in(self, run: StoredRun) -> str:
        return _recall_item(run).lead_in

    async def options(self, run: StoredRun) -> tuple[Sequence[Option], Argument | None]:
        return _recall_item(run).options, _recall_item(run).argument

    async def profile(self, run: StoredRun) -> Profile:
        return profile_by_wording(run.state.draft.content, self._vocabulary)

    async def corrected(self, run: StoredRun) -> Draft | None:
        return None

    async def edited(self, run: StoredRun, instruction: str) -> Draft:
        if (replacement := _REPLACEMENT.fullmatch(instruction.strip())) is None:
            raise Hopeless(
                "Without Claude, an edit in words has the form: replace “this” with “that”. "
                "Or type the edit itself."
            )
        old = re.compile(rf"(?<!\w){re.escape(replacement['old'])}(?!\w)", re.IGNORECASE)

        def replaced(text: str) -> str:
            return old.sub(lambda _: replacement["new"], text)

        def option(before: Option) -> Option:
            # What was said of the old option is not true of the new.
            text = replaced(before.text)
            return before if text == before.text else Option(text=text, correct=before.correct)

        draft = run.state.draft
        options = tuple(map(option, draft.options))
        edited = draft.reworded(replaced(draft.vignette), replaced(draft.lead_in), options)
        if edited == draft:
            raise Hopeless(f"“{replacement['old']}” is in neither the stem nor the options.")
        return edited


def _recall_item(run: StoredRun) -> ItemContent:
    if (recall := run.state.known_context.recall) is None:
        raise Hopeless("Claude began this run, and its key is no longer set. Set it, and resume.")
    return recall
