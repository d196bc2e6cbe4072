"""Doing the same thing for several stores at once."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from journey_stack.errors import StackError
from journey_stack.store_backend import Report


def one_at_a_time(report: Report) -> Report:
    """Keeps the lines of different threads from running into each other."""
    turn = threading.Lock()

    def in_turn(line: str) -> None:
        with turn:
            report(line)

    return in_turn


def for_each(names: Sequence[str], action: Callable[[str], object]) -> None:
    """Lets every one finish, then raises with all that went wrong."""
    with ThreadPoolExecutor(max_workers=len(names) or 1) as pool:
        futures = [pool.submit(action, name) for name in names]
    errors = [error for future in futures if (error := future.exception())]
    for error in errors:
        if not isinstance(error, StackError):
            raise error
    if errors:
        raise StackError("\n\n".join(dict.fromkeys(map(str, errors)))) from errors[0]
