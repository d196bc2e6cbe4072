from journey_contracts.items import ItemDrafted
from journey_contracts.reports import Progress, ProgressReported, Subject
from journey_contracts.reviews import TaskDecided
from journey_item_bank import approval, bank, store
from journey_item_bank.sources.following import check_if_in_doubt
from journey_runtime.work import Work


async def on_item_drafted(draft: ItemDrafted, work: Work) -> None:
    await store.lock_bank(work)
    if version := await bank.add(work, draft):
        await check_if_in_doubt(work, version)
    for decision in await store.take_early_decisions(work, draft.item):
        await on_task_decided(decision, work)
    run = Subject(kind="run", id=draft.run)
    work.publish(ProgressReported(subject=run, stage="item-bank", state=Progress.DONE))


async def on_task_decided(decision: TaskDecided, work: Work) -> None:
    if decision.owner != "item-bank":
        return
    await store.lock_bank(work)
    version = await store.decided_version(work, decision)
    if version is None:
        await store.keep_early_decision(work, decision)
    elif decision.task == version.flag_task:
        await approval.take_flag_decision(work, decision, version)
    else:
        await approval.take_decision(work, decision, version)
