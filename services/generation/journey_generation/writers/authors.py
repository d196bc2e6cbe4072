"""Who writes and judges items: a language model, or the built-in drafter."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

from journey_generation.batches.costs import estimate_cost
from journey_generation.batches.schemas import Estimate
from journey_generation.runs import store
from journey_generation.runs.run import StoredRun
from journey_generation.settings import GenerationSettings
from journey_generation.writers.builtin import BuiltinWriter
from journey_generation.writers.judges import Judges
from journey_generation.writers.llm import LlmWriter
from journey_generation.writers.prompt_runner import PromptRunner
from journey_generation.writers.writer import Writer
from journey_llm.client import LlmClient
from journey_llm.metering import MeteredLlm
from journey_runtime import JobRun
from journey_terminology.vocabulary_store import Vocabulary


class StepAuthors(NamedTuple):
    writer: Writer
    judges: Judges | None
    prompts_sent: dict[str, str]
    """It fills as they work, for the item's provenance."""


_MAY_DECLINE = (
    "No language model is set up, so many of these may be declined. Without one, a question "
    "needs a sentence in the lecture that says what its concept is or does."
)


class Authors(Protocol):
    @property
    def has_critic(self) -> bool: ...

    def for_step(self, job: JobRun, run: StoredRun) -> StepAuthors: ...

    def estimate(self, items: int, tries: int) -> Estimate: ...


@dataclass(frozen=True)
class BuiltinAuthors:
    vocabulary: Vocabulary
    has_critic = False

    def for_step(self, job: JobRun, run: StoredRun) -> StepAuthors:
        return StepAuthors(BuiltinWriter(self.vocabulary), None, {})

    def estimate(self, items: int, tries: int) -> Estimate:
        return Estimate(items=items, dollars=0, dollars_with_retries=0, warning=_MAY_DECLINE)


@dataclass(frozen=True)
class LlmAuthors:
    client: LlmClient
    settings: GenerationSettings
    vocabulary: Vocabulary
    has_critic = True

    def for_step(self, job: JobRun, run: StoredRun) -> StepAuthors:
        llm = MeteredLlm(self.client, job, run.subject, partial(store.add_cost, run.id))
        prompts = PromptRunner(llm, run)
        writer: Writer = LlmWriter(prompts, self.settings, job)
        if run.state.context and run.state.context.recall:
            # The key has been set since the built-in drafter began this try.
            writer = BuiltinWriter(self.vocabulary)
        return StepAuthors(writer, Judges(prompts, self.settings), prompts.sent)

    def estimate(self, items: int, tries: int) -> Estimate:
        return estimate_cost(items, tries, self.settings)
