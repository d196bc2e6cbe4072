"""The one error that this package raises."""


class StackError(Exception):
    """Its message names the cause and the cure, and is meant to be shown as it is."""
