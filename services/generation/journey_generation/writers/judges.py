"""The two calls that judge a draft: one answers it without the key, and one scores it."""

from collections.abc import Iterator, Sequence

from journey_contracts.appraisals import Finding, Scores
from journey_contracts.items import LETTERS, ItemContent
from journey_generation.runs.run import StoredRun
from journey_generation.settings import GenerationSettings
from journey_generation.writers import prompt_inputs
from journey_generation.writers.prompt_runner import Prompt, PromptRunner, UnusableReply
from journey_generation.writers.replies import CritiqueReply, Flaw, SolutionReply
from journey_items.rules import Judge, blocks, judged_by, warns

_ONE_BEST_ANSWER = "N22"
_LONGEST_REMARK = 1000


class Judges:
    def __init__(self, prompts: PromptRunner, settings: GenerationSettings) -> None:
        self._prompts = prompts
        self._settings = settings

    async def solve(self, item: ItemContent) -> list[Finding]:
        options = dict(zip(LETTERS, (option.text for option in item.options), strict=False))

        def accept(reply: SolutionReply) -> list[Finding]:
            answer, *others = (
                letter.strip().upper() for letter in (reply.answer, *reply.also_defensible)
            )
            if not options.keys() >= {answer, *others}:
                raise UnusableReply("It gave an answer that was not the letter of an option.")
            findings = list(_as_findings(reply.flaws, "solver"))
            if answer != item.key_letter:
                verdict = f"chose “{options[answer]}”"
            elif rivals := [options[letter] for letter in others if letter != answer]:
                verdict = f"could also defend “{'”, “'.join(rivals)}”"
            else:
                return findings
            message = f"Without the key, Claude {verdict}. {reply.reasoning[:_LONGEST_REMARK]}"
            return [*findings, blocks(_ONE_BEST_ANSWER, message)]

        exhibits = [image.alt for image in item.exhibits]
        question = {"stem": item.stem, "exhibits": exhibits, "options": options}
        inputs = {**question, "rules": _rules("solver")}
        prompt = Prompt("solver", self._settings.writing_model, "high")
        return await self._prompts(prompt, inputs, SolutionReply, accept)

    async def criticise(self, run: StoredRun) -> tuple[Scores, list[Finding]]:
        item = run.state.draft.content
        context = run.state.known_context
        model = self._settings.critic_model

        def accept(reply: CritiqueReply) -> tuple[Scores, list[Finding]]:
            if len(reply.distractor_plausibility) != len(item.distractors):
                raise UnusableReply("It did not give one plausibility for each distractor.")
            unsourced = {} if item.sources else {"faithfulness": None, "contextual_recall": None}
            signed = {"provider": model, "remarks": reply.remarks[:_LONGEST_REMARK]}
            try:
                scores = Scores.model_validate(dict(reply) | unsourced | signed)
            except ValueError:
                raise UnusableReply("A score was not between 0 and 1.") from None
            return scores, list(_as_findings(reply.flaws, "critic"))

        inputs = {
            "concept": run.specification.concept_name,
            "objective": run.state.objective and run.state.objective.text,
            "plan": context.plan,
            "passages": prompt_inputs.passages(context, item.sources),
            "item": prompt_inputs.keyed(item),
            "rules": _rules("critic"),
        }
        return await self._prompts(Prompt("critic", model, "medium"), inputs, CritiqueReply, accept)


def _rules(judge: Judge) -> dict[str, str]:
    return {rule.id: rule.asks for rule in judged_by(judge)}


def _as_findings(flaws: Sequence[Flaw], judge: Judge) -> Iterator[Finding]:
    """What blocks is decided by the answer and the scores, so an opinion alone only warns."""
    for rule, message in {flaw.rule: flaw.message for flaw in flaws}.items():
        if rule in _rules(judge):
            yield warns(rule, message[:_LONGEST_REMARK])
