"""Quality on real teaching files, with the built-in providers. Exits with 1 on a missed target."""

import sys
from importlib import import_module

from journey_runtime.observability.logs import log_as_json
from journey_runtime.terminal import note
from tests.evaluation.figures import print_figures
from tests.shared_data import SHARED_DATA

# Each is a module here, whose figures() yields its rows.
PARTS = (
    *("files", "objectives", "concepts", "mapping", "fit", "sessions", "terms", "search"),
    *("topics", "prompts", "flaws", "tags", "drafter", "students", "prerequisites"),
    "main_concepts",
)


def main(chosen):
    if unknown := set(chosen) - set(PARTS):
        note(f"There is no part {min(unknown)!r}. Choose from {', '.join(PARTS)}.")
        return 2
    if not (SHARED_DATA / "documents").is_dir():
        note("The real teaching files are absent. Set JOURNEY_TEST_DATA to their folder.")
        return 2
    log_as_json("error")
    figures = []
    for part in chosen or PARTS:
        note(f"Measuring {part}")
        figures += import_module(f"tests.evaluation.{part}").figures()
    return print_figures(figures)


sys.exit(main(sys.argv[1:]))
