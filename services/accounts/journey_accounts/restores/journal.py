"""A file for each withdrawal, in a folder that outlives the database."""

import asyncio
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import UUID

from journey_accounts.restores import store
from journey_accounts.restores.withdrawal import Withdrawal, Withdrawn
from journey_runtime import Job, JobRun, Runtime, Unavailable, Work
from journey_runtime.filesystem import write_durably

_BEGUN = "begun"


class WriteJournal(Job):
    withdrawals: tuple[Withdrawal, ...]


def folder_of(runtime: Runtime[Any] | Work[Any]) -> Path | None:
    return runtime.deps.settings.withdrawals


async def record(work: Work, withdrawals: Iterable[Withdrawal | None]) -> None:
    made = tuple(filter(None, withdrawals))
    if made and folder_of(work):
        await store.mark_undergone(work, made)
        work.queue(WriteJournal(withdrawals=made))


async def write_journal(job: WriteJournal, run: JobRun) -> None:
    if folder := folder_of(run.runtime):
        try:
            await asyncio.to_thread(_write, folder / str(run.institution), job.withdrawals)
        except OSError as error:
            raise Unavailable(f"{folder} can't be written ({error.strerror})") from error


def _write(folder: Path, withdrawals: Sequence[Withdrawal]) -> None:
    for withdrawal in withdrawals:
        if withdrawal.what is Withdrawn.STUDENT:
            for earlier in folder.glob(f"{withdrawal.target}.*"):
                earlier.unlink(missing_ok=True)
        file = folder / f"{withdrawal.target}.{withdrawal.id}.json"
        write_durably(file, withdrawal.model_dump_json())


async def begin_journal(runtime: Runtime) -> None:
    if (folder := folder_of(runtime)) and not (folder / _BEGUN).exists():
        await asyncio.to_thread(write_durably, folder / _BEGUN, datetime.now(UTC).isoformat())


def reaches_back_to(folder: Path | None, moment: datetime) -> bool:
    if folder is None or not (folder / _BEGUN).exists():
        return False
    return datetime.fromisoformat((folder / _BEGUN).read_text()) <= moment


def read_journal(folder: Path | None, institution: UUID) -> list[Withdrawal]:
    """Oldest first."""
    files = (folder / str(institution)).glob("[!.]*.json") if folder else ()
    withdrawals = [Withdrawal.model_validate_json(file.read_bytes()) for file in files]
    return sorted(withdrawals, key=lambda withdrawal: withdrawal.at)
