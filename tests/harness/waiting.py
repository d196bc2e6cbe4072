"""Waiting on a condition, and calling a coroutine from a test that is not one."""

import asyncio
import inspect
import time
from concurrent.futures import ThreadPoolExecutor

PATIENCE = 90


def until(condition, patience=PATIENCE):
    """Returns the first true value that the condition gives."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false: {_source(condition)}"
        time.sleep(0.05)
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
