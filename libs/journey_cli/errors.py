"""How a command fails: one message on stderr, and an exit code."""

from typing import NoReturn


class CommandFailed(Exception):
    FAILED = 1
    BAD_INPUT = 2

    def __init__(self, message: str, code: int = FAILED) -> None:
        super().__init__(message)
        self.code = code


class BadInput(CommandFailed):
    """The user can mend it, by giving something else."""

    def __init__(self, message: str) -> None:
        super().__init__(message, self.BAD_INPUT)


def report_and_exit(error: Exception) -> NoReturn:
    """An error that we didn't foresee keeps its traceback."""
    from journey_runtime import Hopeless, Problem
    from journey_runtime.failures.retries import is_outage, log_message
    from journey_runtime.settings import BadSettings
    from journey_runtime.terminal import note
    from journey_stack.errors import StackError

    if isinstance(error, CommandFailed):
        message = str(error)
        code = error.code
    elif isinstance(error, BadSettings):
        message = str(error)
        code = CommandFailed.BAD_INPUT
    elif isinstance(error, StackError | Hopeless | Problem):
        message = str(error)
        code = CommandFailed.FAILED
    elif is_outage(error):
        message = f"{log_message(error).rstrip('.')}. `journey status` shows what is running."
        code = CommandFailed.FAILED
    else:
        raise error
    note(f"journey: {message}")
    raise SystemExit(code)
