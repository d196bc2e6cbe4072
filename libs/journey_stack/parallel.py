"""Doing the same thing for several stores at once."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from journey_stack.errors import StackError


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
