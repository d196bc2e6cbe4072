"""Shows review tasks, and keeps which version of each was shown, so that a decision names it."""

import json
from collections.abc import Mapping, Sequence
from textwrap import indent

from journey_cli.api import Json
from journey_contracts.documents import Place
from journey_runtime.terminal import show
from journey_stack.home import Home, home_path

_FILE = "shown-tasks.json"
_MOST_KEPT = 5000


def shown_versions() -> dict[str, int]:
    file = home_path() / _FILE
    return dict(json.loads(file.read_bytes())) if file.exists() else {}


def note_shown(tasks: Sequence[Json]) -> None:
    latest = {task["id"]: task["version"] for task in tasks}
    earlier = [pair for pair in shown_versions().items() if pair[0] not in latest]
    kept = dict([*earlier, *latest.items()][-_MOST_KEPT:])
    Home.from_environment().write_private(_FILE, json.dumps(kept))


def show_task(task: Json, staff: Mapping[str, str]) -> None:
    show(f"{task['id']}  {task['title']}  ({task['kind'].replace('_', ' ')})", style="bold")
    evidence = task["evidence"]
    if task["flag"]:
        show(f"  {task['flag']['reason']}", style="yellow")
    if evidence["summary"] not in task["title"] and (evidence["options"] or evidence["choices"]):
        show(indent(evidence["summary"], "  "))
    for detail in evidence["details"]:
        show(f"  {detail['label']}: {detail['text']}")
    if evidence["proposed_by"] in staff:
        show(f"  By: {staff[evidence['proposed_by']]}")
    show_choices(task)
    for option in evidence["options"]:
        show(f"  {'*' if option['correct'] else '-'} {option['text']}")
    for excerpt in evidence["excerpts"]:
        show(f'  "{excerpt["quote"]}" ({Place.model_validate(excerpt).cited_in("") or "no page"})')
    for change in evidence.get("source_changes", ()):
        show(f'  Before: "{change["before"]["quote"]}"')
        show(
            f'  Now: "{change["after"]["quote"]}"' if change["after"] else "  Now: nothing like it"
        )


def show_choices(task: Json) -> None:
    evidence = task["evidence"]
    for number, choice in enumerate(evidence["choices"], 1):
        score = "" if choice["confidence"] is None else f" ({choice['confidence']:.2f})"
        mark = "  [preselected]" if number == 1 and not evidence["needs_choice"] else ""
        show(f"  {number}. {choice['label']}{score}{mark}")
    if evidence["needs_choice"]:
        show("  None is a close fit, so an approval needs --choice.")
