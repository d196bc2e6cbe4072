"""Every metric that a service reports. deploy/watching builds its dashboard and alerts on them."""

from opentelemetry.metrics import Meter

from journey_contracts.common_events import CostIncurred

# The SDK's own boundaries are meant for milliseconds.
_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600)
_TOKENS = tuple(4**power for power in range(11))


class Metrics:
    def __init__(self, meter: Meter) -> None:
        counter = meter.create_counter
        gauge = meter.create_gauge
        histogram = meter.create_histogram
        self.consumed = counter("messaging.client.consumed.messages", "{message}")
        self.sent = counter("messaging.client.sent.messages", "{message}")
        self.dead_letters = counter("journey.dead_letters", "{message}")
        self.dollars = counter("journey.cost", "{USD}")

        self.ready = gauge("journey.ready")
        self.lag = gauge("journey.consumer.lag", "{message}")
        self.outbox_age = gauge("journey.outbox.age", "s")
        self.jobs = gauge("journey.jobs", "{job}")
        self.job_age = gauge("journey.jobs.age", "s")
        self.unsynced = gauge("journey.graph.unsynced", "{patch}")
        self.unsynced_age = gauge("journey.graph.pending.age", "s")
        self.dead_letters_kept = gauge("journey.dead_letters.kept", "{message}")

        self.job_seconds, self.handler_seconds, self.model_seconds = (
            histogram(f"{name}.duration", "s", explicit_bucket_boundaries_advisory=_SECONDS)
            for name in ("journey.job", "messaging.process", "gen_ai.client.operation")
        )
        self.tokens = histogram(
            "gen_ai.client.token.usage", "{token}", explicit_bucket_boundaries_advisory=_TOKENS
        )

    def count_cost(self, cost: CostIncurred) -> None:
        model = {"gen_ai.response.model": cost.model}
        self.tokens.record(cost.input_tokens, model | {"gen_ai.token.type": "input"})
        self.tokens.record(cost.output_tokens, model | {"gen_ai.token.type": "output"})
        self.dollars.add(cost.dollars or 0, model)
