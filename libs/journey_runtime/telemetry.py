"""A service's traces and metrics, and the trace context that events and jobs carry."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from opentelemetry import trace
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import NonRecordingSpan, Span, SpanContext, SpanKind, TraceFlags

Attributes = Mapping[str, str | int]

_TRACEPARENT = re.compile(r"00-([0-9a-f]{32})-([0-9a-f]{16})-([0-9a-f]{2})")


def traceparent_of(span: Span | None = None) -> str:
    """The W3C header for a span, by default the current one. Empty outside a trace."""
    context = (span or trace.get_current_span()).get_span_context()
    if not context.is_valid:
        return ""
    return f"00-{context.trace_id:032x}-{context.span_id:016x}-{context.trace_flags:02x}"


def current_trace_id() -> str | None:
    return traceparent_of()[3:35] or None


def _parent(traceparent: str) -> Span:
    found = _TRACEPARENT.fullmatch(traceparent)
    if found is None:
        return trace.INVALID_SPAN
    trace_id, span_id, flags = (int(part, 16) for part in found.groups())
    return NonRecordingSpan(SpanContext(trace_id, span_id, True, TraceFlags(flags)))


class Telemetry:
    """Providers are per service, not global, so `journey run all` keeps the services apart."""

    def __init__(self, service: str, endpoint: str | None) -> None:
        resource = Resource({"service.namespace": "journey", "service.name": service})
        self.exporting = endpoint is not None
        self.traces = TracerProvider(resource=resource, shutdown_on_exit=False)
        readers = []
        if endpoint is not None:
            from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
            from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

            spans = OTLPSpanExporter(f"{endpoint}/v1/traces", timeout=3)
            self.traces.add_span_processor(BatchSpanProcessor(spans, schedule_delay_millis=1000))
            metrics = OTLPMetricExporter(f"{endpoint}/v1/metrics", timeout=3)
            readers.append(PeriodicExportingMetricReader(metrics))
        self.metrics = MeterProvider(readers, resource, shutdown_on_exit=False)
        self._tracer = self.traces.get_tracer("journey")
        meter = self.metrics.get_meter("journey")
        self.consumed = meter.create_counter("messaging.client.consumed.messages")
        self.sent = meter.create_counter("messaging.client.sent.messages")
        self.dead_letters = meter.create_counter("journey.dead_letters")
        self.job_seconds = meter.create_histogram("journey.job.duration", unit="s")

    def start_span(
        self, name: str, kind: SpanKind, attributes: Attributes, traceparent: str | None = None
    ) -> Span:
        """Continues the given trace, or else the current one. The caller ends it."""
        context = None if traceparent is None else trace.set_span_in_context(_parent(traceparent))
        return self._tracer.start_span(name, context, kind, attributes)

    @contextmanager
    def span(
        self,
        name: str,
        kind: SpanKind = SpanKind.INTERNAL,
        attributes: Attributes | None = None,
        traceparent: str | None = None,
    ) -> Iterator[Span]:
        span = self.start_span(name, kind, attributes or {}, traceparent)
        # An exception's own message may quote a document, so it is not recorded.
        with trace.use_span(span, True, record_exception=False, set_status_on_exception=False):
            try:
                yield span
            except Exception as error:
                span.set_status(trace.StatusCode.ERROR, type(error).__name__)
                raise

    def close(self) -> None:
        self.traces.shutdown()
        self.metrics.shutdown()
