"""journey republish."""

import asyncio
import os
from collections.abc import Sequence
from uuid import UUID

from journey_cli.api import as_operator
from journey_cli.operator.services import chosen_services
from journey_runtime import Service
from journey_runtime.jobs.republish import queue_states
from journey_runtime.replica import Replica
from journey_runtime.terminal import AsJson, print_json, print_table, progress_bars


def republish(*services: str, institution: UUID | None = None, json: AsJson = False) -> None:
    """Send the present state of the given services, or of all, to Kafka again.

    This fills a service that is new or was restored. Those that are up to date pass over it.

    Parameters
    ----------
    institution
        Only this one. Without it, the list comes from the API, with the operator's secret.
    """
    if institution is None:
        with as_operator(os.environ) as api:
            institutions = [UUID(school["id"]) for school in api.all("/v1/institutions")]
    else:
        institutions = [institution]
    owners = [service for service in chosen_services(services) if service.republish]
    counts = asyncio.run(_republish(owners, institutions))
    if json:
        print_json({"events": counts})
    else:
        print_table(("Service", "Events queued"), counts.items())


async def _republish(services: Sequence[Service], institutions: Sequence[UUID]) -> dict[str, int]:
    counts = dict.fromkeys((service.name for service in services), 0)
    with progress_bars() as bars:
        for service in services:
            async with Replica(service, service.load_settings(os.environ)) as runtime:
                await runtime.open()
                for institution in bars.track(institutions, description=service.name):
                    assert service.republish is not None
                    async with runtime.work(institution) as work:
                        counts[service.name] += await queue_states(work, service.republish)
    return counts
