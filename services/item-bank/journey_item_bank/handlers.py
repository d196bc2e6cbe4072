from journey_contracts.items import ItemDrafted
from journey_contracts.reports import Progress, ProgressReported, Subject
from journey_contracts.reviews import TaskDecided
from journey_item_bank import approval, bank, store
from journey_runtime.work import Work


async def on_item_drafted(draft: ItemDrafted, work: Work) -> None:
    await work.lock(draft.item)
    await bank.add(work, draft)
    for decision in await store.take_early_decisions(work, draft.item):
        await on_task_decided(decision, work)
    run = Subject(kind="run", id=draft.run)
    work.publish(ProgressReported(subject=run, stage="item-bank", state=Progress.DONE))


async def on_task_decided(decision: TaskDecided, work: Work) -> None:
    if decision.owner != "item-bank":
        return
    await work.lock(decision.subject)
    version = await store.decided_version(work, decision)
    if version is None:
        await store.keep_early_decision(work, decision)
    else:
        await approval.take_decision(work, decision, version)
