"""docs/reference/calls.md."""

from collections.abc import Sequence

from journey_contracts.calls import all_endpoints
from journey_runtime import Service
from tools.generated.markdown import code, fill, table


def page(services: Sequence[Service]) -> str:
    arrows = [f"    {service.name} --> {owner}" for service in services for owner in service.calls]
    endpoints = sorted(all_endpoints(), key=lambda endpoint: (endpoint.owner, endpoint.path))
    return fill(
        "calls.md",
        pairs=str(len(arrows)),
        arrows="\n".join(arrows),
        endpoints=table(
            ("Owner", "Path", "Request", "Callers"),
            (
                (
                    endpoint.owner,
                    code([endpoint.path]),
                    code([endpoint.request.__name__]),
                    ", ".join(endpoint.callers),
                )
                for endpoint in endpoints
            ),
        ),
        read_models=table(
            ("Service", "Keeps the latest"),
            (
                (service.name, code(event.__name__ for event in service.read_models))
                for service in services
                if service.read_models
            ),
        ),
    )
