from journey_contracts.reviews import TaskDecided
from journey_item_bank.alignment import reworded_objectives
from journey_item_bank.approval import decisions
from journey_item_bank.approval.store import save_early_decision
from journey_item_bank.items import store
from journey_runtime import Work


async def on_task_decided(decision: TaskDecided, work: Work) -> None:
    if decision.owner != "item-bank":
        return
    await store.lock_bank(work)
    version = await store.decided_version(work, decision)
    if version is None:
        await save_early_decision(work, decision)
    elif decision.task == version.flag_task:
        await decisions.take_flag_decision(work, decision, version)
    elif decision.task == version.task:
        await decisions.take_decision(work, decision, version)
    else:
        await reworded_objectives.take_link_decision(work, decision, version)
