"""Files over HTTP on loopback. It also answers the few S3 calls that keeping an original makes."""

from tests.harness.loopback import LoopbackServer, QuietHandler


class _Files(QuietHandler):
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
        self.server.files[self.path] = self.body()
        self.do_GET()


class FileServer(LoopbackServer):
    """`files` maps a path to its bytes, or to the status that it is answered with."""

    def __init__(self):
        super().__init__(_Files)
        self.files = {}
