"""What one step works with."""

from dataclasses import replace
from functools import partial

from journey_generation.peers import Others
from journey_generation.runs import store
from journey_generation.runs.run import StoredRun
from journey_generation.workflow.outcomes import EvidenceRevoked, Outcome
from journey_generation.writers.asking import Asker
from journey_generation.writers.builtin import BuiltinWriter
from journey_generation.writers.claude import ClaudeWriter
from journey_generation.writers.judges import Judges
from journey_generation.writers.writer import Writer
from journey_llm.metering import MeteredLlm
from journey_runtime import JobRun


class Tools:
    def __init__(self, job: JobRun, run: StoredRun) -> None:
        self.job = job
        self.others = Others(job.runtime, job.institution)
        self.settings = job.deps.settings
        self.vocabulary = job.deps.vocabulary
        self.writer: Writer = BuiltinWriter(self.vocabulary)
        self.judges: Judges | None = None
        self._run = run
        self._asker: Asker | None = None
        context = run.state.context
        is_recall = context is not None and context.recall is not None
        if claude := job.deps.llm:
            self._asker = Asker(
                MeteredLlm(claude, job, run.subject, partial(store.add_cost, run.id)), run
            )
            self.judges = Judges(self._asker, self.settings)
            # A key may have been set since the built-in drafter began this try.
            if not is_recall:
                self.writer = ClaudeWriter(self._asker, self.settings, self.others)

    async def require_verified(self) -> None:
        """Before each prompt that shows passages, and before the draft is handed in."""
        links = self._run.links
        if links and not await self.others.all_verified(self._run.course, links):
            raise EvidenceRevoked

    def with_prompts(self, outcome: Outcome) -> Outcome:
        if not (self._asker and self._asker.sent):
            return outcome
        before = outcome.state.provenance
        provenance = before.model_copy(update={"prompts": before.prompts | self._asker.sent})
        return replace(outcome, state=outcome.state.changed(provenance=provenance))
