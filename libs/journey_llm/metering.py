"""A language model inside a job: each reply is paid for once, and its cost is reported."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from journey_contracts.common_events import CostIncurred, Subject
from journey_llm import store
from journey_llm.client import LlmClient
from journey_llm.errors import BadReply
from journey_llm.requests import Listener, LlmRequest, T
from journey_llm.usage import Usage
from journey_runtime import JobRun, Work
from journey_runtime.failures.retries import retry_transient
from journey_runtime.observability.telemetry import model_call
from journey_school.budgets.spending_limit import record_cost, require_budget


@dataclass(frozen=True)
class MeteredLlm:
    client: LlmClient
    run: JobRun
    subject: Subject
    tally: Callable[[Work, Usage], Awaitable[None]] | None = None
    """It commits with the record of each call that is paid for."""

    async def cached(self, request: LlmRequest[T]) -> T | None:
        """The reply that has been paid for already, if there is one."""
        async with self.run.work() as work:
            reply = await store.cached_reply(work, request.fingerprint)
        return None if reply is None else request.reply.model_validate_json(reply)

    async def __call__(self, request: LlmRequest[T], listen: Listener | None = None) -> T:
        if (cached := await self.cached(request)) is not None:
            return cached

        fingerprint = request.fingerprint
        await require_budget(self.run)
        try:
            with model_call("chat", self.client.vendor, request.model) as span:
                reply = await self.client.ask(request, listen)
                span.set_attribute("gen_ai.response.model", reply.usage.model)
                span.set_attribute("gen_ai.usage.input_tokens", reply.usage.prompt_tokens)
                span.set_attribute("gen_ai.usage.output_tokens", reply.usage.output_tokens)
        except BadReply as fault:
            await retry_transient(partial(self._record, fault.usage, fingerprint, None))
            raise
        result = reply.value.model_dump_json()
        await retry_transient(partial(self._record, reply.usage, fingerprint, result))
        return reply.value

    async def _record(self, usage: Usage, fingerprint: str, result: str | None) -> None:
        """Outside the job's lease: the money is spent, whoever holds the job by now."""
        runtime = self.run.runtime
        async with runtime.work(self.run.institution, self.run.actor) as work:
            if result is not None:
                await store.save_reply(work, fingerprint, result)
            if self.tally:
                await self.tally(work, usage)
            record_cost(
                work,
                CostIncurred(
                    subject=self.subject,
                    service=runtime.name,
                    model=usage.model,
                    input_tokens=usage.prompt_tokens,
                    output_tokens=usage.output_tokens,
                    dollars=usage.dollars,
                ),
            )
