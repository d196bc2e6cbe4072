"""A file for each withdrawal, in a folder that outlives the database."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from uuid import UUID

from journey_accounts.restores import store
from journey_accounts.restores.withdrawn_right import Withdrawal, Withdrawn
from journey_runtime import Job, Work
from journey_runtime.filesystem import write_durably

_BEGUN = "begun"


class WriteJournal(Job):
    withdrawals: tuple[Withdrawal, ...]


async def record(work: Work, withdrawals: Iterable[Withdrawal | None]) -> None:
    if recorded := tuple(filter(None, withdrawals)):
        await store.mark_applied(work, recorded)
        work.queue(WriteJournal(withdrawals=recorded))


def begin(folder: Path) -> None:
    if not (folder / _BEGUN).exists():
        write_durably(folder / _BEGUN, datetime.now(UTC).isoformat())


def write(folder: Path, withdrawals: Sequence[Withdrawal]) -> None:
    for withdrawal in withdrawals:
        if withdrawal.what is Withdrawn.STUDENT:
            for earlier in folder.glob(f"{withdrawal.target}.*"):
                earlier.unlink(missing_ok=True)
        file = folder / f"{withdrawal.target}.{withdrawal.id}.json"
        write_durably(file, withdrawal.model_dump_json())


def reaches_back_to(folder: Path | None, moment: datetime) -> bool:
    if folder is None or not (folder / _BEGUN).exists():
        return False
    return datetime.fromisoformat((folder / _BEGUN).read_text()) <= moment


def read_journal(folder: Path | None, institution: UUID) -> list[Withdrawal]:
    """Oldest first."""
    files = (folder / str(institution)).glob("[!.]*.json") if folder else ()
    withdrawals = [Withdrawal.model_validate_json(file.read_bytes()) for file in files]
    return sorted(withdrawals, key=lambda withdrawal: withdrawal.at)
