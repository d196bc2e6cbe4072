"""A service's traces and metrics, and the trace context that events and jobs carry."""

import os
import re
import socket
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from opentelemetry import trace
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import NonRecordingSpan, Span, SpanContext, SpanKind, TraceFlags

from journey_runtime.observability.metrics import Metrics
from journey_runtime.settings import Settings

Attributes = Mapping[str, str | int]

# For clients that are not handed the runtime.
current_telemetry: ContextVar["Telemetry | None"] = ContextVar("current_telemetry", default=None)

# In a burst, events past this many keep their traces whole but get no span for the hop.
SPANS_PER_BATCH = 32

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

    def __init__(self, service: str, settings: Settings) -> None:
        replica = settings.instance or f"{socket.gethostname()}-{os.getpid()}"
        names = {"namespace": "journey", "name": service, "instance.id": replica}
        resource = Resource({f"service.{key}": name for key, name in names.items()})
        endpoint = settings.otlp_endpoint
        self.exporting = endpoint is not None
        self.traces = TracerProvider(resource=resource, shutdown_on_exit=False)
        readers = []
        if endpoint is not None:
            from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
            from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

            spans = OTLPSpanExporter(f"{endpoint}/v1/traces", timeout=3)
            self.traces.add_span_processor(BatchSpanProcessor(spans, schedule_delay_millis=1000))
            metrics = OTLPMetricExporter(f"{endpoint}/v1/metrics", timeout=3)
            readers.append(PeriodicExportingMetricReader(metrics, 1000 * settings.metrics_seconds))
        self.meters = MeterProvider(readers, resource, shutdown_on_exit=False)
        self.metrics = Metrics(self.meters.get_meter("journey"))
        self._tracer = self.traces.get_tracer("journey")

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
                mark_failed(span, error)
                raise

    def record_call(
        self, name: str, attributes: Attributes, seconds: float, error: BaseException | None
    ) -> None:
        """A call to a store that has just ended. Polling, which is in no trace, leaves none."""
        if self.exporting and trace.get_current_span().is_recording():
            began = time.time_ns() - int(seconds * 1e9)
            span = self._tracer.start_span(name, None, SpanKind.CLIENT, attributes, None, began)
            if error is not None:
                mark_failed(span, error)
            span.end()

    def close(self) -> None:
        self.traces.shutdown()
        self.meters.shutdown()


def mark_failed(span: Span, error: BaseException) -> None:
    span.set_status(trace.StatusCode.ERROR)
    span.set_attribute("error.type", type(error).__name__)


@contextmanager
def store_call(name: str, attributes: Attributes) -> Iterator[None]:
    began = time.monotonic()
    failure = None
    try:
        yield
    except Exception as error:
        failure = error
        raise
    finally:
        if telemetry := current_telemetry.get():
            telemetry.record_call(name, attributes, time.monotonic() - began, failure)


@contextmanager
def model_call(operation: str, provider: str, model: str) -> Iterator[Span]:
    """The caller adds the tokens used."""
    attributes = {
        "gen_ai.operation.name": operation,
        "gen_ai.provider.name": provider,
        "gen_ai.request.model": model,
    }
    if (telemetry := current_telemetry.get()) is None:
        yield trace.INVALID_SPAN
        return
    began = time.monotonic()
    outcome = {}
    try:
        with telemetry.span(f"{operation} {model}", SpanKind.CLIENT, attributes) as span:
            yield span
    except Exception as error:
        outcome["error.type"] = type(error).__name__
        raise
    finally:
        telemetry.metrics.model_seconds.record(time.monotonic() - began, attributes | outcome)
