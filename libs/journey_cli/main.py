"""The command tree. A command's module is imported only when that command runs."""

import gc
import logging
import os
import sys
from collections.abc import Container
from importlib import metadata

from cyclopts import App, CycloptsError, Group

from journey_cli.errors import CommandFailed, report_and_exit
from journey_cli.local.saved_settings import saved_settings

_COMMANDS = {
    "On this machine": {
        "demo": ("demo.command:demo", "Go from a lecture to a question and a standard."),
        "up": ("local.commands:up", "Start the stores and the services."),
        "down": ("local.commands:down", "Stop them. The data stays."),
        "status": ("local.commands:status", "Show what is running."),
        "logs": ("local.logs:logs", "Show what the services or a store have logged."),
    },
    "As a teacher": {
        "login": ("teacher.commands:login", "Sign in."),
        "upload": (
            "teacher.commands:upload",
            "Send files to a course, and follow them into the graph.",
        ),
        "search": ("teacher.commands:search", "Find passages by meaning, words and concepts."),
        "tasks": ("teacher.commands:tasks", "List the review queue."),
        "decide": ("teacher.commands:decide", "Approve, reject or undo tasks."),
        "generate": (
            "teacher.drafting_commands:generate",
            "Draft a question on a confirmed concept.",
        ),
        "batch": ("teacher.drafting_commands:batch", "Plan, price and draft many questions."),
    },
    "As a curriculum office": {
        "import": ("curriculum_office.commands:import_table", "Check or import a spreadsheet."),
        "imports": (
            "curriculum_office.import_history:app",
            "List imports, show what one changed, or undo it.",
        ),
        "export": (
            "curriculum_office.commands:export_table",
            "Write courses, ILOs, objectives or people as CSV.",
        ),
        "chain": (
            "curriculum_office.commands:chain",
            "Show who approved each link from a passage to a standard.",
        ),
    },
    "As an operator": {
        "run": ("operator.services:run", "Run one service, or all, in the foreground."),
        "migrate": ("operator.services:migrate", "Create or update the roles, schemas and topics."),
        "download": ("operator.services:download", "Fetch the embedding model and the vocabulary."),
        "secrets": ("operator.secrets:secrets", "Print new secrets for a deployment."),
        "doctor": ("doctor.command:doctor", "Name what is wrong, and the cure."),
        "topics": ("topics.commands:app", "Set Kafka's topics up, and print the ACLs."),
        "backup": ("backups.commands:backup", "Write all schools' data to one file."),
        "restore": ("backups.commands:restore", "Fill an empty installation from a backup."),
        "dlq": ("operator.dead_letters:app", "List, retry or discard dead letters."),
        "republish": (
            "operator.republish:republish",
            "Send services' present state to Kafka again.",
        ),
    },
}

# The others need every service: a backup or an ACL list of one service would pass for a whole one.
_COMMANDS_OF_ONE_SERVICE = {"run", "migrate", "download"}


def build_app(only: Container[str] | None = None) -> App:
    app = App(
        name="journey",
        help="Journey OS turns lectures into a confirmed knowledge graph and cited exam questions.",
        version=lambda: metadata.version("journey-os"),
    )
    for order, (title, commands) in enumerate(_COMMANDS.items()):
        group = Group(title, sort_key=order)
        for name, (target, summary) in commands.items():
            if only is None or name in only:
                app.command(f"journey_cli.{target}", name=name, help=summary, group=group)
    for entry in metadata.entry_points(group="journey.commands"):
        app.command(
            entry.value,
            name=entry.name,
            group="From the services",
            help=f"See `journey {entry.name} --help`.",
        )
    return app


def main_of_one_service() -> None:
    """The `journey` of an environment that `make service` has made."""
    main(_COMMANDS_OF_ONE_SERVICE)


def main(only: Container[str] | None = None) -> None:
    # Imports and batches of events make many objects, and the default collects far too often.
    gc.set_threshold(20_000, 10, 20)
    # A command reports its own failures. Only `run` has a log, and sets it up itself.
    logging.getLogger().addHandler(logging.NullHandler())
    # The local commands write these settings, and the others run with them.
    if not set(sys.argv[1:2]) & set(_COMMANDS["On this machine"]):
        os.environ.update(saved_settings(os.environ))
    try:
        build_app(only)(exit_on_error=False)
    except CycloptsError:
        raise SystemExit(CommandFailed.BAD_INPUT) from None
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    except Exception as error:
        report_and_exit(error)
