"""Requests past each limit on size, nesting and rate, to services with little memory to spare."""

import re
import resource
import select
import socket
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import psutil

from journey_runtime.registry import service_names
from journey_stack import processes
from tests.harness.installation import Installation, own_corner
from tests.harness.school import Client, School, operator
from tests.harness.stores import any_stores

SPARE_BYTES, REFUSAL_SECONDS, GUESSES = 400 * 2**20, 3, 150
# An upload may have 500 MB, and one that does not declare its length is only refused after those.
_LONGEST_SECONDS = 20
_PIECE = b"a" * 2**18
_FILE = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
_AS_DEPLOYED = {"JOURNEY_PASSWORD_MEMORY_MB": "", "JOURNEY_TRIES_PER_CLIENT": ""}


def faults():
    with (
        any_stores() as stores,
        own_corner(stores) as corner,
        tempfile.TemporaryDirectory() as folder,
        Installation(corner, Path(folder), **_AS_DEPLOYED) as system,
    ):
        system.start(*service_names())
        school, started = School(system), _cap_memory(system)
        yield from _bodies(school)
        yield from _guessing(school)
        for name, process in started.items():
            if processes.running(system.home, name) != process or "MemoryError" in system.log(name):
                yield f"{name} ran out of memory"


def _cap_memory(system):
    started = {name: processes.running(system.home, name) for name in service_names()}
    for process in map(psutil.Process, started.values()):
        cap = process.memory_info().data + SPARE_BYTES
        process.rlimit(resource.RLIMIT_DATA, (cap, cap))
    return started


def _routes(school):
    callers = {
        "super admin": operator(school.installation),
        "student": school.add_person("student", "student", school.course),
        "an integration's API key": school.integration,
    }
    for template, methods in school.admin.get("/openapi.json")["paths"].items():
        path = re.sub(r"{\w+}", str(uuid4()), template.replace("{course}", school.course))
        for method, operation in methods.items():
            if media := next(iter(operation.get("requestBody", {}).get("content", ())), None):
                yield callers.get(operation["x-rule"], school.admin), method.upper(), path, media
    yield school.admin, "POST", "/sign-in", "application/x-www-form-urlencoded"
    yield school.admin, "POST", "/api/v1/courses", "application/json"
    yield school.admin, "POST", "/mcp", "application/json"


def _bodies(school):
    slowest, routes = Counter(), list(_routes(school))
    for caller, method, path, media in routes:
        tries = {
            "a declared terabyte": (send_endlessly, True, {413}, REFUSAL_SECONDS),
            "an endless body": (send_endlessly, False, {400, 413}, _LONGEST_SECONDS),
            "deep nesting": (_nested, None, range(400, 500), REFUSAL_SECONDS),
        }
        for title, (send, declared, statuses, seconds) in tries.items():
            began = time.monotonic()
            status = send(caller, method, path, media, declared)
            slowest[title] = max(slowest[title], spent := time.monotonic() - began)
            if status not in statuses or spent > seconds:
                yield f"{method} {path} answers {title} with {status} in {spent:.1f} s"
    for title, seconds in slowest.items():
        print(f"{title}, to {len(routes)} routes: the slowest refusal took {seconds:.2f} s")


def _nested(caller, method, path, media, _):
    deep = b'{"a":' * 100_000 + b"1" + b"}" * 100_000
    return caller.raw(method, path, {"Content-Type": media}, content=deep).status_code


def send_endlessly(caller, method, path, media, is_declared):
    """Sends until there is a reply, and gives its status."""
    address = urlsplit(caller.installation.url)
    length = f"Content-Length: {2**40}" if is_declared else "Transfer-Encoding: chunked"
    head = (
        f"{method} {path} HTTP/1.1\r\nHost: {address.netloc}\r\n{length}\r\n"
        f"Authorization: Bearer {caller.token}\r\nContent-Type: {media}; boundary=x\r\n\r\n"
    )

    def framed(piece):
        return piece if is_declared else b"%x\r\n%s\r\n" % (len(piece), piece)

    deadline = time.monotonic() + _LONGEST_SECONDS
    with socket.create_connection((address.hostname, address.port), _LONGEST_SECONDS) as line:
        line.sendall(head.encode() + framed(_FILE))
        with suppress(OSError):
            while not select.select([line], [line], [], 1)[0] and time.monotonic() < deadline:
                line.sendall(framed(_PIECE))
        with suppress(OSError, IndexError):
            line.settimeout(0.1)
            return int(line.recv(100).split()[1])
    return None


def _guessing(school):
    stranger = Client(school.installation)

    def guess(number):
        began = time.monotonic()
        wrong = {"email": f"{number % 10}@{school.domain}", "password": "not the password"}
        return stranger.raw("POST", "/v1/tokens", json=wrong).status_code, time.monotonic() - began

    with ThreadPoolExecutor(50) as threads:
        statuses = Counter(status for status, _ in threads.map(guess, range(GUESSES)))
    status, seconds = guess(0)
    print(f"{GUESSES} guesses, 50 at once: {dict(statuses)}. One more took {seconds:.2f} s")
    if statuses.keys() != {401, 429} or status != 429 or seconds > REFUSAL_SECONDS:
        yield "guessing is not refused as it should be"
