"""The two calls that judge a draft: one answers it without the key, and one scores it."""

from collections.abc import Iterator, Sequence

from journey_contracts.appraisals import Finding, Scores
from journey_contracts.items import LETTERS, ItemContent
from journey_generation.runs.run import StoredRun
from journey_generation.settings import GenerationSettings
from journey_generation.writers import showing
from journey_generation.writers.asking import Asker, Faulty, Prompt
from journey_generation.writers.replies import CritiqueReply, Flaw, SolutionReply
from journey_items.rules import Judge, blocks, judged_by, warns

_ONE_BEST_ANSWER = "N22"
_LONGEST_REMARK = 1000


class Judges:
    def __init__(self, ask: Asker, settings: GenerationSettings) -> None:
        self._ask = ask
        self._settings = settings

    async def solve(self, item: ItemContent) -> list[Finding]:
        options = {letter: it.text for letter, it in zip(LETTERS, item.options, strict=False)}

        def checked(reply: SolutionReply) -> list[Finding]:
            answer, *others = (it.strip().upper() for it in (reply.answer, *reply.also_defensible))
            if not options.keys() >= {answer, *others}:
                raise Faulty("It gave an answer that was not the letter of an option.")
            findings = list(_as_findings(reply.flaws, "solver"))
            why = reply.reasoning[:_LONGEST_REMARK]
            if answer != item.key_letter:
                said = f"Without the key, Claude chose “{options[answer]}”. {why}"
                findings.append(blocks(_ONE_BEST_ANSWER, said))
            elif rivals := [options[letter] for letter in others if letter != answer]:
                said = f"Without the key, Claude could also defend “{'”, “'.join(rivals)}”. {why}"
                findings.append(blocks(_ONE_BEST_ANSWER, said))
            return findings

        exhibits = [image.alt for image in item.exhibits]
        given = {
            "stem": item.stem,
            "exhibits": exhibits,
            "options": options,
            "rules": _rules("solver"),
        }
        prompt = Prompt("solver", self._settings.writing_model, "high")
        return await self._ask(prompt, given, SolutionReply, checked)

    async def criticise(self, run: StoredRun) -> tuple[Scores, list[Finding]]:
        item, context, model = (
            run.state.draft.content,
            run.state.known_context,
            self._settings.critic_model,
        )

        def checked(reply: CritiqueReply) -> tuple[Scores, list[Finding]]:
            if len(reply.distractor_plausibility) != len(item.distractors):
                raise Faulty("It did not give one plausibility for each distractor.")
            unsourced = {} if item.sources else {"faithfulness": None, "contextual_recall": None}
            said = {"provider": model, "remarks": reply.remarks[:_LONGEST_REMARK]}
            try:
                scores = Scores.model_validate(dict(reply) | unsourced | said)
            except ValueError:
                raise Faulty("A score was not between 0 and 1.") from None
            return scores, list(_as_findings(reply.flaws, "critic"))

        given = {
            "concept": run.specification.concept_name,
            "objective": run.state.objective and run.state.objective.text,
            "plan": context.plan,
            "passages": showing.passages(context, item.sources),
            "item": showing.keyed(item),
            "rules": _rules("critic"),
        }
        return await self._ask(Prompt("critic", model, "medium"), given, CritiqueReply, checked)


def _rules(judge: Judge) -> dict[str, str]:
    return {rule.id: rule.asks for rule in judged_by(judge)}


def _as_findings(flaws: Sequence[Flaw], judge: Judge) -> Iterator[Finding]:
    """What blocks is decided by the answer and the scores, so an opinion alone only warns."""
    for rule, message in {flaw.rule: flaw.message for flaw in flaws}.items():
        if rule in _rules(judge):
            yield warns(rule, message[:_LONGEST_REMARK])
