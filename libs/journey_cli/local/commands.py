"""journey up, down and status."""

import hashlib
import json as jsonlib
import os
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import httpx2
from cyclopts import Parameter

from journey_cli.local.saved_settings import not_overridden, save_settings, saved_settings
from journey_cli.local.wiring import wire
from journey_runtime import Service
from journey_runtime.registry import load_service, service_names
from journey_runtime.settings import variable
from journey_runtime.terminal import AsJson, note, print_json, print_table, show
from journey_stack import processes, stores
from journey_stack.home import Home, withdrawals_path

SERVICES = "services"
_READY_SECONDS = 180
_STARTED_WITH = "run/services.settings"


def up(
    *,
    stores_only: Annotated[bool, Parameter(negative="")] = False,
    json: AsJson = False,
) -> None:
    """Start the stores and the services, installing what is missing.

    Parameters
    ----------
    stores_only
        Leave the services to `journey run`.
    """
    home = Home.from_environment()
    url = bring_up(home, note, stores_only)[variable("url")]
    if json:
        print_json({"url": url})
    elif stores_only and processes.running(home, SERVICES) is not None:
        show("The stores are up, and the services are still running from an earlier `journey up`.")
        show("To run them yourself, run `journey down`, and then this command again.")
    elif stores_only:
        show("The stores are up. Start the services with `journey run all`, or one at a time.")
    else:
        show(f"Journey OS is up. The web app is at {url}, and the API's docs are at {url}/docs")
        show("To found a school: journey accounts bootstrap EMAIL --name NAME --school NAME")


def bring_up(
    home: Home, report: Callable[[str], None], stores_only: bool = False
) -> dict[str, str]:
    """Returns the installation's settings, with the user's own on top."""
    from journey_cli.operator.services import download_for, prepare_stores

    def load_and_download() -> list[Service]:
        services = [load_service(name) for name in service_names()]
        download_for(services, report)
        return services

    with home.lock(), ThreadPoolExecutor(1) as beside:
        loading = beside.submit(load_and_download)
        generated = wire(home, stores.up(home, report), _listens(home, stores_only))
        generated[variable("withdrawals")] = str(withdrawals_path(home.secret("id")[:16]))
        services = loading.result()
        save_settings(home, generated)
        settings = {**os.environ, **not_overridden(generated, os.environ)}
        for service in services:
            service.load_settings(settings)
        prepare_stores(services, settings)
        if not stores_only:
            _start_services(home, settings, report)
    return settings


def _listens(home: Home, stores_only: bool) -> dict[str, str]:
    """A service that is running keeps its port. Any other gets a new one if its own is taken.

    Where the services are left to `journey run`, they may well be what has taken those ports.
    """
    before = jsonlib.loads(saved_settings({}).get(variable("service_urls"), "{}"))
    ours = stores_only or processes.running(home, SERVICES) is not None
    listens = {}
    for name in service_names():
        port = home.remembered_port(name) if ours and name in before else None
        chosen = os.environ.get(variable("listen", name))
        listens[name] = chosen or f"127.0.0.1:{port or home.port(name)}"
    return listens


def _start_services(home: Home, settings: Mapping[str, str], report: Callable[[str], None]) -> None:
    ours = sorted(item for item in settings.items() if item[0].startswith(("JOURNEY_", "AWS_")))
    fingerprint = hashlib.sha256(
        repr((ours, _code_changed_at())).encode(errors="replace")
    ).hexdigest()
    started_with = home.path / _STARTED_WITH
    if processes.running(home, SERVICES) and started_with.read_text() != fingerprint:
        report("The settings or the code have changed, so the services restart")
        processes.stop(home, SERVICES)
    if not processes.running(home, SERVICES):
        report("Starting the services")
        home.write_private(_STARTED_WITH, fingerprint)
        command = [sys.executable, "-P", "-m", "journey_cli", "run", "all"]
        environment = {variable("instance"): "local", **settings}
        processes.start(home, SERVICES, command, environment, Path.cwd())
    urls = jsonlib.loads(settings[variable("service_urls")])
    with httpx2.Client(timeout=2, trust_env=False) as client:
        processes.wait_until_ready(
            home,
            SERVICES,
            lambda: all(state_of(client, name, url) == "ready" for name, url in urls.items()),
            _READY_SECONDS,
        )


def _code_changed_at() -> float:
    ours = [module for name, module in list(sys.modules.items()) if name.startswith("journey_")]
    packages = [module.__path__[0] for module in ours if "." not in module.__name__]
    return max(file.stat().st_mtime for package in packages for file in Path(package).rglob("*.py"))


def state_of(client: httpx2.Client, name: str, url: str) -> str:
    try:
        reply = client.get(f"{url}/readyz")
        if reply.status_code == 503:
            return "waiting"
        return "ready" if reply.json() == {"service": name, "status": "ready"} else "stopped"
    except (httpx2.HTTPError, ValueError):
        return "stopped"


def down() -> None:
    """Stop the services and the stores. The data stays in JOURNEY_HOME."""
    home = Home.from_environment()
    with home.lock():
        processes.stop(home, SERVICES, grace=15)
        stores.down(home)
    note("Journey OS is down.")


def status(*, json: AsJson = False) -> int:
    """Show what is running. Exits with 1 unless everything is."""
    home = Home.from_environment()
    settings = {**os.environ, **saved_settings(os.environ)}
    urls = jsonlib.loads(settings.get(variable("service_urls"), "{}"))
    with httpx2.Client(timeout=2, trust_env=False) as client:
        services = [
            {"name": name, "address": url, "state": state_of(client, name, url)}
            for name, url in urls.items()
        ]
    kept = stores.status(home)
    pid = processes.running(home, SERVICES)
    memory = sum(store.memory or 0 for store in kept) + (processes.memory(pid) if pid else 0)
    all_ready = bool(services) and all(service["state"] == "ready" for service in services)
    is_up = all_ready and all(store.running for store in kept)
    if json:
        summary = {"up": is_up, "home": str(home.path), "url": settings.get(variable("url"))}
        parts = {"stores": [asdict(store) for store in kept], "services": services}
        print_json(summary | {"memory": memory, "pid": pid} | parts)
    else:
        rows = [(s.name, "ready" if s.running else "stopped", s.address) for s in kept]
        rows += [(service["name"], service["state"], service["address"]) for service in services]
        print_table(("Part", "State", "Address"), rows)
        show(f"Home: {home.path}")
        show(
            f"Memory: {memory / 2**20:,.0f} MB" if is_up else "`journey up` starts what is stopped."
        )
    return 0 if is_up else 1
