"""A server on loopback that records requests, and can be told to fail or to keep one waiting."""

import json
import secrets
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Hold:
    """Keeps one request waiting, so that a test can act in the middle of a call."""

    def __init__(self):
        self.arrived = threading.Event()
        self.released = threading.Event()

    def release(self):
        self.released.set()


class Rejected(Exception):
    """An error reply."""

    def __init__(self, status, body, headers=None):
        self.status = status
        self.body = body
        self.headers = headers or {}


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Tests kill clients on purpose.
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("content-length", 0)))
        try:
            self.server.stand_in.serve(self, content)
        except Rejected as rejected:
            self.send_json(rejected.status, rejected.body, rejected.headers)

    do_GET = do_HEAD = do_POST

    def send_json(self, status, body, headers=None):
        content = json.dumps(body).encode()
        own = {"content-type": "application/json", "content-length": len(content)}
        self.send_head(status, own | (headers or {}))
        self.wfile.write(content)

    def send_head(self, status, headers):
        self.send_response(status)
        # With no connection kept open, a stand-in that has stopped is really gone.
        for name, value in (headers | {"connection": "close"}).items():
            self.send_header(name, str(value))
        self.end_headers()

    def send_chunk(self, content):
        """An empty one ends the body."""
        self.wfile.write(b"%x\r\n%s\r\n" % (len(content), content))

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class StandIn:
    """Each provider gives its FAULTS, KINDS and PREFIX, and its error, check and reply methods."""

    FAULTS = ()
    KINDS = ()
    PREFIX = ""
    # Where a key is taken too, beside as a bearer token.
    KEY_HEADER = ""

    def __init__(self):
        self.key = f"stand-in-{secrets.token_hex(8)}"
        self.requests = []
        self.retry_after = 1
        self._faults = []
        self._waiting_holds = []
        self._holds = []
        self._lock = threading.Lock()

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), Exchange)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}{self.PREFIX}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        for hold in self._holds:
            hold.release()
        self._server.shutdown()
        self._server.server_close()

    def fail_next(self, *faults, kind=None):
        """Each of the next valid requests, of that kind if one is given, meets one fault."""
        assert set(faults) <= set(self.FAULTS), f"the faults are {self.FAULTS}"
        assert kind in (None, *self.KINDS), f"the kinds are {self.KINDS}"
        with self._lock:
            self._faults += [(kind, fault) for fault in faults]

    def recover(self):
        with self._lock:
            self._faults.clear()

    @property
    def pending_faults(self):
        with self._lock:
            return [fault for _, fault in self._faults]

    def hold(self, kind=None):
        """Holds the next valid request. It meets no fault, as its sender may be dead by then."""
        assert kind in (None, *self.KINDS), f"the kinds are {self.KINDS}"
        hold = Hold()
        with self._lock:
            self._holds.append(hold)
            self._waiting_holds.append((kind, hold))
        return hold

    def requests_of(self, kind):
        return [body for body in self.requests if self.kind_of(body) == kind]

    def serve(self, exchange, content):
        try:
            body = json.loads(content)
        except ValueError:
            raise self.error(400, "The body is not valid JSON.") from None
        self.requests.append(body)
        bearer = exchange.headers.get("authorization", "").partition("Bearer ")[2]
        if self.key not in (bearer, exchange.headers.get(self.KEY_HEADER)):
            raise self.error(401, "The API key is invalid.")
        self.check(exchange, body)
        kind = self.kind_of(body)
        fault = None
        if hold := self._take(self._waiting_holds, kind):
            hold.arrived.set()
            hold.released.wait()
        else:
            fault = self._take(self._faults, kind)
        self.reply(exchange, body, fault)

    def _take(self, queue, kind):
        with self._lock:
            for place, (wanted, _) in enumerate(queue):
                if wanted in (None, kind):
                    return queue.pop(place)[1]
        return None
