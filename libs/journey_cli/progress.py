"""Starting slow work through the API, and following it to its end."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from shlex import quote

from more_itertools import chunked
from rich.progress import Progress, TaskID

from journey_cli.api import Api, ApiRefused, Json, poll
from journey_cli.errors import BadInput
from journey_runtime.terminal import note, plain, progress_bars

_DECISIONS_AT_ONCE = 500


def require_files(files: Sequence[Path]) -> None:
    for file in files:
        try:
            file.open("rb").close()
        except OSError as error:
            raise BadInput(f"{file}: {error.strerror}.") from None


def upload_and_follow(api: Api, path: str, files: Sequence[Path], **form: object) -> list[Json]:
    """Returns each document once it is ready or has failed, with what its upload did."""
    sent = []
    for file in files:
        sent.append(api.upload(path, file, **form))
        note(f"{file.name}: {sent[-1]['message']}")
    documents = []
    with progress_bars() as bars:
        for document in sent:
            row = bars.add_task(str(plain(document["filename"])))
            shown = partial(_shown_to_end, bars, row, set())
            documents.append(document | poll(partial(api.get, document["status_url"]), shown))
    for file, document in zip(files, documents, strict=True):
        for warning in document["warnings"]:
            note(f"{file.name}: {warning}", style="yellow")
        if earlier := document.get("may_replace"):
            note(
                f'{file.name} looks like the next version of "{earlier["title"]}". To make it '
                "so, and keep that one's confirmations and questions: "
                f"journey upload {quote(str(file))} --replace {earlier['id']}",
                style="yellow",
            )
        if document["error"]:
            note(f"{file.name} failed: {document['error']}", style="red")
    return documents


def _shown_to_end(bars: Progress, row: TaskID, shown: set[str], document: Json) -> bool:
    name = plain(document["filename"])
    stages = document["stages"]
    unfinished = [stage for stage in stages if stage["state"] != "done"]
    for stage in stages:
        if stage["state"] == "done":
            note_once(shown, f"{name}: {stage['name'].replace('_', ' ')}")
        elif stage["state"] == "running" and stage["detail"]:
            note_once(shown, f"{name}: {stage['detail']}")
    counts = [f"{s['name']} {s['done']}/{s['total']}" for s in unfinished if s["total"]]
    description = ", ".join([str(name), *counts])
    bars.update(
        row, description=description, completed=len(stages) - len(unfinished), total=len(stages)
    )
    return bool(document["status"] != "processing")


def note_once(shown: set[str], message: str) -> None:
    if message not in shown:
        shown.add(message)
        note(message)


def decide_and_follow(
    api: Api,
    tasks: Sequence[str],
    verdict: str,
    reason: str | None,
    versions: Mapping[str, int] | None = None,
    choices: Mapping[str, str] | None = None,
) -> Json:
    """Returns the decisions once each is in the graph or has been turned down."""
    batches = []
    undecided = []
    for some in chunked(tasks, _DECISIONS_AT_ONCE):
        request: Json = {"tasks": some, "verdict": verdict, "reason": reason}
        for name, by_task in ("versions", versions or {}), ("choices", choices or {}):
            request[name] = {task: by_task[task] for task in some if task in by_task}
        outcome = api.post("/v1/review/decisions", request)
        if outcome["decisions"]:
            batches.append(outcome)
        undecided += outcome["undecided"]
    settled: list[Json] = []
    with progress_bars() as bars:
        total = sum(len(batch["decisions"]) for batch in batches)
        row = bars.add_task("Decisions in the graph", total=total)

        def are_settled(decisions: list[Json]) -> bool:
            count = sum(map(_is_settled, decisions))
            bars.update(row, completed=len(settled) + count)
            return count == len(decisions)

        for batch in batches:
            settled += poll(partial(api.listed, batch["status_url"]), are_settled)
    return {"decisions": settled, "undecided": undecided}


def decide_one_and_follow(api: Api, task: str, ruling: Json, choice: int | None) -> Json:
    """The choice is counted from 1."""
    if choice is not None:
        choices = api.get(f"/v1/review/tasks/{task}")["evidence"]["choices"]
        if not 1 <= choice <= len(choices):
            raise BadInput(f"The task has {len(choices)} choices.")
        ruling = ruling | {"choice": choices[choice - 1]["id"]}
    decision = api.post(f"/v1/review/tasks/{task}/decisions", ruling)
    settled = poll(partial(api.get, decision["status_url"]), _is_settled)
    return {"decisions": [settled], "undecided": []}


def wait_until_queued(api: Api, task: str) -> Json:
    """A task reaches the queue a moment after its subject is made."""

    def if_queued() -> Json:
        try:
            return api.get(f"/v1/review/tasks/{task}")
        except ApiRefused as refusal:
            if refusal.status != 404:
                raise
            return {}

    return poll(if_queued, bool)


def _is_settled(decision: Json) -> bool:
    return decision["status"] not in ("pending", "applied") or decision["problem"] is not None


def run_to_end(api: Api, course: str, concept: str, **wishes: object) -> Json:
    run = api.post("/v1/runs", {"course": course, "concept": concept} | wishes)
    shown: set[str] = set()

    def has_ended(now: Json) -> bool:
        if now["waiting"]:
            note_once(shown, now["waiting"])
        return bool(now["status"] != "running")

    return poll(partial(api.get, run["status_url"]), has_ended)


def batch_to_end(api: Api, batch: Json) -> Json:
    shown: set[str] = set()
    with progress_bars() as bars:
        row = bars.add_task("Questions", total=len(batch["queue"]))

        def has_stopped(now: Json) -> bool:
            at_work = [run for run in now["queue"] if run["status"] in ("queued", "running")]
            bars.update(row, completed=len(now["queue"]) - len(at_work))
            for waiting in filter(None, (run["waiting"] for run in at_work)):
                note_once(shown, waiting)
            return not at_work

        return poll(partial(api.get, batch["status_url"]), has_stopped)
