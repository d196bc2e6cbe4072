"""A language model as the writer. Prompts hold no ids, and documents' text goes in as JSON."""

from collections.abc import Sequence
from contextlib import suppress

from pydantic_core import from_json

from journey_contracts.base import storable
from journey_contracts.calls.embed import RANK_PASSAGES, RankingRequest
from journey_contracts.concepts import VerifiedPassage, VerifiedTeaching
from journey_contracts.items import Argument, Option, Profile
from journey_generation.context import token_budget
from journey_generation.context.graph_context import GraphContext
from journey_generation.item_design.task_shells import Shells, fitting
from journey_generation.runs.run import Context, Declined, Draft, Plan, StoredRun
from journey_generation.settings import GenerationSettings
from journey_generation.writers import prompt_inputs, replies
from journey_generation.writers.prompt_runner import Prompt, PromptRunner, UnusableReply
from journey_items import tagging
from journey_items.flaws.design import GENERATED_OPTIONS
from journey_items.misconceptions import MISCONCEPTIONS
from journey_llm.requests import Listener
from journey_runtime import JobRun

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


class LlmWriter:
    neighbours = 40

    def __init__(self, prompts: PromptRunner, settings: GenerationSettings, job: JobRun) -> None:
        self.name = settings.writing_model
        self._prompts = prompts
        self._settings = settings
        self._job = job

    async def compile(
        self, run: StoredRun, teaching: VerifiedTeaching, graph: GraphContext, shells: Shells
    ) -> Context:
        spec = run.specification
        offered = fitting(shells, teaching.concept.type, spec.bloom)
        if spec.shell and spec.shell in shells:
            offered = {spec.shell: shells[spec.shell]}
        if not offered:
            raise Declined("No task shell in use suits this kind of concept. An admin can add one.")
        plan, planned_from = await self._plan(run, teaching, offered, graph.misconceptions)
        order = token_budget.in_graph_order(teaching, graph.near)[:1000]
        ranking = RankingRequest(query=plan.testing_point, chunks=tuple(order))
        fused = await graph.optional(self._job.call(RANK_PASSAGES, ranking), _NO_VECTORS)
        budget = self._settings.context_tokens
        context = token_budget.fit_context(
            plan, planned_from, teaching, graph, fused or order, budget
        )
        turn = spec.variation + 11 * len(run.state.tries)
        return context.model_copy(update={"case": token_budget.case_for(run.batch or run.id, turn)})

    async def _plan(
        self, run: StoredRun, teaching: VerifiedTeaching, shells: Shells, known: Sequence[str]
    ) -> tuple[Plan, list[VerifiedPassage]]:
        spec = run.specification
        state = run.state
        passages = dict(enumerate(teaching.concept.passages[:_MOST_SENTENCES], 1))

        def accept(reply: replies.PlanReply) -> tuple[Plan, list[VerifiedPassage]]:
            _decline_for(reply.obstacle)
            if reply.shell not in shells or not reply.testing_point.strip():
                raise UnusableReply(
                    "It had no testing point, or named a shell that was not offered."
                )
            shell = shells[reply.shell]
            plan = Plan(
                shell=reply.shell,
                task=shell.task,
                lead_ins=shell.lead_ins,
                bloom=spec.bloom or min(max(reply.bloom, shell.bloom[0]), shell.bloom[1]),
                testing_point=reply.testing_point.strip(),
                key_facts=reply.key_facts,
                misconceptions=tuple(
                    belief for belief in reply.misconceptions if belief.category in MISCONCEPTIONS
                ),
            )
            return plan, [passages[number] for number in reply.sentences if number in passages]

        inputs = prompt_inputs.request(run) | {
            "type": teaching.concept.type,
            "objective_bloom": state.objective and state.objective.bloom,
            "bloom": spec.bloom,
            "place_in_batch": spec.variation + 1,
            "sentences": [
                {"number": number, "heading": passage.heading[-200:], "text": passage.quote[:1000]}
                for number, passage in passages.items()
            ],
            "shells": {
                name: {"task": shell.task, "bloom": shell.bloom} for name, shell in shells.items()
            },
            "misconception_categories": MISCONCEPTIONS,
            "categories_in_use": known,
            "already_asked": state.asked_before,
        }
        prompt = Prompt("context", self._settings.tagging_model, "medium")
        return await self._prompts(prompt, inputs, replies.PlanReply, accept)

    async def vignette(self, run: StoredRun, show: Listener) -> Draft:
        context = run.state.known_context

        def accept(reply: replies.VignetteReply) -> Draft:
            _decline_for(reply.obstacle)
            if not reply.vignette.strip():
                raise UnusableReply("It had no vignette.")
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

        inputs = prompt_inputs.request(run) | prompt_inputs.evidence(context)
        inputs |= {"suggested_case": context.case}
        prompt = Prompt("vignette", self.name, "medium")
        return await self._prompts(prompt, inputs, replies.VignetteReply, accept, listen)

    async def lead_in(self, run: StoredRun) -> str:
        def accept(reply: replies.LeadInReply) -> str:
            if not reply.lead_in.strip().endswith("?"):
                raise UnusableReply("Its lead-in did not end with a question mark.")
            return reply.lead_in.strip()

        draft = run.state.draft
        inputs = prompt_inputs.request(run) | {
            "plan": run.state.known_context.plan,
            "sources": [source.quote for source in draft.sources],
            "vignette": draft.vignette,
        }
        prompt = Prompt("stem", self.name, "low")
        return await self._prompts(prompt, inputs, replies.LeadInReply, accept)

    async def options(self, run: StoredRun) -> tuple[Sequence[Option], Argument | None]:
        draft = run.state.draft
        inputs = prompt_inputs.request(run)
        inputs |= prompt_inputs.evidence(run.state.known_context, draft.sources)
        inputs |= {"misconception_categories": MISCONCEPTIONS}
        inputs |= {"vignette": draft.vignette, "lead_in": draft.lead_in}
        return await self._prompts(
            Prompt("distractors", self.name, "high"),
            inputs,
            replies.OptionsReply,
            lambda reply: (replies.options_of(reply.options, GENERATED_OPTIONS), reply.argument),
        )

    async def profile(self, run: StoredRun) -> Profile:
        model = self._settings.tagging_model
        self._prompts.note("tagger", model, tagging.PROMPT)
        return await tagging.profile_by_llm(run.state.draft.content, self._prompts.llm, model)

    async def corrected(self, run: StoredRun) -> Draft | None:
        findings = [f"{found.rule}: {found.message}" for found in run.state.appraisal.findings]
        return await self._rewritten(run, {"findings": findings}, GENERATED_OPTIONS)

    async def edited(self, run: StoredRun, instruction: str) -> Draft:
        return await self._rewritten(run, {"edit_wanted": instruction}, None)

    async def _rewritten(
        self, run: StoredRun, why: dict[str, object], options: int | None
    ) -> Draft:
        draft = run.state.draft

        def accept(reply: replies.RewriteReply) -> Draft:
            if not reply.lead_in.strip():
                raise UnusableReply("It had no lead-in.")
            written = replies.options_of(reply.options, options)
            rewritten = draft.reworded(reply.vignette.strip(), reply.lead_in.strip(), written)
            return rewritten.model_copy(update={"argument": reply.argument or draft.argument})

        inputs = prompt_inputs.evidence(run.state.known_context, draft.sources) | why
        inputs |= {"misconception_categories": MISCONCEPTIONS}
        inputs |= {"item": prompt_inputs.keyed(draft.content)}
        prompt = Prompt("rewrite", self.name, "high")
        return await self._prompts(prompt, inputs, replies.RewriteReply, accept)


def _decline_for(obstacle: replies.Obstacle | None) -> None:
    if obstacle:
        raise Declined(
            f"Claude can't write a fair question from the verified passages: {_OBSTACLES[obstacle]}"
        )
