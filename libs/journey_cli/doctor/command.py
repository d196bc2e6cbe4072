import asyncio
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress

from journey_cli.doctor.disks import check_disks
from journey_cli.doctor.findings import Checkup
from journey_cli.doctor.kafka import IF_UNASSIGNED, check_kafka
from journey_cli.doctor.postgres import check_postgres
from journey_cli.operator.services import chosen_services
from journey_graph.connection import Neo4jSettings, connect_to_graph
from journey_runtime import Problem, Service, Unavailable
from journey_runtime.client import ServiceClient
from journey_runtime.settings import Settings, load_settings, variable
from journey_runtime.terminal import AsJson, print_json, show
from journey_stack.home import home_path

_PATIENCE_SECONDS = 5
_IF_DOWN = "Start it, or mend what it waits for. Its log says what."


async def doctor(*services: str, json: AsJson = False) -> int:
    """Check the settings, the stores and the services. Exits with 1 if something is wrong.

    It changes nothing. It checks the services that are given, or else those in
    JOURNEY_SERVICE_URLS, and needs their settings.
    """
    checkup = Checkup()
    await examine(checkup, services, os.environ)
    if json:
        print_json({"checked": checkup.checked, "findings": checkup.findings})
        return int(checkup.has_faults)
    for finding in checkup.findings:
        show(f"{finding.part}{' (advice)' * finding.is_advice}: {finding.problem}", "bold")
        show(f"  {finding.cure}")
    if not checkup.has_faults:
        show(f"All is working. Checked: {', '.join(checkup.checked)}.")
    return int(checkup.has_faults)


async def examine(checkup: Checkup, names: Sequence[str], environment: Mapping[str, str]) -> None:
    if not environment.get(variable("service_urls")):
        problem = f"There is none in {home_path()}, and {variable('service_urls')} is not set"
        cure = "Run `journey up`, or set the installation's settings."
        checkup.found("Installation", problem, cure)
        return
    wired = []
    with checkup.of("Settings", ""):
        deployed = list(load_settings(Settings, environment).service_urls)
        for service in chosen_services(names or deployed):
            with checkup.of(service.name, ""):
                wired.append((service, service.load_settings(environment)))
    await check_postgres(checkup, wired)
    if any(service.uses_kafka for service, _ in wired):
        await check_kafka(checkup, environment, wired)
    if readers := [service for service, own in wired if isinstance(own, Neo4jSettings)]:
        cure = "Start it (`journey up` on one machine), or mend JOURNEY_NEO4J_URL."
        with checkup.of("Neo4j", cure):
            async with connect_to_graph(load_settings(Neo4jSettings, environment, readers[0].name)):
                pass
    await asyncio.gather(*(_check_service(checkup, *pair) for pair in wired))
    down = [finding for finding in checkup.findings if finding.cure == _IF_DOWN]
    # A service that is down reads nothing, which need not be said too.
    stopped = {finding.part for finding in down}
    checkup.findings = [
        finding
        for finding in checkup.findings
        if not (finding.cure == IF_UNASSIGNED and finding.part in stopped)
    ]
    if len(down) == len(wired) > 1:
        checkup.findings = [finding for finding in checkup.findings if finding not in down]
        cure = "Start them (`journey up` on one machine), or mend JOURNEY_SERVICE_URLS."
        checkup.found("Services", f"None is ready: {down[0].problem}", cure)
    check_disks(checkup, environment)


async def _check_service(checkup: Checkup, service: Service, settings: Settings) -> None:
    client = ServiceClient(service.name, settings)
    try:
        with checkup.of(service.name, _IF_DOWN):
            await client.send(service.name, "GET", "/readyz", timeout=_PATIENCE_SECONDS)
            if settings.secret is not None and service.calls:
                await _check_secret(checkup, client, service.name)
    finally:
        await client.close()
    if service.files is not None:
        with checkup.of(f"{service.name}'s files", "Mend the folder, or the AWS_* settings."):
            async with service.files(settings) as files:
                await files.names()


async def _check_secret(checkup: Checkup, client: ServiceClient, service: str) -> None:
    try:
        # That accounts is down is a finding of its own.
        with suppress(Unavailable):
            await client.fetch_certificate()
    except Problem:
        cure = "Give accounts its SHA-256 in JOURNEY_SECRET_DIGESTS, as `journey secrets` does."
        checkup.found(service, f"accounts refuses {variable('secret', service)}", cure)
