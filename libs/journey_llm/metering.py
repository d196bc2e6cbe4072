"""Claude inside a job: each reply is paid for once, and its cost is reported."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial

from pydantic import Field, Json, SecretStr

from journey_contracts.common_events import CostIncurred, Subject
from journey_llm.client import Claude
from journey_llm.requests import DEFAULT_PRICES, BadReply, Listener, LlmRequest, Price, T, Usage
from journey_runtime import JobRun, Work
from journey_runtime.failures.retries import retry_transient
from journey_runtime.observability.telemetry import model_call
from journey_runtime.settings import HttpUrl, SettingsGroup
from journey_school.budgets import record_cost, require_budget


class LlmSettings(SettingsGroup):
    anthropic_api_key: SecretStr | None = None
    """With a key, Claude does the work. Without one, the built-in provider does."""
    anthropic_base_url: HttpUrl = "https://api.anthropic.com"
    """Anthropic's address, without /v1."""
    anthropic_prices: Json[dict[str, Price]] = Field(default_factory=dict)
    """Dollars per million tokens, as {"MODEL": {"input": 2, "output": 10}}, over the defaults."""

    @property
    def claude_prices(self) -> dict[str, Price]:
        return {**DEFAULT_PRICES, **self.anthropic_prices}


@asynccontextmanager
async def open_llm(settings: LlmSettings) -> AsyncIterator[Claude | None]:
    if settings.anthropic_api_key is None:
        yield None
        return
    claude = Claude(
        settings.anthropic_api_key.get_secret_value(),
        settings.anthropic_base_url,
        settings.claude_prices,
    )
    try:
        yield claude
    finally:
        await claude.close()


class MeteredLlm:
    def __init__(
        self,
        claude: Claude,
        run: JobRun,
        subject: Subject,
        tally: Callable[[Work, Usage], Awaitable[None]] | None = None,
    ) -> None:
        """`tally` commits with the record of each call that is paid for."""
        self._tally = tally
        self._claude = claude
        self._run = run
        self._subject = subject

    async def __call__(self, question: LlmRequest[T], listen: Listener | None = None) -> T:
        fingerprint = question.fingerprint
        async with self._run.work() as work:
            kept = await work.db.fetchval(
                "SELECT result FROM paid_results WHERE input_hash = $1", fingerprint
            )
        if kept is not None:
            return question.reply.model_validate_json(kept)

        await require_budget(self._run)
        try:
            with model_call("chat", "anthropic", question.model) as span:
                answer = await self._claude.ask(question, listen)
                span.set_attribute("gen_ai.response.model", answer.usage.model)
                span.set_attribute("gen_ai.usage.input_tokens", answer.usage.prompt_tokens)
                span.set_attribute("gen_ai.usage.output_tokens", answer.usage.output_tokens)
        except BadReply as fault:
            await retry_transient(partial(self._record, fault.usage, fingerprint, None))
            raise
        result = answer.value.model_dump_json()
        await retry_transient(partial(self._record, answer.usage, fingerprint, result))
        return answer.value

    async def _record(self, usage: Usage, fingerprint: str, result: str | None) -> None:
        """Outside the job's lease: the money is spent, whoever holds the job by now."""
        runtime = self._run.runtime
        async with runtime.work(self._run.institution, self._run.actor) as work:
            if result is not None:
                await work.db.execute(
                    """
                    INSERT INTO paid_results (input_hash, result) VALUES ($1, $2)
                    ON CONFLICT DO NOTHING
                    """,
                    fingerprint,
                    result,
                )
            if self._tally:
                await self._tally(work, usage)
            record_cost(
                work,
                CostIncurred(
                    subject=self._subject,
                    service=runtime.name,
                    model=usage.model,
                    input_tokens=usage.prompt_tokens,
                    output_tokens=usage.output_tokens,
                    dollars=usage.dollars,
                ),
            )
