"""Errors as RFC 9457 problem details, which name the cause and the cure."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import TypeVar

from journey_contracts.base import Model

T = TypeVar("T")

PROBLEM_JSON = "application/problem+json"
# What stands before and after the cause of a 503.
NOT_NOW = ("Not now: ", ". Try again shortly.")


class Fault(Model):
    """A place in a table, and what is amiss there."""

    row: int
    """As a spreadsheet numbers it. 0 stands for the whole table."""
    column: str | None
    """Its heading."""
    message: str


class FieldError(Model):
    path: str
    """Where it is in the request, such as body.options.1.text."""
    message: str


class ProblemDetails(Model):
    type: str
    """Stable, for programs to branch on, such as urn:journey:problem:not-found."""
    title: str
    status: int
    detail: str
    """The cause, and what to do about it."""
    trace_id: str | None = None
    faults: tuple[Fault, ...] = ()
    """Of a table that was refused. The first 200."""
    fields: tuple[FieldError, ...] = ()
    """Of a request that is not valid. The first 10."""


class Problem(Exception):
    def __init__(
        self,
        status: int,
        code: str,
        detail: str,
        headers: dict[str, str] | None = None,
        faults: Sequence[Fault] = (),
        fields: Sequence[FieldError] = (),
    ) -> None:
        super().__init__(detail)
        self.status = status
        self.code = code
        self.detail = detail
        self.headers = headers
        self.faults = tuple(faults)
        self.fields = tuple(fields)

    def details(self, trace_id: str | None) -> ProblemDetails:
        return ProblemDetails(
            type=f"urn:journey:problem:{self.code}",
            title=HTTPStatus(self.status).phrase,
            status=self.status,
            detail=self.detail,
            trace_id=trace_id,
            faults=self.faults,
            fields=self.fields,
        )


def not_found(what: str) -> Problem:
    """The same for what doesn't exist and for what is someone else's."""
    return Problem(404, "not-found", f"There is no such {what}, or it is not yours.")


def forbidden(detail: str) -> Problem:
    return Problem(403, "forbidden", detail)


def found(thing: T | None, what: str) -> T:
    if thing is None:
        raise not_found(what)
    return thing
