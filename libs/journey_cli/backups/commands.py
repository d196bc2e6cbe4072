import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import httpx2
from cyclopts import Parameter

from journey_cli.backups.create import take_backup
from journey_cli.backups.manifest import Manifest, read_manifest
from journey_cli.backups.restore import load_backup, require_empty, services_in
from journey_cli.errors import BadInput, CommandFailed
from journey_cli.local import commands as local_commands
from journey_cli.local.saved_settings import saved_settings
from journey_cli.operator.services import chosen_services
from journey_contracts.formatting import counted
from journey_runtime.filesystem import sync_folders
from journey_runtime.settings import Settings, load_settings, variable
from journey_runtime.terminal import AsJson, note, print_json
from journey_stack import processes
from journey_stack.home import Home, withdrawals_path

# What republishing and rebuilding call.
_NEEDED = ("accounts", "gateway", "graph-writer")


def backup(
    file: Annotated[Path, Parameter(allow_leading_hyphen=True)], /, *, json: AsJson = False
) -> None:
    """Write Postgres and the original files to one file, as of one moment. Work goes on meanwhile.

    Parameters
    ----------
    file
        A file that does not exist yet, or - for the standard output.
    """
    with _new_file(file) as stream, ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        manifest = asyncio.run(take_backup(chosen_services([]), os.environ, archive, note))
    note(f"Saved {_contents(manifest)}.")
    if json and str(file) != "-":
        print_json({"taken_at": manifest.taken_at, **manifest.summary})


@contextmanager
def _new_file(file: Path) -> Iterator[IO[bytes]]:
    """It gets its name only once it is whole, and only its owner may read it."""
    if str(file) == "-":
        yield sys.stdout.buffer
        return
    if file.exists():
        raise BadInput(f"{file} exists already. Give a new name.")
    try:
        descriptor, draft = tempfile.mkstemp(dir=file.parent, prefix=f".{file.name}.")
        try:
            with os.fdopen(descriptor, "wb") as stream:
                yield stream
                stream.flush()
                os.fsync(descriptor)
            Path(draft).rename(file)
            sync_folders(file.parent)
        finally:
            Path(draft).unlink(missing_ok=True)
    except (ConnectionError, TimeoutError):
        raise
    except OSError as error:
        raise CommandFailed(f"Can't write {file}: {error.strerror}.") from None


def restore(file: Path, /) -> int:
    """Fill an installation that has no school, then republish and rebuild the graph.

    On one machine it stops and starts the services itself. Elsewhere, stop them first, and start
    them when it says so.
    """
    services = chosen_services([])
    admin = variable("postgres_admin_url")
    is_local = os.environ.get(admin) in (None, "", saved_settings({}).get(admin))
    environment: Mapping[str, str] = os.environ
    with _opened(file) as archive:
        manifest = read_manifest(archive)
        services_in(manifest, services)
        if is_local:
            home = Home.from_environment()
            environment = local_commands.bring_up(home, note, stores_only=True)
            asyncio.run(require_empty(services, environment))
            processes.stop(home, local_commands.SERVICES)
            _take_over_withdrawals(manifest, Path(environment[variable("withdrawals")]))
        asyncio.run(load_backup(services, environment, archive, manifest, note))
    note(f"Loaded {_contents(manifest)}.")
    if is_local:
        environment = local_commands.bring_up(home, note)
    else:
        _wait_for_services(environment)
    for command in (["republish", *manifest.services], ["graph", "rebuild"]):
        if code := subprocess.call(
            [sys.executable, "-P", "-m", "journey_cli", *command], env=environment
        ):
            note("The data is loaded. `journey republish` and `journey graph rebuild` finish it.")
            return code
    return 0


def _take_over_withdrawals(manifest: Manifest, own: Path) -> None:
    """A copy, so that what is done in a trial restore never reaches the school's real one."""
    if (manifest.withdrawals or "").isalnum():
        earlier = withdrawals_path(str(manifest.withdrawals))
        if earlier.is_dir() and earlier != own:
            shutil.copytree(earlier, own, dirs_exist_ok=True)


@contextmanager
def _opened(file: Path) -> Iterator[ZipFile]:
    try:
        try:
            archive = ZipFile(file)
        except OSError as error:
            raise BadInput(f"{file}: {error.strerror}.") from None
        with archive:
            note("Checking the backup")
            if damaged := archive.testzip():
                raise BadZipFile(damaged)
            yield archive
    except (BadZipFile, zlib.error):
        message = f"{file} is not a whole backup: it is cut off, damaged, or something else."
        raise BadInput(message) from None


def _wait_for_services(environment: Mapping[str, str]) -> None:
    note("Start the services now. Waiting for them, to republish and to rebuild the graph")
    urls = load_settings(Settings, environment, required=["service_urls"]).service_urls
    with httpx2.Client(timeout=2, trust_env=False) as client:
        for name in (needed for needed in _NEEDED if needed in urls):
            while local_commands.state_of(client, name, urls[name]) != "ready":
                time.sleep(0.5)


def _contents(manifest: Manifest) -> str:
    rows, files, events = (counted(count, name[:-1]) for name, count in manifest.summary.items())
    return f"{rows}, {files} and {events}, as of {manifest.taken_at:%Y-%m-%d %H:%M:%S} UTC"
