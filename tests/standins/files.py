"""Files over HTTP on loopback. It also answers the few S3 calls that keeping an original makes."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Files(BaseHTTPRequestHandler):
    def do_GET(self):
        served = self.server.files.get(self.path, 404)
        status, content = (served, b"") if isinstance(served, int) else (200, served)
        self.send_response(status)
        self.send_header("content-length", str(len(content)))
        self.send_header("etag", '"1"')
        self.send_header("last-modified", "Thu, 01 Jan 2026 00:00:00 GMT")
        self.send_header("location", "/elsewhere")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    do_HEAD = do_GET

    def do_PUT(self):
        self.server.puts.append(self.path)
        self.server.files[self.path] = self.rfile.read(int(self.headers["content-length"]))
        self.do_GET()

    def log_message(self, *_):
        pass


class FileServer:
    """`files` maps a path to its bytes, or to the status that it is answered with."""

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Files)
        self._server.files = self.files = {}
        self._server.puts = self.puts = []
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
