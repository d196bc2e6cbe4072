"""The names that a script, a deployment or a service of someone else's can depend on."""

import journey_contracts
import journey_runtime
from journey_cli.api import OperatorSettings
from journey_cli.main import build_app
from journey_contracts.catalogue import EVENTS
from journey_runtime.migrator import MigrationSettings
from journey_runtime.settings import variable
from tests.releases.recorded import services

# What the docs show to someone who writes a service. Every other Python name may change.
_DOCUMENTED = (
    *("Service", "Service.name", "Service.migrations", "Service.consumes"),
    *("Work", "Work.project", "Job", "Job.watched", "Unavailable", "Hopeless"),
    *("Event", "Event.refusal", "Event.senders"),
)


def public_names():
    return sorted({*_settings(), *_commands(build_app(), "journey"), *_python()})


def _settings():
    yield from map(variable, OperatorSettings.model_fields | MigrationSettings.model_fields)
    for service in services():
        yield from (variable(name, service.name) for name in service.settings.model_fields)


def _commands(app, words):
    yield words
    if app.default_command:
        for argument in app.assemble_argument_collection():
            yield from (f"{words} {name}" for name in argument.names)
    for name in (word for word in app if not word.startswith("-")):
        yield from _commands(app[name], f"{words} {name}")


def _python():
    for name in _DOCUMENTED:
        owner, _, member = name.partition(".")
        exported = getattr(journey_runtime, owner)
        if not member or member in {*dir(exported), *exported.__annotations__}:
            yield f"journey_runtime.{name}"
    for event in EVENTS:
        yield f"journey_contracts.{getattr(journey_contracts, event.__name__).__name__}"
