"""What the graph should hold for a version."""

from collections.abc import Iterator
from datetime import UTC

from journey_contracts.base import BUILTIN
from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_contracts.items import ItemStatus
from journey_item_bank.items.version import Version


def patch_of(version: Version) -> Patch:
    name = f"{version.item}/{version.version}"
    item = Ref("AssessmentItem", name)
    course: dict[str, Property] = {"course": str(version.course)}
    facts: dict[str, Property] = {
        "item": str(version.item),
        "version": version.version,
        "status": version.status.value,
        "use": version.use.value,
    }
    if not version.is_imported:
        facts["drafted_at"] = version.created_at.astimezone(UTC).isoformat()
    if causes := {flag.cause.value for flag in version.weighed_flags if not flag.kept_by}:
        facts["flags"] = sorted(causes)
    nodes = [Node(ref=item, properties=course | facts)]
    edges = [
        Edge(start=item, type=kind, end=end, properties=proof)
        for kind, end, proof in _item_edges(version)
    ]
    for position, option in enumerate(version.content.options):
        ref = Ref("Option", f"{name}/{position}")
        marks = {"position": position, "correct": option.correct}
        nodes.append(Node(ref=ref, properties=course | marks))
        edges.append(Edge(start=item, type="HAS_OPTION", end=ref))
        if option.misconception and (approval := _approval(version)):
            end = Ref("MisconceptionCategory", option.misconception)
            edges.append(
                Edge(start=ref, type="TARGETS_MISCONCEPTION", end=end, properties=approval)
            )
    return Patch(aggregate=f"item/{name}", nodes=tuple(nodes), edges=tuple(edges))


def _approval(version: Version) -> dict[str, Property]:
    """Tags have no computed confidence, so they become edges on the word of the approver."""
    return {"stated_by": str(version.decided_by)} if version.status is ItemStatus.APPROVED else {}


def _item_edges(version: Version) -> Iterator[tuple[str, Ref, dict[str, Property]]]:
    for target in version.tested:
        proof: dict[str, Property] = {
            "stated_by": str(version.placement.concepts_by or version.requested_by)
        }
        if target.confidence is not None:
            proof = {"provider": BUILTIN, "confidence": target.confidence}
        yield "TARGETS", Ref("SubConcept", str(target.concept)), proof
    # Only an approval fills these in. A retired version keeps them, as students may have sat it.
    for link in version.assesses if version.status is not ItemStatus.DRAFT else ():
        proof = {"verified_by": str(link.verified_by), "verified_at": link.verified_at.isoformat()}
        yield "ASSESSES", Ref("SLO", str(link.objective)), proof
    for chunk in dict.fromkeys(source.chunk for source in version.sources):
        yield "SOURCED_FROM", Ref("ContentChunk", str(chunk)), {}
    if version.provenance.shell:
        yield "INSTANTIATES", Ref("TaskShell", version.provenance.shell), {}
    if (profile := version.profile) and (approval := _approval(version)):
        if profile.bloom:
            yield "AT_BLOOM", Ref("BloomLevel", str(profile.bloom)), approval
        if profile.miller:
            yield "AT_MILLER", Ref("MillerLevel", str(profile.miller)), approval
    if version.version > 1:
        yield "SUPERSEDES", Ref("AssessmentItem", f"{version.item}/{version.version - 1}"), {}
