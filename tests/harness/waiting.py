"""Waiting on a condition, and calling a coroutine from a test that is not one."""

import asyncio
import inspect
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache

PATIENCE = 90


def until(condition, patience=PATIENCE):
    """Returns the first true value that the condition gives."""
    began = time.monotonic()
    deadline = began + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false: {_source(condition)}"
        # Asking takes processor time from what is being waited for.
        time.sleep(min(0.05 + (time.monotonic() - began) / 8, 0.5))
    return value


async def eventually(condition, patience=PATIENCE):
    """The same, in a running loop. The condition may give an awaitable."""
    deadline = time.monotonic() + patience
    while True:
        value = condition()
        if value := await value if inspect.isawaitable(value) else value:
            return value
        assert time.monotonic() < deadline, f"still false: {_source(condition)}"
        await asyncio.sleep(0.02)


def _source(condition):
    return inspect.getsource(condition).strip() if inspect.isfunction(condition) else condition


def run(coroutine):
    """On a thread of its own, so pytest's loop is left alone."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


@cache
def _lasting_loop():
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def run_with_connections(coroutine):
    """On one loop for the whole run, so that connections outlive the call."""
    return asyncio.run_coroutine_threadsafe(coroutine, _lasting_loop()).result()
