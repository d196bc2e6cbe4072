"""Putting one of the workflow's prompts to a model, until its reply can be used."""

import hashlib
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple, TypeVar

from pydantic_core import to_json

from journey_contracts.base import derived_id
from journey_generation.runs.run import StoredRun
from journey_llm.errors import CutOff, Malformed
from journey_llm.metering import MeteredLlm
from journey_llm.requests import Effort, Listener, LlmRequest, T
from journey_runtime import Hopeless

R = TypeVar("R")

# The room for each try. Thinking uses it too, and is the likely cause of a cut-off.
_REPLY_TOKENS = (8_000, 16_000, 32_000)


class UnusableReply(Exception):
    """Says what is wrong with a reply, to the model and to the user, without quoting it."""


class Prompt(NamedTuple):
    name: str
    model: str
    effort: Effort


@cache
def prompt_text(name: str) -> str:
    """A line such as "@options" stands for the text of that name, which several prompts share."""
    lines = files(__package__).joinpath("prompts", f"{name}.md").read_text("utf-8").splitlines()
    return "\n".join(prompt_text(line[1:]) if line.startswith("@") else line for line in lines)


class PromptRunner:
    def __init__(self, llm: MeteredLlm, run: StoredRun) -> None:
        self.llm = llm
        self.sent: dict[str, str] = {}
        # Replies are kept by their prompt. This keeps two runs, or two tries, from sharing one.
        self._variant = derived_id(run.id, len(run.state.tries), run.state.corrections).hex[:12]

    def note(self, name: str, model: str, text: str) -> None:
        self.sent[name] = f"{model} {hashlib.sha256(text.encode()).hexdigest()[:8]}"

    async def __call__(
        self,
        prompt: Prompt,
        inputs: Mapping[str, object],
        reply: type[T],
        accept: Callable[[T], R],
        listen: Callable[[], Listener] | None = None,
    ) -> R:
        """The same run sends the same requests, so after a crash it pays for nothing twice."""
        system = prompt_text(prompt.name)
        self.note(prompt.name, prompt.model, system)
        faults: list[str] = []
        for max_tokens in _REPLY_TOKENS:
            # As JSON, which no document's text can break out of.
            user = to_json({**inputs, "earlier_faults": faults, "variant": self._variant}).decode()
            request = LlmRequest(system, user, reply, max_tokens, prompt.model, prompt.effort)
            try:
                return accept(await self.llm(request, listen() if listen else None))
            except (UnusableReply, CutOff, Malformed) as fault:
                faults.append(str(fault))
        raise Hopeless(
            f"Claude gave no usable reply to the {prompt.name} prompt in {len(faults)} tries. "
            f"The last one failed like this: {faults[-1]}"
        )
