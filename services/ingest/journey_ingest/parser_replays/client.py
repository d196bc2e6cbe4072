"""Starts replays through the public API, follows them, and says what they changed."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple
from uuid import UUID

from rich.progress import Progress, TaskID

from journey_cli.api import Api, Json, as_operator, poll
from journey_cli.errors import BadInput
from journey_cli.progress import note_once
from journey_cli.sign_in import NotSignedIn, course_id, signed_in
from journey_runtime.settings import variable
from journey_runtime.terminal import note, print_json, print_table, progress_bars, show

_OUTCOMES = ("changed", "unchanged", "failed", "skipped")


class ReplayScope(NamedTuple):
    course: str | None
    document: UUID | None
    every: bool

    def body(self, course: str | None) -> Json:
        document = str(self.document) if self.document else None
        return {"course": course, "document": document, "all": self.every}


def replay(scope: ReplayScope, operator: bool, institution: UUID | None) -> list[Json]:
    """Returns each document with its outcome."""
    if operator or institution:
        return _as_operator(scope, institution)
    try:
        api = signed_in()
    except NotSignedIn:
        if not os.environ.get(variable("operator_secret")):
            raise
        return _as_operator(scope, None)
    with api:
        course = course_id(api, scope.course) if scope.course else None
        return _follow(api, [api.post("/v1/replays", scope.body(course))])


def _as_operator(scope: ReplayScope, institution: UUID | None) -> list[Json]:
    try:
        body = scope.body(str(UUID(scope.course)) if scope.course else None)
    except ValueError:
        message = "The operator names a course by its id. To use its code, `journey login` first."
        raise BadInput(message) from None
    if scope.document and not institution:
        message = "Name the document's school with --institution, or `journey login` first."
        raise BadInput(message)
    with as_operator(os.environ) as api:
        known = [UUID(school["id"]) for school in api.all("/v1/institutions")]
        if institution and institution not in known:
            raise BadInput(f"There is no institution {institution}.")
        schools = [institution] if institution else known
        note(f"Replaying as the operator. Schools: {len(schools)}")
        started = [api.post(f"/v1/replays?institution={school}", body) for school in schools]
        return _follow(api, started)


def _follow(api: Api, replays: Sequence[Json]) -> list[Json]:
    replayed: list[Json] = []
    with progress_bars() as bars:
        total = sum(len(started["documents"]) for started in replays)
        row = bars.add_task("Documents", total=total)
        for started in replays:
            shown = partial(_show_progress, bars, row, len(replayed), set())
            replayed += poll(partial(api.get, started["status_url"]), shown)["documents"]
    return replayed


def _show_progress(
    bars: Progress, row: TaskID, before: int, printed: set[str], status: Json
) -> bool:
    ended = [document for document in status["documents"] if document["outcome"] != "waiting"]
    bars.update(row, completed=before + len(ended))
    for number, document in enumerate(status["documents"], start=before + 1):
        update = document["detail"] if document["outcome"] == "waiting" else document["outcome"]
        if update:
            note_once(printed, f"[{number}] {document['title']}: {update}")
    return bool(status["finished"])


def summarise(replayed: Sequence[Json], scope: ReplayScope, as_json: bool) -> None:
    tally = Counter(document["outcome"] for document in replayed)
    counts = {outcome: tally[outcome] for outcome in _OUTCOMES}
    if as_json:
        print_json(counts | {"documents": replayed})
    elif not replayed and scope.every:
        show("There are no documents to read.")
    elif not replayed:
        show("No document was read by an older parser. --all reads them again all the same.")
    else:
        if rows := [_row(document) for document in replayed if document["outcome"] != "unchanged"]:
            print_table(("Document", "Title", "Outcome"), rows)
        show(", ".join(f"{count} {outcome}" for outcome, count in counts.items()))


def _row(replayed: Json) -> tuple[str, str, str]:
    if counts := replayed["chunks"]:
        outcome = "chunks: " + ", ".join(f"{count} {how}" for how, count in counts.items())
    else:
        outcome = f"{replayed['outcome']}: {replayed['detail']}"
    return replayed["document"], replayed["title"], outcome
