"""Starts replays through the public API, follows them, and says what they changed."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple
from uuid import UUID

from rich.progress import Progress, TaskID

from journey_cli.api import Api, Json, as_operator, poll
from journey_cli.errors import CommandFailed
from journey_cli.following import tell_once
from journey_cli.sign_in import NotSignedIn, course_id, signed_in
from journey_runtime.settings import variable
from journey_runtime.terminal import note, print_json, print_table, progress_bars, show

_OUTCOMES = ("changed", "unchanged", "failed", "skipped")


class Wanted(NamedTuple):
    course: str | None
    document: UUID | None
    every: bool

    def body(self, course: str | None) -> Json:
        document = str(self.document) if self.document else None
        return {"course": course, "document": document, "all": self.every}


def replay(wanted: Wanted, operator: bool, institution: UUID | None) -> list[Json]:
    """Returns each document with its outcome."""
    if operator or institution:
        return _as_operator(wanted, institution)
    try:
        api = signed_in()
    except NotSignedIn:
        if not os.environ.get(variable("operator_secret")):
            raise
        return _as_operator(wanted, None)
    with api:
        course = course_id(api, wanted.course) if wanted.course else None
        return _follow(api, [api.post("/v1/replays", wanted.body(course))])


def _as_operator(wanted: Wanted, institution: UUID | None) -> list[Json]:
    try:
        body = wanted.body(str(UUID(wanted.course)) if wanted.course else None)
    except ValueError:
        message = "The operator names a course by its id. To use its code, `journey login` first."
        raise CommandFailed(message, CommandFailed.BAD_INPUT) from None
    if wanted.document and not institution:
        message = "Name the document's school with --institution, or `journey login` first."
        raise CommandFailed(message, CommandFailed.BAD_INPUT)
    with as_operator(os.environ) as api:
        known = [UUID(each["id"]) for each in api.all("/v1/institutions")]
        if institution and institution not in known:
            raise CommandFailed(f"There is no institution {institution}.", CommandFailed.BAD_INPUT)
        schools = [institution] if institution else known
        note(f"Replaying as the operator. Schools: {len(schools)}")
        return _follow(api, [api.post(f"/v1/replays?institution={each}", body) for each in schools])


def _follow(api: Api, replays: Sequence[Json]) -> list[Json]:
    replayed: list[Json] = []
    with progress_bars() as bars:
        row = bars.add_task("Documents", total=sum(len(each["documents"]) for each in replays))
        for started in replays:
            shown = partial(_shown_to_end, bars, row, len(replayed), set())
            replayed += poll(partial(api.get, started["status_url"]), shown)["documents"]
    return replayed


def _shown_to_end(bars: Progress, row: TaskID, before: int, told: set[str], now: Json) -> bool:
    ended = [each for each in now["documents"] if each["outcome"] != "waiting"]
    bars.update(row, completed=before + len(ended))
    for number, each in enumerate(now["documents"], start=before + 1):
        news = each["detail"] if each["outcome"] == "waiting" else each["outcome"]
        if news:
            tell_once(told, f"[{number}] {each['title']}: {news}")
    return bool(now["finished"])


def summarise(replayed: Sequence[Json], wanted: Wanted, as_json: bool) -> None:
    tally = Counter(each["outcome"] for each in replayed)
    counts = {outcome: tally[outcome] for outcome in _OUTCOMES}
    if as_json:
        print_json(counts | {"documents": replayed})
    elif not replayed and wanted.every:
        show("There are no documents to read.")
    elif not replayed:
        show("No document was read by an older parser. --all reads them again all the same.")
    else:
        if rows := [_row(each) for each in replayed if each["outcome"] != "unchanged"]:
            print_table(("Document", "Title", "Outcome"), rows)
        show(", ".join(f"{count} {outcome}" for outcome, count in counts.items()))


def _row(replayed: Json) -> tuple[str, str, str]:
    if counts := replayed["chunks"]:
        outcome = "chunks: " + ", ".join(f"{count} {how}" for how, count in counts.items())
    else:
        outcome = f"{replayed['outcome']}: {replayed['detail']}"
    return replayed["document"], replayed["title"], outcome
