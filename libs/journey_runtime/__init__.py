"""What every service stands on: settings, Postgres, Kafka, jobs, HTTP, tokens and telemetry.

Each name loads on first use, so that an offline command imports no store's client.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from journey_contracts.base import Event as Event
    from journey_runtime.context import ServiceContext as ServiceContext
    from journey_runtime.failures import Hopeless as Hopeless
    from journey_runtime.failures import Unavailable as Unavailable
    from journey_runtime.failures.problems import Problem as Problem
    from journey_runtime.failures.problems import forbidden as forbidden
    from journey_runtime.failures.problems import found as found
    from journey_runtime.failures.problems import not_found as not_found
    from journey_runtime.jobs.run import JobRun as JobRun
    from journey_runtime.runtime import Runtime as Runtime
    from journey_runtime.service import Service as Service
    from journey_runtime.work import Job as Job
    from journey_runtime.work import Work as Work
else:
    _MODULES = {
        "Event": "journey_contracts.base",
        "Job": "journey_runtime.work",
        "JobRun": "journey_runtime.jobs.run",
        "Runtime": "journey_runtime.runtime",
        "Service": "journey_runtime.service",
        "ServiceContext": "journey_runtime.context",
        "Work": "journey_runtime.work",
        **dict.fromkeys(("Hopeless", "Unavailable"), "journey_runtime.failures"),
        **dict.fromkeys(
            ("Problem", "forbidden", "found", "not_found"), "journey_runtime.failures.problems"
        ),
    }
    __all__ = sorted(_MODULES)

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)
