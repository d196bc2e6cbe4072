"""The web app over plain HTTP, following its links as a signed-in person."""

import re
from urllib.parse import parse_qsl, urlsplit

import httpx2
from lxml import html

_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f-]{27}")


class Surfer(httpx2.Client):
    def __init__(self, url, details=None):
        super().__init__(base_url=url, trust_env=False, follow_redirects=True, timeout=60)
        if details:
            self.submit("/sign-in", **details).raise_for_status()

    def __enter__(self):
        """Signing in has opened it already."""
        return self

    def meta(self, name, path="/sign-in"):
        return html.fromstring(self.get(path).text).xpath(f"//meta[@name='{name}']/@content")[0]

    def submit(self, path, **fields):
        return self.post(path, data={"csrf_token": self.meta("csrf-token")} | fields)

    def script_headers(self):
        return {"X-CSRF-Token": self.meta("csrf-token"), "X-Person": self.meta("person", "/start")}

    def crawl(self, of_a_kind=2, downloads=True):
        """Yields each address asked for and its reply, for a few of each kind."""
        waiting, asked, counts = ["/"], {"/"}, {}
        passed_over = "/sign-in/" if downloads else ("/sign-in/", "/api/")
        while waiting:
            target = waiting.pop(0)
            reply = self.get(target)
            yield target, reply
            if not reply.headers.get("content-type", "").startswith("text/html"):
                continue
            for link in html.fromstring(reply.text).xpath("//a/@href"):
                kind = kind_of(link), *(name for name, _ in parse_qsl(urlsplit(link).query))
                is_own = link.startswith("/") and not link.startswith(passed_over)
                if is_own and link not in asked and counts.get(kind, 0) < of_a_kind:
                    counts[kind] = counts.get(kind, 0) + 1
                    asked.add(link)
                    waiting.append(link)


def kind_of(target):
    return re.sub(r"^/frameworks/\w+", "/frameworks/NAME", _ID.sub("ID", urlsplit(target).path))
