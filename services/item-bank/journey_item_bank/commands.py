"""`journey item-bank`: checking, tagging, converting, importing and exporting questions."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

import cyclopts

from journey_cli import progress
from journey_cli.api import Api, Json, poll
from journey_cli.curriculum_office.import_history import (
    Confirm,
    next_step,
    send_import,
    show_preview,
)
from journey_cli.errors import BadInput, CommandFailed
from journey_cli.sign_in import course_id, signed_in
from journey_contracts.appraisals import Finding
from journey_contracts.calls.embed import Repeat
from journey_contracts.items import NO_OBJECTIVE_CHOICE, ItemUse
from journey_contracts.usmle import OUTLINE, Axis
from journey_item_bank.alignment.placement import STATED
from journey_item_bank.classification.duplicates import only_share_a_case
from journey_item_bank.classification.offline import OfflineTagger
from journey_item_bank.formats.detection import MOST_FILE_BYTES, read_items
from journey_item_bank.formats.entries import FileEntry, ItemFile, Skipped, UnreadableItems
from journey_item_bank.formats.export_formats import EXPORTS, ExportFormat
from journey_items.checks import check_item
from journey_items.duplicates import repeat_findings, repeats_by_wording
from journey_items.rules import DUPLICATE_RULE, RULES, blocks, for_own_question
from journey_runtime.terminal import (
    AsJson,
    Switch,
    note,
    print_json,
    print_table,
    progress_bars,
    show,
)
from journey_terminology.starter import starter_vocabulary

app = cyclopts.App(name="item-bank", help="Check, tag, convert, import or export exam questions.")

Output = Annotated[Path, cyclopts.Parameter(name=["--output", "-o"], help="The file to write.")]


@app.command
def check(file: Path, /, *, sheet: str | None = None, json: AsJson = False) -> None:
    """Check a file's questions against the rules that need no model. It needs no stack.

    Parameters
    ----------
    file
        CSV, XLSX, Word, QTI 1.2 or 2.1, Moodle XML, GIFT or Aiken.
    sheet
        The sheet to read, where several have the columns.
    """
    parsed = _read(file, sheet)
    repeats = _repeats(parsed.entries)
    items = []
    checked = {DUPLICATE_RULE}
    with closing(starter_vocabulary(note)) as vocabulary, progress_bars() as bars:
        for entry, earlier in bars.track(list(zip(parsed.entries, repeats, strict=True))):
            appraisal = check_item(entry.item, vocabulary)
            doubt = [blocks("N01", entry.key_doubt)] if entry.key_doubt else []
            findings = [*doubt, *for_own_question(appraisal.findings), *repeat_findings(earlier)]
            items.append((entry, findings))
            checked.update(appraisal.checked)
    unchecked = [rule for rule in RULES if rule not in checked]
    if json:
        listed = [
            {"id": entry.label, "findings": findings, "remarks": entry.remarks}
            for entry, findings in items
        ]
        print_json({"items": listed, "skipped": parsed.skipped, "not_checked": unchecked})
        return
    for entry, findings in items:
        _show_findings(entry.label, findings)
        _note_remarks(entry.label, entry.remarks, entry.notes)
    _note_skipped(parsed.skipped)
    blocked = sum(any(finding.blocks for finding in findings) for _, findings in items)
    show(f"\nItems: {len(items)}. Blocked: {blocked}. Not checked in full: {', '.join(unchecked)}.")


@app.command(name="tag")
def tag_items(file: Path, /, *, sheet: str | None = None, json: AsJson = False) -> None:
    """Give a file's questions a USMLE system, a discipline and a Bloom level. It needs no stack.

    Parameters
    ----------
    file
        CSV, XLSX, Word, QTI 1.2 or 2.1, Moodle XML, GIFT or Aiken.
    sheet
        The sheet to read, where several have the columns.
    """
    parsed = _read(file, sheet)
    _note_skipped(parsed.skipped)
    with closing(starter_vocabulary(note)) as vocabulary, progress_bars() as bars:
        tagger = OfflineTagger(vocabulary, note)
        items = list(map(tagger.tag, bars.track(parsed.entries)))
    if json:
        print_json({"items": items})
        return
    systems = OUTLINE[Axis.SYSTEM]
    disciplines = OUTLINE[Axis.DISCIPLINE]
    rows = [
        (item.id, systems[item.system], disciplines[item.discipline], str(item.bloom))
        for item in items
    ]
    print_table(("Question", "System", "Discipline", "Bloom"), rows)


@app.command
def convert(file: Path, /, *, to: ExportFormat, output: Output, sheet: str | None = None) -> None:
    """Write a file's single-answer questions in another format. It needs no stack.

    Parameters
    ----------
    sheet
        The sheet to read, where several have the columns.
    """
    parsed = _read(file, sheet)
    if output.exists() and output.samefile(file):
        raise BadInput("The output would replace the input.")
    parsed.skip_unfit()
    _note_skipped(parsed.skipped)
    if not parsed.entries:
        raise CommandFailed("No question could be converted, so nothing was written.")
    for entry in parsed.entries:
        _note_remarks(entry.label, entry.remarks, entry.notes)
    for loss in EXPORTS[to].losses(parsed):
        note(loss.message)
    _write(output, EXPORTS[to].write(parsed.entries, parsed.images))
    show(f"Wrote {output}. Items: {len(parsed.entries)}. Skipped: {len(parsed.skipped)}.")


@app.command(name="import")
def import_items(
    file: Path,
    /,
    *,
    course: str | None = None,
    apply: Switch = False,
    confirm: Confirm = None,
    approve: Switch = False,
    use: ItemUse = ItemUse.SECURE,
    sheet: str | None = None,
    json: AsJson = False,
) -> None:
    """Show what a file would add to a course's bank and, with --apply, queue it for review.

    Parameters
    ----------
    course
        The course's code, if you have several.
    approve
        Also approve, in your name, each of its drafts that has a key, was read faithfully and
        that no rule blocks. As you have not been shown an objective, it links them to none.
    """
    progress.require_files([file])
    if approve and not apply:
        raise BadInput("--approve needs --apply.")
    with signed_in() as api:
        path = f"/v1/courses/{(within := course_id(api, course))}/item-imports"
        form = {"apply": apply, "confirm": confirm, "use": use.value, "sheet": sheet}
        report = send_import(api, path, file, form)
        if apply:
            report = _examined(api, report) | {"changes": report["changes"]}
        if approve:
            report["approved"] = _approve(api, within, report["items"])
    if json:
        print_json(report)
        return
    show_preview(report)
    for remark in report["remarks"]:
        note(f"{file.name}: {remark}")
    for question in report["items"]:
        label = question["id"] or question["place"]
        _note_remarks(label, question["remarks"], question["notes"])
        if question["key_doubt"]:
            note(f"{label} needs a key. {question['key_doubt']}", style="yellow")
    _note_skipped([Skipped(**row) for row in report["skipped"]])
    counts = Counter(
        report["counts"], skipped=len(report["skipped"]), approved=report.get("approved", 0)
    )
    show(" ".join(f"{name.capitalize()}: {count}." for name, count in (+counts).items()))
    if unkeyed := sum(bool(question["key_doubt"]) for question in report["items"]):
        show(f"Drafts that need a key: {unkeyed}. Mark each in the bank, or correct the file.")
    show(next_step(report))
    if apply and not approve:
        show("`journey tasks --kind item` lists the questions to review.")


@app.command
def export(
    *,
    to: ExportFormat,
    output: Output,
    course: str | None = None,
    status: Literal["approved", "draft", "rejected", "retired"] = "approved",
    use: ItemUse | None = None,
    tag: str | None = None,
) -> None:
    """Write a course's items to a file."""
    with signed_in() as api:
        wanted = {"course": course_id(api, course), "status": status, "use": use, "tag": tag}
        given = {name: str(value) for name, value in wanted.items() if value}
        preview = api.get("/v1/item-exports", **given)
        if not preview["questions"]:
            raise CommandFailed(f"The course has no such {status} items, so nothing was written.")
        (chosen,) = (export for export in preview["formats"] if export["format"] == to)
        for loss in chosen["losses"]:
            note(loss["message"])
        if unkeyed := sum(1 for _ in api.all("/v1/items", **given, needs_key=True)):
            note(f"Left out, as they need a key: {unkeyed}.")
        _write(output, api.fetch("GET", f"/v1/item-exports/{to}", params=given))
    show(f"Wrote {output}.")


def _read(file: Path, sheet: str | None) -> ItemFile:
    progress.require_files([file])
    try:
        with file.open("rb") as stream:
            parsed = read_items(stream.read(MOST_FILE_BYTES + 1), sheet)
    except UnreadableItems as fault:
        raise BadInput(f"{file.name}: {fault}") from None
    for remark in parsed.remarks:
        note(f"{file.name}: {remark}")
    return parsed


def _write(output: Path, data: bytes) -> None:
    try:
        output.write_bytes(data)
    except OSError as error:
        raise CommandFailed(f"{output} can't be written: {error.strerror}.") from None


def _show_findings(label: str, findings: Sequence[Finding]) -> None:
    show(f"{label}: no findings" if not findings else label, "bold" if findings else "")
    for finding in findings:
        show(f"  {finding.rule} {finding.severity}: {finding.message}")


def _note_remarks(label: str, remarks: Sequence[str], notes: Sequence[str]) -> None:
    for remark in remarks:
        note(f"{label}: {remark}", style="yellow")
    for text in notes:
        note(f"{label}: {text}")


def _repeats(entries: Sequence[FileEntry]) -> list[list[Repeat]]:
    found = repeats_by_wording([(str(place), entry.item) for place, entry in enumerate(entries)])
    return [
        [
            repeat.model_copy(update={"item": entries[int(repeat.item)].label})
            for repeat in repeats
            if not only_share_a_case(entry.item, entries[int(repeat.item)].item)
        ]
        for entry, repeats in zip(entries, found, strict=True)
    ]


def _note_skipped(skipped: Sequence[Skipped]) -> None:
    for row in skipped:
        note(f"Skipped {row.place}{f' ({row.id})' if row.id else ''}: {row.reason}")


def _examined(api: Api, report: Json) -> Json:
    with progress_bars() as bars:
        row = bars.add_task("Items examined", total=report["waiting"])

        def is_over(now: Json) -> bool:
            bars.update(row, completed=report["waiting"] - now["waiting"])
            return bool(now["status"] != "examining")

        ended = poll(lambda: api.get(report["status_url"]), is_over)
    if ended["problem"]:
        raise CommandFailed(ended["problem"])
    return ended


def _approve(api: Api, course: str, imported: list[Json]) -> int:
    questions = {question["item"]: question for question in imported}
    labels = {}
    for item in api.all("/v1/items", course=course, status="draft"):
        if (question := questions.get(item["id"])) is None:
            continue
        label = question["id"] or question["place"]
        if reason := _why_left(item, question):
            note(f"{label} is left for review, as {reason}.")
        else:
            labels[item["task"]] = label
    tasks = set(labels)
    of_items = {"course": course, "kind": "item"}
    queued = poll(
        lambda: {task["id"]: task for task in api.all("/v1/review/tasks", **of_items)},
        lambda queued: tasks <= queued.keys(),
    )
    offered = {task: queued[task]["evidence"]["choices"] for task in tasks}
    linked = {task for task, choices in offered.items() if choices and choices[0]["id"] == STATED}
    if linked:
        note(f"Left for review, so that they keep the objectives that people chose: {len(linked)}.")
    unlinked = {task: NO_OBJECTIVE_CHOICE for task, choices in offered.items() if choices}
    versions = {task: queued[task]["version"] for task in tasks}
    decided = progress.decide_and_follow(
        api, sorted(tasks - linked), "approve", "Approved on import.", versions, unlinked
    )
    for left in decided["undecided"]:
        note(f"{labels[left['task']]}: {left['reason']}")
    if unlinked:
        note("None counts for an objective until you choose one on its page.")
    return sum(not decision["problem"] for decision in decided["decisions"])


def _why_left(item: Json, question: Json) -> str | None:
    if item["key_doubt"]:
        return "it needs a key"
    if item["remarks"] or question["remarks"]:
        return "part of it could not be read faithfully"
    if blocking := [rule for rule, status in item["rules"].items() if status == "blocks"]:
        return f"it is blocked by {', '.join(blocking)}"
    if item["edited_by"] and question["change"] not in ("added", "changed"):
        return "it has been edited here"
    return None
