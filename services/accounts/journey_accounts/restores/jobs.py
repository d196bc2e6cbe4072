"""Writes the journal. After a restore, withdraws again what it names, and tells the admins."""

import asyncio
import logging
from datetime import datetime
from zoneinfo import ZoneInfo

from journey_accounts.deps import Deps
from journey_accounts.institutions import store as institutions
from journey_accounts.integrations import store as integrations
from journey_accounts.oidc import store as providers
from journey_accounts.people import store as people
from journey_accounts.people.changes import save_people
from journey_accounts.privacy.erasure import erase
from journey_accounts.restores import journal, store
from journey_accounts.restores.journal import WriteJournal
from journey_accounts.restores.withdrawn_right import Withdrawal, Withdrawn
from journey_accounts.sign_in import store as sign_ins
from journey_contracts.base import PLATFORM
from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.formatting import counted, moment
from journey_contracts.roles import Role
from journey_runtime import JobRun, Runtime, Unavailable, Work
from journey_runtime.work import FollowRestore

log = logging.getLogger(__name__)


async def begin_journal(runtime: Runtime[Deps]) -> None:
    if folder := runtime.deps.settings.withdrawals:
        await asyncio.to_thread(journal.begin, folder)


async def write_journal(job: WriteJournal, run: JobRun[Deps]) -> None:
    if folder := run.deps.settings.withdrawals:
        try:
            await asyncio.to_thread(journal.write, folder / str(run.institution), job.withdrawals)
        except OSError as error:
            raise Unavailable(f"{folder} can't be written ({error.strerror})") from error


async def follow_restore(job: FollowRestore, run: JobRun[Deps]) -> None:
    folder = run.deps.settings.withdrawals
    is_complete = journal.reaches_back_to(folder, job.taken_at)
    async with run.finish() as platform:
        await store.end_sign_ins_and_codes(platform)
        for institution in await store.institutions(platform):
            withdrawals = await asyncio.to_thread(journal.read_journal, folder, institution)
            async with platform.within(institution) as work:
                await people.lock_people(work)
                await store.lapse_invitations(work)
                known = await store.applied_withdrawals(work)
                later = [withdrawal for withdrawal in withdrawals if withdrawal.id not in known]
                for withdrawal in later:
                    await _withdraw(work, withdrawal)
                await store.mark_applied(work, later)
                if institution != PLATFORM:
                    await _notify_admins(work, job.taken_at, len(later), is_complete)


async def _withdraw(work: Work, withdrawal: Withdrawal) -> None:
    what = withdrawal.what
    target = withdrawal.target
    if what is Withdrawn.API_KEY:
        await integrations.replace_key(work, target, None, ())
    elif what is Withdrawn.MCP_KEY:
        await sign_ins.drop_mcp_key(work, target)
    elif (person := await people.person(work, target)) is None:
        return
    elif what is Withdrawn.STUDENT:
        await erase(work, person, withdrawal.at)
    elif what is Withdrawn.PROVIDER_ACCOUNT:
        await providers.unbind(work, target)
    # Someone has to be able to let the others back in.
    elif person.role in (Role.ADMIN, Role.SUPER_ADMIN) and not (
        await store.other_admin_can_sign_in(work, target)
    ):
        log.warning("the last admin of %s keeps what was withdrawn since", work.institution)
    elif what is Withdrawn.PASSWORD:
        await store.drop_password(work, target)
        await sign_ins.sign_out_everywhere(work, target)
    else:
        await save_people(work, [(person, withdrawal.applied_to(person))])


async def _notify_admins(work: Work, taken_at: datetime, count: int, is_complete: bool) -> None:
    when = moment(taken_at, ZoneInfo((await institutions.school(work)).zone_name))
    withdrawn = (
        f"What was taken away since has been taken away again ({counted(count, 'change')}): "
        "erasures, rights, old passwords and old keys."
        if is_complete
        else "There is no full record of what was taken away since. Erase again each student who "
        "was erased, withdraw again each right and key that was withdrawn, and have those who "
        "changed their password change it again."
    )
    detail = f"From the backup of {when}"
    work.audit("school.restored", work.institution, detail=detail)
    work.publish(
        NotificationRequested(
            kind=NotificationKind.FAILED_SYNC,
            role=Role.ADMIN,
            title=f"Your school was restored to how it was on {when}",
            body=f"Work that was done after that has to be done again. {withdrawn} "
            "Everyone has been signed out, and invitations that were open must be sent again.",
        )
    )
