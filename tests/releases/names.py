"""The names that a script, a deployment or a service of someone else's can depend on."""

import importlib
import inspect
import pkgutil

from journey_cli.api import OperatorSettings
from journey_cli.main import build_app
from journey_runtime.migrator import MigrationSettings
from journey_runtime.settings import variable
from tests.releases.recorded import services

_PACKAGES = "journey_contracts", "journey_runtime"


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
    for name in (each for each in app if not each.startswith("-")):
        yield from _commands(app[name], f"{words} {name}")


def _python():
    for package in map(importlib.import_module, _PACKAGES):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            yield from _members(importlib.import_module(found.name), found.name, found.name)


def _members(owner, module, path):
    for name, member in vars(owner).items():
        member = getattr(member, "__func__", member)
        is_public = name == "__init__" or not name.startswith("_")
        if not is_public or getattr(member, "__module__", None) != module:
            continue
        if inspect.isfunction(member):
            yield f"{path}.{name}"
            yield from (f"{path}.{name}({each})" for each in inspect.signature(member).parameters)
        elif inspect.isclass(member) and member.__name__ == name:
            yield f"{path}.{name}"
            yield from (f"{path}.{name}.{each}" for each in getattr(member, "model_fields", ()))
            yield from _members(member, module, f"{path}.{name}")
