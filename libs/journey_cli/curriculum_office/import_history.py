"""`journey imports`: the history of imports of every kind, and undoing one."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, get_args
from uuid import UUID

from cyclopts import App, Parameter

from journey_cli.api import Api, ApiRefused, Json
from journey_cli.errors import BadInput, CommandFailed
from journey_cli.sign_in import course_id, signed_in
from journey_contracts.imports import History
from journey_runtime.terminal import AsJson, Switch, print_json, print_table, show

app = App(name="imports", help="List imports, show what one changed, or undo it.")

Confirm = Annotated[
    str | None, Parameter(help="The code that a dry run prints, if a change needs confirming.")
]
_LARGEST_PAGE = 10_000
_REVERSED = {"added": "removed", "removed": "added", "changed": "changed"}


@app.default
@app.command(name="list")
def list_imports(*, course: str | None = None, json: AsJson = False) -> None:
    """List those that you may see, the latest first.

    Parameters
    ----------
    course
        Only those of the course with this code.
    """
    records: list[Json] = []
    with signed_in() as api:
        within = course_id(api, course) if course else None
        for history in get_args(History):
            try:
                records += api.all(f"/v1/import-history/{history}", course=within)
            except ApiRefused as refusal:
                if refusal.status not in (403, 404):
                    raise
    records.sort(key=lambda record: record["imported_at"], reverse=True)
    if json:
        print_json(records)
        return
    for record in records:
        show(f"{record['id']}  {_summary(record)}")
    if not records:
        show("Nothing has been imported yet.")


@app.command(name="show")
def show_import(import_id: UUID, /, *, json: AsJson = False) -> None:
    """Show each row that an import changed, with its old and new values."""
    with signed_in() as api:
        path, record = _find(api, import_id)
        changes = list(api.all(f"{path}/changes"))
    if json:
        print_json(record | {"changes": changes})
        return
    show(_summary(record), "bold")
    for change in changes:
        _show_change(change)
        if change["undone"]:
            show("    This has been taken back.")


@app.command
def undo(
    import_id: UUID,
    /,
    *,
    apply: Switch = False,
    confirm: Switch = False,
    json: AsJson = False,
) -> None:
    """Show what an undo would take back and what would stay and, with --apply, do it.

    Parameters
    ----------
    confirm
        Go ahead although it changes a term that has ended.
    """
    with signed_in() as api:
        path, _ = _find(api, import_id)
        report = api.get(f"{path}/undo", limit=500)
        steps = report["items"]
        cursor = report["next"]
        while cursor:
            page = api.get(f"{path}/undo", limit=500, cursor=cursor)
            steps += page["items"]
            cursor = page["next"]
        if apply and report["cautions"] and not confirm:
            advice = "Nothing was undone. If that is what you mean, add --confirm."
            raise BadInput(" ".join([*report["cautions"], advice]))
        if apply:
            report = api.post(f"{path}/undo?confirm={confirm}", {"shown": report["fingerprint"]})
    if json:
        print_json(report | {"items": steps, "next": None})
        return
    for step in steps:
        _show_change(step, backwards=not step["stays"])
        if step["stays"]:
            show(f"    This stays. {step['stays']}", "yellow")
        elif step["undo_remark"]:
            show(f"    {step['undo_remark']}")
    for caution in report["cautions"]:
        show(caution, "yellow")
    flags = "--apply --confirm" if report["cautions"] else "--apply"
    ending = "" if apply else f" This was a preview. Add {flags} to undo it."
    show(f"Taken back: {report['taken_back']}. Staying: {report['staying']}.{ending}", "bold")


def send_import(api: Api, path: str, file: Path, form: Json) -> Json:
    """Its report lists every change."""
    report = api.upload(path, file, **form, limit=_LARGEST_PAGE)
    if report["id"] and len(report["changes"]) < report["total_changes"]:
        report["changes"] = list(api.all(f"{_find(api, report['id'])[0]}/changes"))
    while not report["id"] and (offset := len(report["changes"])) < report["total_changes"]:
        more = api.upload(path, file, **form, limit=_LARGEST_PAGE, offset=offset)
        if more["fingerprint"] != report["fingerprint"]:
            raise CommandFailed("Something changed while the file was checked. Check it again.")
        report["changes"] += more["changes"]
    return report


def show_preview(report: Json) -> None:
    """What needs confirming comes last, where it stays in sight."""
    if report["matches"]:
        rows = [
            (match["row"] or "", match["written"], match["matched_name"] or "no match")
            for match in report["matches"]
        ]
        print_table(("Row", "In the file", "Matched to"), rows)
    for change in sorted(report["changes"], key=lambda change: bool(change["to_confirm"])):
        _show_change(change)
        if change["to_confirm"]:
            show(f"    {change['to_confirm']}", "yellow")
    for caution in report["cautions"]:
        show(caution, "yellow")


def next_step(report: Json) -> str:
    if report["id"]:
        return f"Imported. `journey imports undo {report['id']}` takes it back."
    if report["confirmation"]:
        return (
            "This was a dry run. Read the warnings above and, if they are what you mean, add "
            f"--apply --confirm {report['confirmation']}"
        )
    return "This was a dry run. Add --apply to import it."


def _find(api: Api, import_id: UUID) -> tuple[str, Json]:
    for history in get_args(History):
        path = f"/v1/import-history/{history}/{import_id}"
        try:
            return path, api.get(path)
        except ApiRefused as refusal:
            if refusal.status not in (403, 404):
                raise
    raise BadInput("There is no such import. `journey imports` lists them.")


def _summary(record: Json) -> str:
    when = datetime.fromisoformat(record["imported_at"]).astimezone()
    return (
        f"{when:%Y-%m-%d %H:%M %Z}  {record['kind']}  {record['filename']}  "
        f"by {record['imported_by_name'] or 'someone unknown'}  "
        f"changes: {record['total_changes']}  {record['status'].replace('_', ' ')}"
    )


def _show_change(change: Json, *, backwards: bool = False) -> None:
    action = _REVERSED[change["action"]] if backwards else change["action"]
    where = f"row {change['row']}, " if change["row"] else ""
    matched = f", matched to {change['matched_name']}" if change["matched_name"] else ""
    show(f"{action.capitalize()}: {change['label']} ({where}{change['what']}){matched}")
    for field in change["fields"]:
        old, new = (field["new"], field["old"]) if backwards else (field["old"], field["new"])
        values = f"{old or '(nothing)'} -> {new or '(nothing)'}"
        show(f"    {field['name']}: {values if action == 'changed' else old or new}")
    if change["remark"] and not backwards:
        show(f"    {change['remark']}")
