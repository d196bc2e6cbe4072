"""An OTLP/HTTP collector on loopback."""

from collections import defaultdict
from typing import NamedTuple

from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.harness.loopback import LoopbackServer, QuietHandler


class Span(NamedTuple):
    service: str
    name: str
    id: str
    parent: str
    attributes: dict


def _attributes(holder):
    return {it.key: getattr(it.value, it.value.WhichOneof("value")) for it in holder.attributes}


class _Exports(QuietHandler):
    def do_POST(self):
        (self.server.exports if self.path == "/v1/traces" else self.server.reports).append(
            self.body()
        )
        self.send_response(200)
        self.send_header("content-length", "0")
        self.end_headers()


class Collector(LoopbackServer):
    def __init__(self):
        super().__init__(_Exports)
        self.exports, self.reports = [], []

    def spans_of(self, trace):
        found, wanted = [], bytes.fromhex(trace)
        for export in (each for each in list(self.exports) if wanted in each):
            for batch in ExportTraceServiceRequest.FromString(export).resource_spans:
                service = _attributes(batch.resource)["service.name"]
                for span in (span for scope in batch.scope_spans for span in scope.spans):
                    if span.trace_id == wanted:
                        ids = span.span_id.hex(), span.parent_span_id.hex()
                        found.append(Span(service, span.name, *ids, _attributes(span)))
        return found

    def readings(self):
        """Each metric's last values, by its name and then by its attributes' values."""
        found = defaultdict(dict)
        for report in list(self.reports):
            for batch in ExportMetricsServiceRequest.FromString(report).resource_metrics:
                for metric in (each for scope in batch.scope_metrics for each in scope.metrics):
                    for point in getattr(metric, kind := metric.WhichOneof("data")).data_points:
                        field = "sum" if kind == "histogram" else point.WhichOneof("value")
                        key = tuple(value for _, value in sorted(_attributes(point).items()))
                        found[metric.name][key] = getattr(point, field)
        return found
