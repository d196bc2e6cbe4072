"""How a command fails: one message on stderr, and an exit code."""

from typing import NoReturn


class CommandFailed(Exception):
    FAILED = 1
    BAD_INPUT = 2

    code = FAILED


class BadInput(CommandFailed):
    """The user can mend it, by giving something else."""

    code = CommandFailed.BAD_INPUT


def report_and_exit(error: Exception) -> NoReturn:
    """An error that we didn't foresee keeps its traceback."""
    from journey_runtime import Hopeless, Problem
    from journey_runtime.failures.retries import is_outage, log_message
    from journey_runtime.settings import BadSettings
    from journey_runtime.terminal import note
    from journey_stack.errors import StackError

    if isinstance(error, CommandFailed | BadSettings | StackError | Hopeless | Problem):
        note(f"journey: {error}")
    elif is_outage(error):
        note(f"journey: {log_message(error).rstrip('.')}. `journey status` shows what is running.")
    else:
        raise error
    if isinstance(error, CommandFailed):
        raise SystemExit(error.code)
    is_bad_input = isinstance(error, BadSettings)
    raise SystemExit(CommandFailed.BAD_INPUT if is_bad_input else CommandFailed.FAILED)
