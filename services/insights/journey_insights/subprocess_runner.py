"""Runs a long computation in a process that then ends, so it holds neither the loop nor memory."""

import asyncio
import contextlib
import pickle
import sys
from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")


async def run_in_subprocess(function: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe, stderr=pipe
    )
    try:
        result, trouble = await child.communicate(pickle.dumps((function, arguments, named)))
    finally:
        with contextlib.suppress(ProcessLookupError):
            child.kill()
    if child.returncode:
        # Only the error's name, as its message may quote a school's text.
        name = trouble.decode(errors="replace").strip().rpartition("\n")[2].partition(":")[0]
        raise RuntimeError(f"{function.__name__} ended with {child.returncode} {name[:60]}")
    return cast(T, pickle.loads(result))


if __name__ == "__main__":
    _function, _arguments, _named = pickle.load(sys.stdin.buffer)
    pickle.dump(_function(*_arguments, **_named), sys.stdout.buffer)
