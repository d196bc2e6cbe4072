"""Which of a concept's USMLE tags reach the graph, and which wait for a person."""

from collections.abc import Sequence
from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model, derived_id
from journey_contracts.graph import Edge, Property, Ref
from journey_contracts.reviews import USMLE_TAGS, Evidence, TaskStated, Verdict
from journey_contracts.usmle import CELL_AXES, LABELS, OUTLINE, UsmleTag
from journey_extract.concepts.concept import Concept
from journey_extract.concepts.links import PassageLink
from journey_extract.settings import ExtractSettings
from journey_runtime import Job

_PRIORITY = 0.4


class TagConcepts(Job):
    """Gives a system and a discipline to every concept that still lacks one."""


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


def lacks_a_cell(concept: Concept) -> bool:
    """A person's tags are left as they are, also where they leave an axis out."""
    is_software_tagged = concept.stated.tags is None and concept.live and not concept.merged
    return is_software_tagged and not {tag.axis for tag in concept.tags}.issuperset(CELL_AXES)


def standing_tags(concept: Concept, decided: TagVerdict | None) -> dict[UsmleTag, UUID | None]:
    """Those that no one has rejected, each with the person who stated or approved it."""
    if concept.stated.tags is not None:
        return dict.fromkeys(concept.tags, concept.stated_by)
    standing: dict[UsmleTag, UUID | None] = {}
    for tag in concept.tags:
        if decided is None or _part(tag) not in decided.parts:
            standing[tag] = None
        elif decided.verdict is Verdict.APPROVE:
            standing[tag] = decided.decided_by
    return standing


def tag_edges(
    concept: Concept,
    best: PassageLink | None,
    decided: TagVerdict | None,
    settings: ExtractSettings,
) -> list[Edge]:
    standing = standing_tags(concept, decided)
    unapproved = [tag for tag, person in standing.items() if person is None]
    of_reader = [tag for tag in unapproved if tag.provider is None]
    edges = []
    for tag, person in standing.items():
        # A doubtful tag that is added later takes none of the reader's out of the graph.
        passed = gate(of_reader if tag.provider is None else unapproved, settings)
        # Doubtful tags wait only until a teacher confirms the passage that they came with.
        waits = passed is TagGate.QUEUE and best is not None and not best.verified
        proof: dict[str, Property]
        if person is not None:
            proof = {"stated_by": str(person), "flagged": False}
        elif not waits and (provider := tag.provider or (best and best.provider)):
            proof = {"provider": provider, "confidence": tag.confidence}
            proof["flagged"] = passed is not TagGate.WRITE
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
    # The built-in tagger's doubts show with the lecture's concepts, and make no task.
    of_reader = [tag for tag in concept.tags if tag.provider is None]
    if concept.stated.tags is not None or gate(of_reader, settings) is not TagGate.QUEUE:
        return []
    listed = (f"{tag.axis.title()}: {OUTLINE[tag.axis][tag.code]}" for tag in of_reader)
    task = TaskStated(
        task=derived_id(concept.id, USMLE_TAGS),
        version=1,
        owner="extract",
        kind=USMLE_TAGS,
        course=best.course,
        subject=concept.id,
        parts=tuple(map(_part, of_reader)),
        title=f"USMLE tags of {concept.name}",
        evidence=Evidence(
            summary="\n".join(listed),
            provider=best.provider,
            confidence=min(tag.confidence for tag in of_reader),
            excerpts=(best.excerpt,),
        ),
        priority=_PRIORITY,
    )
    return [task]


def _part(tag: UsmleTag) -> str:
    return f"{tag.axis}:{tag.code}"
