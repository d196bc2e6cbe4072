"""A curriculum office's commands. Each is a client of the public API."""

import sys
from pathlib import Path
from typing import Annotated, Literal
from uuid import UUID

from cyclopts import Parameter

from journey_cli import progress
from journey_cli.api import Api, ApiRefused, Json
from journey_cli.curriculum_office.chain_display import show_chain
from journey_cli.curriculum_office.import_history import (
    Confirm,
    next_step,
    send_import,
    show_preview,
)
from journey_cli.errors import BadInput
from journey_cli.sign_in import course_id, signed_in
from journey_runtime.terminal import AsJson, Switch, note, print_json, print_table, show

Framework = Literal["lcme", "acgme", "aamc", "ume", "epa", "outcomes"]

_TAKEN_BY = {
    "course": ("ilos", "sessions", "objectives", "roster"),
    "verify": ("objectives", "ilios"),
    "role": ("roster",),
    "term": ("roster",),
    "send_invitations": ("roster",),
    "framework": ("framework",),
    "edition": ("framework",),
}


def import_table(
    kind: Literal["courses", "ilos", "sessions", "objectives", "roster", "framework", "ilios"],
    file: Path,
    /,
    *,
    apply: Switch = False,
    confirm: Confirm = None,
    sheet: str | None = None,
    date_order: Literal["month_first", "day_first"] | None = None,
    course: str | None = None,
    verify: Switch = False,
    role: Literal["admin", "faculty", "advisor", "student"] | None = None,
    term: str | None = None,
    send_invitations: Switch = False,
    framework: Framework | None = None,
    edition: str | None = None,
    json: AsJson = False,
) -> None:
    """Check a spreadsheet or a file from Ilios and, with --apply, take all of it or nothing.

    Parameters
    ----------
    apply
        Without it, this is a dry run.
    sheet
        The sheet to read, where several have the columns.
    date_order
        How to read 03/04/2027, where no date in the file shows it.
    course
        The course's code, for a table that names none.
    verify
        Verify the mappings of an objective map, or of a file from Ilios, in your name.
    role
        For a roster that names none.
    term
        The name of the term that a roster is for, where it names none.
    send_invitations
        Mail those on a roster who have never been invited.
    framework
        The one that the file is an edition of. `outcomes` are the school's own.
    edition
        That edition's name, such as 2027-28.
    """
    progress.require_files([file])
    options = {"course": course, "verify": verify, "role": role, "edition": edition}
    options |= {"send_invitations": send_invitations, "framework": framework, "term": term}
    given = _taken_by(kind, options)
    with signed_in() as api:
        if course:
            given["course"] = course_id(api, course)
        if term:
            given["term"] = _term_id(api, term)
        given |= {"apply": apply, "confirm": confirm, "sheet": sheet, "date_order": date_order}
        send_table(api, f"/v1/imports/{kind}", file, given, json)


def send_table(api: Api, path: str, file: Path, form: Json, json: bool) -> None:
    note(f"Reading {file.name}")
    try:
        report = send_import(api, path, file, form)
    except ApiRefused as refusal:
        if json and refusal.faults:
            print_json({"faults": refusal.faults})
        elif len(refusal.faults) > 1 or refusal.status == 409:
            _show_places(refusal.faults)
        raise
    if json:
        print_json(report)
    else:
        _show_report(report)


def export_table(
    kind: Literal["courses", "ilos", "sessions", "objectives", "roster", "framework", "audit"],
    /,
    *,
    course: Annotated[
        str | None, Parameter(help="Only this course's ILOs, sessions, objectives or roster.")
    ] = None,
    term: Annotated[str | None, Parameter(help="The roster of the term with this name.")] = None,
    framework: Framework | None = None,
) -> None:
    """Write CSV to standard output, in the columns that `journey import` reads."""
    if course and kind not in ("ilos", "sessions", "objectives", "roster", "audit"):
        raise BadInput(f"--course does not go with {kind}.")
    query = _taken_by(kind, {"framework": framework, "term": term})
    with signed_in() as api:
        if course:
            query["course"] = course_id(api, course)
        if term:
            query["term"] = _term_id(api, term)
        sys.stdout.buffer.write(api.fetch("GET", f"/v1/exports/{kind}", params=query))


def _term_id(api: Api, name: str) -> str:
    terms = api.listed("/v1/terms")
    for term in terms:
        if term["name"].casefold() == name.strip().casefold():
            return str(term["id"])
    names = ", ".join(term["name"] for term in terms) or "none"
    raise BadInput(f'There is no term "{name}". The terms: {names}.')


def chain(
    kind: Literal["item", "chunk", "concept", "objective", "ilo"],
    subject: UUID,
    /,
    *,
    json: AsJson = False,
) -> None:
    """Show every link from passages to standards, with who approved it and when."""
    with signed_in() as api:
        traced = api.get(f"/v1/chains/{kind}/{subject}")
    if json:
        print_json(traced)
    else:
        show_chain(traced)


def _taken_by(kind: str, options: Json) -> Json:
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        if value and kind not in _TAKEN_BY[name]:
            raise BadInput(f"{flag} does not go with {kind}.")
        if not value and kind == "framework" and kind in _TAKEN_BY[name]:
            raise BadInput(f"A framework needs {flag}.")
    return {name: value for name, value in options.items() if value}


def _show_report(report: Json) -> None:
    show_preview(report)
    counts = [(kind, *tally.values()) for kind, tally in report["counts"].items()]
    print_table(("", "Added", "Changed", "Unchanged", "Removed"), counts)
    if report["ignored_columns"]:
        show(f"Columns that were not read: {', '.join(report['ignored_columns'])}")
    _show_places(report["remarks"])
    show(f"Rows: {report['rows']}. {next_step(report)}", style="bold")


def _show_places(faults: list[Json]) -> None:
    for fault in faults:
        where = ", ".join(filter(None, [fault["row"] and f"Row {fault['row']}", fault["column"]]))
        show(f"{where}: {fault['message']}" if where else fault["message"])
