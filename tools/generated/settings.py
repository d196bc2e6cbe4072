"""docs/reference/settings.md."""

from collections.abc import Mapping, Sequence
from typing import Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from journey_cli.api import OperatorSettings
from journey_runtime import Service
from journey_runtime.migrator import MigrationSettings
from journey_runtime.settings import BadSettings, Settings, variable
from tools.generated.markdown import code, fill, table

_BOUNDS = {"ge": "at least {}", "gt": "over {}", "le": "at most {}", "min_length": "{}+ characters"}


def page(services: Sequence[Service]) -> str:
    return fill(
        "settings.md",
        common=_table(Settings.model_fields),
        services="\n\n".join(map(_section, services)),
        commands=_table(OperatorSettings.model_fields | MigrationSettings.model_fields),
    )


def _section(service: Service) -> str:
    own = {
        name: field
        for name, field in service.settings.model_fields.items()
        if name not in Settings.model_fields or _row(name, field) != _common_row(name)
    }
    parts = [f"### {service.name}", f"Must be set: {code(_needed(service)) or 'nothing'}."]
    return "\n\n".join([*parts, _table(own)] if own else parts)


def _needed(service: Service) -> list[str]:
    """The wiring decides some of them, so the service itself is asked what it misses."""
    try:
        service.load_settings({})
    except BadSettings as refusal:
        names = map(variable, service.settings.model_fields)
        return [name for name in names if f"{name} (or " in str(refusal)]
    return []


def _table(fields: Mapping[str, FieldInfo]) -> str:
    return table(("Variable", "Default", "Meaning"), (_row(*field) for field in fields.items()))


def _common_row(name: str) -> tuple[str, str, str]:
    return _row(name, Settings.model_fields[name])


def _row(name: str, field: FieldInfo) -> tuple[str, str, str]:
    if not field.description:
        raise ValueError(f"The setting {name} needs a docstring.")
    return f"`{variable(name)}`", _default(field), f"{field.description} {_limits(field)}"


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    if value in (None, "", (), {}):
        return ""
    return f"`{str(value).lower() if isinstance(value, bool) else value}`"


def _limits(field: FieldInfo) -> str:
    if get_origin(field.annotation) is Literal:
        return f"One of {code(get_args(field.annotation))}."
    limits = [
        wording.format(getattr(constraint, bound))
        for constraint in field.metadata
        for bound, wording in _BOUNDS.items()
        if hasattr(constraint, bound)
    ]
    return f"{', '.join(limits).capitalize()}." if limits else ""
