"""An OTLP/HTTP collector on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


class Span(NamedTuple):
    service: str
    name: str
    trace: str
    id: str
    parent: str


class _Exports(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        if self.path == "/v1/traces":
            self.server.exports.append(body)
        self.send_response(200)
        self.send_header("content-length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


class Collector:
    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Exports)
        self._server.exports = self.exports = []
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def spans_of(self, trace):
        found = []
        for export in list(self.exports):
            for batch in ExportTraceServiceRequest.FromString(export).resource_spans:
                named = {each.key: each.value.string_value for each in batch.resource.attributes}
                for span in (span for scope in batch.scope_spans for span in scope.spans):
                    ids = span.trace_id.hex(), span.span_id.hex(), span.parent_span_id.hex()
                    found.append(Span(named["service.name"], span.name, *ids))
        return [span for span in found if span.trace == trace]
