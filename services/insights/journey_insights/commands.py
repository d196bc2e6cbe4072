"""`journey insights`: coverage, reports and data quality, through the public API."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, groupby, repeat
from pathlib import Path
from typing import Annotated

import cyclopts

from journey_cli.api import Api, Json, poll
from journey_cli.curriculum_office.commands import Framework
from journey_cli.errors import BadInput, CommandFailed
from journey_cli.sign_in import course_id, signed_in
from journey_runtime.terminal import AsJson, note, print_json, print_table, show

app = cyclopts.App(name="insights", help="Show coverage, issue a report, or check the data.")

Course = Annotated[str | None, cyclopts.Parameter(help="A course's code. By default, all yours.")]
Unit = Annotated[str | None, cyclopts.Parameter(help="The name of a program, a year or a block.")]
Year = Annotated[str | None, cyclopts.Parameter(help="Such as 2026-27. By default, the present.")]

_MOST_LISTED = 10


def _scope_filters(api: Api, course: str | None, unit: str | None, school_year: str | None) -> Json:
    filters = {"course": course and course_id(api, course), "school_year": school_year}
    if unit:
        units = api.listed("/v1/units")
        named = [
            option["id"]
            for option in units
            if unit.casefold() in (option["id"], option["name"].casefold())
        ]
        if len(named) != 1:
            known = ", ".join(f"{option['name']} ({option['id']})" for option in units) or "none"
            fault = f"{len(named)} units are called {unit}. The school has: {known}."
            raise BadInput(fault)
        filters["unit"] = named[0]
    return filters


def _heatmap_rows(heatmap: Json) -> Iterator[tuple[str, str, str, str]]:
    """A grid with whole titles fits no terminal, so a system's empty cells are put together."""
    legend = heatmap["legend"]
    for system, cells in groupby(heatmap["cells"], lambda cell: cell["system"]):
        rows = []
        empty = defaultdict(list)
        for cell in cells:
            name = heatmap["disciplines"][cell["discipline"]]
            if cell["concepts"]:
                share = f"{cell['tested']}/{cell['concepts']}"
                rows.append((name, share, legend[cell["shade"]]["mark"]))
            else:
                empty[legend[cell["shade"]]["mark"]].append(name)
        marks = sorted(empty, key=lambda mark: len(empty[mark]))
        rows += [(name, "", mark) for mark in marks[:-1] for name in empty[mark]]
        rows += [("All others" if rows else "All", "", mark) for mark in marks[-1:]]
        titles = chain([heatmap["systems"][system]], repeat(""))
        yield from ((title, *row) for title, row in zip(titles, rows, strict=False))


def _show_scope(scope: Json) -> None:
    show(", ".join(filter(None, [scope["name"], scope["school_year"]])), style="bold")
    if ended := [f"{course['code']} {course['recorded_at'][:10]}" for course in scope["ended"]]:
        show(f"Ended, and shown as recorded on these days (UTC): {', '.join(ended)}")


@app.command
def coverage(
    *, course: Course = None, unit: Unit = None, school_year: Year = None, json: AsJson = False
) -> None:
    """Show the USMLE heatmap, and the gaps that matter most."""
    with signed_in() as api:
        heatmap = api.get("/v1/coverage/heatmap", **_scope_filters(api, course, unit, school_year))
    if json:
        print_json(heatmap)
    else:
        show_heatmap(heatmap)


def show_heatmap(heatmap: Json) -> None:
    _show_scope(heatmap["scope"])
    print_table(("System", "Discipline", "Tested", "Gap"), _heatmap_rows(heatmap))
    show(heatmap["explanation"])
    for key in heatmap["legend"].values():
        show(f"{key['mark']}: {key['meaning']}")
    for remark in heatmap["notes"]:
        show(remark)
    gaps = [cell for cell in heatmap["cells"] if cell["priority"]]
    for gap in sorted(gaps, key=lambda cell: -cell["priority"])[:5]:
        place = f"{heatmap['systems'][gap['system']]}, {heatmap['disciplines'][gap['discipline']]}"
        show(f"Gap: {place} (priority {gap['priority']:.2f})")


@app.command
def compliance(
    framework: Framework = "lcme",
    /,
    *,
    course: Course = None,
    unit: Unit = None,
    school_year: Year = None,
    json: AsJson = False,
) -> None:
    """Show how far the verified map covers each entry of a framework."""
    with signed_in() as api:
        filters = _scope_filters(api, course, unit, school_year)
        reply = api.get(f"/v1/compliance/{framework}", **filters)
    if json:
        print_json(reply)
        return
    _show_scope(reply["scope"])
    shown = ("code", "title", "colour", "ilos", "assessed_ilos", "items_sat", "items_banked")
    header = ("", reply["name"], "Coverage", "ILOs", "Assessed", "Items sat", "Banked")
    entries = (entry for entry in reply["entries"] if entry["colour"] != "apart")
    print_table(header, ([entry[name] for name in shown] for entry in entries))
    if apart := reply["colours"]["apart"]:
        show(f"Elements that objectives can't evidence: {apart}")
    show(reply["caveat"])


@app.command
def report(
    *files: Path,
    hours: Path | None = None,
    topics_file: Path | None = None,
    framework: Annotated[list[Framework] | None, cyclopts.Parameter(negative="")] = None,
    standard: Annotated[list[str] | None, cyclopts.Parameter(negative="")] = None,
    topic: Annotated[list[str] | None, cyclopts.Parameter(negative="")] = None,
    title: str | None = None,
    course: Course = None,
    unit: Unit = None,
    school_year: Year = None,
) -> None:
    """Issue a report, which the school keeps, and write it to files.

    Parameters
    ----------
    files
        Each ends in .pdf, .docx or .csv.
    hours
        Also write its hours by method and by course to this CSV file.
    topics_file
        Also write where each topic is taught to this CSV file.
    framework
        LCME by default. Give it again for more.
    standard
        Only this standard or element, such as 7 or 7.2. Give it again for more.
    topic
        Say where this topic is taught. Give it again for more.
    """
    if not files or any(file.suffix.lower() not in (".pdf", ".docx", ".csv") for file in files):
        raise BadInput("Name files that end in .pdf, .docx or .csv.")
    if topics_file and not topic:
        raise BadInput("Name at least one --topic to go with --topics-file.")
    formats = {file: file.suffix.lower()[1:] for file in files}
    formats |= {file: part for file, part in ((hours, "hours"), (topics_file, "topics")) if file}
    if lost := [file for file in formats if not file.parent.is_dir()]:
        raise BadInput(f"There is no folder {lost[0].parent}.")
    with signed_in() as api:
        options = _scope_filters(api, course, unit, school_year)
        options |= {"frameworks": framework, "standards": standard, "title": title, "topics": topic}
        given = {name: value for name, value in options.items() if value}
        url = api.post("/v1/reports", given)["status_url"]
        note("Preparing the report")
        issued = poll(lambda: api.get(url), lambda state: state["status"] != "preparing")
        if issued["problem"]:
            raise CommandFailed(issued["problem"])
        for file, file_format in formats.items():
            file.write_bytes(api.fetch("GET", f"{url}/files/{file_format}"))
            show(f"Wrote {file}")
    if behind := issued["issue"]["unsynced_changes"]:
        note(f"The graph lacked {behind} changes, and the report says so.", style="yellow")


@app.command
def scan(*, json: AsJson = False) -> None:
    """As an admin, run the nightly scan now and list what it finds."""
    with signed_in() as api:
        url = api.post("/v1/scans", {})["status_url"]
        note("Scanning")
        done = poll(lambda: api.get(url), lambda state: state["status"] != "running")
        if done["problem"]:
            raise CommandFailed(done["problem"])
        findings = list(api.all("/v1/findings"))
    if json:
        print_json({"counts": done["counts"], "findings": findings})
        return
    for rule, count in done["counts"].items():
        show(f"{rule}: {count}", style="bold")
        for finding in [finding for finding in findings if finding["rule"] == rule][:_MOST_LISTED]:
            show(f"  {finding['message']} {finding['fix']['advice']}")
            show(f"    {finding['fix']['method']} {finding['fix']['path']}", style="dim")
        if count > _MOST_LISTED:
            show(f"  And {count - _MOST_LISTED} more, which --json lists.")


@app.command
def setup(*, json: AsJson = False) -> None:
    """As an admin, see how far the school has come and what to do next."""
    with signed_in() as api:
        checklist = api.get("/v1/setup")
    if json:
        print_json(checklist)
        return
    courses = checklist["courses"]
    rows = (
        ("done" if row["is_done"] else "", row["title"], f"{row['courses_done']} of {courses}")
        for row in checklist["steps"]
    )
    print_table(("", "Step", "Courses"), rows)
    if step := checklist["next"]:
        show(f"Next: {step['advice']} ({step['method']} {step['path']})", style="bold")
