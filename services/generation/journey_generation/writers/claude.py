"""Claude as the writer. Prompts hold no ids, and all text from documents goes in as JSON."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from pydantic_core import from_json

from journey_contracts.base import storable
from journey_contracts.concepts import VerifiedPassage, VerifiedTeaching
from journey_contracts.items import Argument, Option, Profile
from journey_generation.design.shells import MISCONCEPTIONS, Shell, fitting
from journey_generation.peers import Others
from journey_generation.runs.run import Context, Draft, Plan, StoredRun
from journey_generation.settings import GenerationSettings
from journey_generation.workflow.surroundings import Surroundings
from journey_generation.writers import packing, replies, showing
from journey_generation.writers.asking import Asker, Faulty, Prompt
from journey_generation.writers.declining import Declined
from journey_items import tagging
from journey_items.flaws.design import GENERATED_OPTIONS
from journey_llm.errors import BadReply
from journey_llm.requests import Listener

_MOST_SENTENCES = 30
_NO_VECTORS = "embed does not answer, so the passages are in the graph's order alone."
_OBSTACLES: dict[replies.Obstacle, str] = {
    "no_testable_fact": "they state no fact that a case could test. "
    "Confirm a passage that explains the concept.",
    "no_fair_distractors": "they don't separate one right answer from four plausible wrong ones. "
    "Confirm more passages on this concept or its neighbours.",
    "unsound_passages": "they seem medically wrong or contradict each other. "
    "Check them, and revoke any that are mistaken.",
    "nothing_new": "all that they teach has been asked already. Confirm more passages.",
}


class ClaudeWriter:
    neighbours = 40

    def __init__(self, ask: Asker, settings: GenerationSettings, others: Others) -> None:
        self.name = settings.writing_model
        self._ask = ask
        self._settings = settings
        self._others = others

    async def compile(
        self,
        run: StoredRun,
        teaching: VerifiedTeaching,
        around: Surroundings,
        shells: Mapping[str, Shell],
    ) -> Context:
        wanted = run.specification
        offered = fitting(shells, teaching.concept.type, wanted.bloom)
        if wanted.shell and wanted.shell in shells:
            offered = {wanted.shell: shells[wanted.shell]}
        if not offered:
            raise Declined("No task shell in use suits this kind of concept. An admin can add one.")
        plan, planned_from = await self._plan(run, teaching, offered, around.misconceptions)
        order = packing.in_graph_order(teaching, around.near)[:1000]
        fused = await around.or_without(
            self._others.ranking(plan.testing_point, order), _NO_VECTORS
        )
        budget = self._settings.context_tokens
        context = packing.packed(plan, planned_from, teaching, around, fused or order, budget)
        case = packing.case_for(run.batch or run.id, wanted.variation + 11 * len(run.state.tries))
        return context.model_copy(update={"case": case})

    async def _plan(
        self,
        run: StoredRun,
        teaching: VerifiedTeaching,
        shells: Mapping[str, Shell],
        known: Sequence[str],
    ) -> tuple[Plan, list[VerifiedPassage]]:
        wanted, state = run.specification, run.state
        passages = dict(enumerate(teaching.concept.passages[:_MOST_SENTENCES], 1))

        def checked(reply: replies.PlanReply) -> tuple[Plan, list[VerifiedPassage]]:
            _decline_for(reply.obstacle)
            if reply.shell not in shells or not reply.testing_point.strip():
                raise Faulty("It had no testing point, or named a shell that was not offered.")
            shell = shells[reply.shell]
            plan = Plan(
                shell=reply.shell,
                task=shell.task,
                lead_ins=shell.lead_ins,
                bloom=wanted.bloom or min(max(reply.bloom, shell.bloom[0]), shell.bloom[1]),
                testing_point=reply.testing_point.strip(),
                key_facts=reply.key_facts,
                misconceptions=tuple(
                    it for it in reply.misconceptions if it.category in MISCONCEPTIONS
                ),
            )
            return plan, [passages[number] for number in reply.sentences if number in passages]

        given = showing.request(run) | {
            "type": teaching.concept.type,
            "objective_bloom": state.objective and state.objective.bloom,
            "bloom": wanted.bloom,
            "place_in_batch": wanted.variation + 1,
            "sentences": [
                {"number": number, "heading": each.heading[-200:], "text": each.quote[:1000]}
                for number, each in passages.items()
            ],
            "shells": {name: {"task": it.task, "bloom": it.bloom} for name, it in shells.items()},
            "misconception_categories": MISCONCEPTIONS,
            "categories_in_use": known,
            "already_asked": state.asked_before,
        }
        prompt = Prompt("context", self._settings.tagging_model, "medium")
        return await self._ask(prompt, given, replies.PlanReply, checked)

    async def vignette(self, run: StoredRun, show: Listener) -> Draft:
        context = run.state.known_context

        def checked(reply: replies.VignetteReply) -> Draft:
            _decline_for(reply.obstacle)
            if not reply.vignette.strip():
                raise Faulty("It had no vignette.")
            sources = replies.sources_of(reply.sources, context.passages)
            return Draft(vignette=reply.vignette.strip(), sources=sources)

        def listen() -> Listener:
            received = ""

            async def take(piece: str) -> None:
                nonlocal received
                received += piece
                with suppress(ValueError):
                    so_far = from_json(received, allow_partial="trailing-strings")
                    if isinstance(so_far, dict) and isinstance(so_far.get("vignette"), str):
                        await show(storable(so_far["vignette"]))

            return take

        given = showing.request(run) | showing.evidence(context) | {"suggested_case": context.case}
        prompt = Prompt("vignette", self.name, "medium")
        return await self._ask(prompt, given, replies.VignetteReply, checked, listen)

    async def lead_in(self, run: StoredRun) -> str:
        def checked(reply: replies.LeadInReply) -> str:
            if not reply.lead_in.strip().endswith("?"):
                raise Faulty("Its lead-in did not end with a question mark.")
            return reply.lead_in.strip()

        draft = run.state.draft
        given = showing.request(run) | {
            "plan": run.state.known_context.plan,
            "sources": [source.quote for source in draft.sources],
            "vignette": draft.vignette,
        }
        return await self._ask(
            Prompt("stem", self.name, "low"), given, replies.LeadInReply, checked
        )

    async def options(self, run: StoredRun) -> tuple[Sequence[Option], Argument | None]:
        draft = run.state.draft
        given = showing.request(run) | showing.evidence(run.state.known_context, draft.sources)
        given |= {"misconception_categories": MISCONCEPTIONS}
        given |= {"vignette": draft.vignette, "lead_in": draft.lead_in}
        return await self._ask(
            Prompt("distractors", self.name, "high"),
            given,
            replies.OptionsReply,
            lambda reply: (replies.options_of(reply.options, GENERATED_OPTIONS), reply.argument),
        )

    async def profile(self, run: StoredRun) -> Profile:
        model = self._settings.tagging_model
        self._ask.note("tagger", model, tagging.PROMPT)
        try:
            reply = await self._ask.paid(tagging.tagging_request(run.state.draft.content, model))
        except BadReply:
            return Profile(provider=model)
        return reply.profile(model)

    async def corrected(self, run: StoredRun) -> Draft | None:
        findings = [f"{each.rule}: {each.message}" for each in run.state.appraisal.findings]
        return await self._rewritten(run, {"findings": findings}, GENERATED_OPTIONS)

    async def edited(self, run: StoredRun, instruction: str) -> Draft:
        return await self._rewritten(run, {"edit_wanted": instruction}, None)

    async def _rewritten(
        self, run: StoredRun, why: dict[str, object], options: int | None
    ) -> Draft:
        draft = run.state.draft

        def checked(reply: replies.RewriteReply) -> Draft:
            if not reply.lead_in.strip():
                raise Faulty("It had no lead-in.")
            written = replies.options_of(reply.options, options)
            rewritten = draft.reworded(reply.vignette.strip(), reply.lead_in.strip(), written)
            return rewritten.model_copy(update={"argument": reply.argument or draft.argument})

        given = showing.evidence(run.state.known_context, draft.sources) | why
        given |= {"misconception_categories": MISCONCEPTIONS, "item": showing.keyed(draft.content)}
        return await self._ask(
            Prompt("rewrite", self.name, "high"), given, replies.RewriteReply, checked
        )


def _decline_for(obstacle: replies.Obstacle | None) -> None:
    if obstacle:
        raise Declined(
            f"Claude can't write a fair question from the verified passages: {_OBSTACLES[obstacle]}"
        )
