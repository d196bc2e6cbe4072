"""Which of a concept's USMLE tags reach the graph, and which wait for a person."""

from collections.abc import Sequence
from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model, derived_id
from journey_contracts.graph import Edge, Property, Ref
from journey_contracts.reviews import Evidence, TaskStated, Verdict
from journey_contracts.usmle import LABELS, OUTLINE, UsmleTag
from journey_extract.concepts.concept import Concept
from journey_extract.concepts.links import PassageLink
from journey_extract.settings import ExtractSettings

USMLE_TAGS = "usmle_tags"
_PRIORITY = 0.4


class TagGate(StrEnum):
    WRITE = "write"
    FLAG = "flag"
    QUEUE = "queue"


class TagVerdict(Model):
    subject: UUID
    parts: tuple[str, ...]
    verdict: Verdict
    decided_by: UUID


def gate(tags: Sequence[UsmleTag], settings: ExtractSettings) -> TagGate:
    """The weakest coordinate decides, because a heatmap cell needs them all."""
    weakest = min((tag.confidence for tag in tags), default=1)
    if weakest >= settings.tags_trusted_from:
        return TagGate.WRITE
    return TagGate.FLAG if weakest >= settings.tags_written_from else TagGate.QUEUE


def tag_edges(
    concept: Concept,
    best: PassageLink | None,
    decided: TagVerdict | None,
    settings: ExtractSettings,
) -> list[Edge]:
    person = None
    passed = gate(concept.tags, settings)
    if concept.stated.tags is not None:
        person = concept.stated_by
    elif decided is not None and set(_parts(concept.tags)) <= set(decided.parts):
        if decided.verdict is Verdict.REJECT:
            return []
        person = decided.decided_by
    edges = []
    for tag in concept.tags:
        proof: dict[str, Property]
        if person is not None:
            proof = {"stated_by": str(person), "flagged": False}
        elif best is not None and passed is not TagGate.QUEUE:
            proof = {"provider": best.provider, "confidence": tag.confidence}
            proof["flagged"] = passed is TagGate.FLAG
        else:
            continue
        start = Ref("SubConcept", str(concept.id))
        end = Ref(LABELS[tag.axis], tag.code)
        edges.append(Edge(start=start, type="MAPS_TO", end=end, properties=proof))
    return edges


def tag_tasks(
    concept: Concept, best: PassageLink | None, settings: ExtractSettings
) -> list[TaskStated]:
    """Only for a concept that is taught: no one should spend time on the tags of a mention."""
    if best is None or not best.stands(settings.teaches_threshold):
        return []
    if concept.stated.tags is not None or gate(concept.tags, settings) is not TagGate.QUEUE:
        return []
    listed = (f"{tag.axis.title()}: {OUTLINE[tag.axis][tag.code]}" for tag in concept.tags)
    task = TaskStated(
        task=derived_id(concept.id, USMLE_TAGS),
        version=1,
        owner="extract",
        kind=USMLE_TAGS,
        course=best.course,
        subject=concept.id,
        parts=_parts(concept.tags),
        title=f"USMLE tags of {concept.name}",
        evidence=Evidence(
            summary="\n".join(listed),
            provider=best.provider,
            confidence=min(tag.confidence for tag in concept.tags),
            excerpts=(best.excerpt,),
        ),
        priority=_PRIORITY,
    )
    return [task]


def _parts(tags: Sequence[UsmleTag]) -> tuple[str, ...]:
    return tuple(f"{tag.axis}:{tag.code}" for tag in tags)
