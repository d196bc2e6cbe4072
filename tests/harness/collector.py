"""An OTLP/HTTP collector on loopback."""

from typing import NamedTuple

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.harness.loopback import LoopbackServer, QuietHandler


class Span(NamedTuple):
    service: str
    name: str
    trace: str
    id: str
    parent: str


class _Exports(QuietHandler):
    def do_POST(self):
        body = self.body()
        if self.path == "/v1/traces":
            self.server.exports.append(body)
        self.send_response(200)
        self.send_header("content-length", "0")
        self.end_headers()


class Collector(LoopbackServer):
    def __init__(self):
        super().__init__(_Exports)
        self.exports = []

    def spans_of(self, trace):
        found = []
        for export in list(self.exports):
            for batch in ExportTraceServiceRequest.FromString(export).resource_spans:
                named = {each.key: each.value.string_value for each in batch.resource.attributes}
                for span in (span for scope in batch.scope_spans for span in scope.spans):
                    ids = span.trace_id.hex(), span.span_id.hex(), span.parent_span_id.hex()
                    found.append(Span(named["service.name"], span.name, *ids))
        return [span for span in found if span.trace == trace]
