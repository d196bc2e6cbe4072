"""The review task for a probable miskey or a dead distractor."""

from journey_contracts.base import derived_id
from journey_contracts.reviews import ITEM_STATISTICS, Detail, Evidence, TaskFlag, TaskStated
from journey_mastery.item_analysis.schemas import Flag, ItemStatistics
from journey_mastery.read_models.items import ItemHistory
from journey_mastery.read_models.store import StoredExam

OWNER = "mastery"

# A miskey costs students marks, so it comes before any other task on an item.
PRIORITIES = {Flag.MISKEY: 4, Flag.DEAD_DISTRACTOR: 1.5}
_MISKEYED = TaskFlag(reason="The better students did not choose the key.")
_REKEY_OURS = "Rekey it in the exam, or drop it."
_REKEY_IMPORTED = (
    "If the key is wrong, correct it in the bank and approve the edit. "
    "Then rescore the exam from its analysis."
)
_ADVICE = "This changes nothing by itself. Approve once you have dealt with it, or reject it."


def review_task(exam: StoredExam, item: ItemStatistics, history: ItemHistory) -> TaskStated:
    content = history.versions[item.item_version].content
    flags = [flag for flag in PRIORITIES if flag in item.flags]
    details = [Detail(label="Responses", text=f"{item.responses}, and {item.difficulty:.0%} right")]
    if Flag.MISKEY in flags:
        rival = f" They chose {item.likely_key}." if item.likely_key else ""
        remedy = _REKEY_OURS if exam.is_ours else _REKEY_IMPORTED
        text = f"The better students did not choose the key.{rival} {remedy}"
        details.append(Detail(label="Probable miskey", text=text))
    if dead := [pull.option for pull in item.options if pull.is_dead]:
        text = f"Hardly anyone chose {', '.join(dead)}."
        details.append(Detail(label="Dead distractors", text=text))
    for pull in item.options:
        tails = f"{pull.upper:.0%} of the best 27%, and {pull.lower:.0%} of the weakest"
        details.append(Detail(label=f"Option {pull.option}", text=f"{pull.share:.0%}: {tails}"))
    return TaskStated(
        task=derived_id(exam.id, item.item, item.item_version),
        version=1,
        owner=OWNER,
        kind=ITEM_STATISTICS,
        course=item.course,
        document=exam.id,
        subject=item.item,
        parts=tuple(flags),
        title=f"{details[1].label} in {exam.title}",
        evidence=Evidence(
            summary=f"{_ADVICE}\n\n{content.stem}",
            provider="item analysis",
            options=content.options,
            details=tuple(details),
        ),
        priority=PRIORITIES[flags[0]],
        flag=_MISKEYED if Flag.MISKEY in flags else None,
    )
