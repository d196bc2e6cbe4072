"""The framework nodes that all schools share."""

from journey_contracts.base import PLATFORM
from journey_contracts.graph import Edge, Node, Patch, Ref
from journey_contracts.usmle import LABELS, OUTLINE, Axis, system_of
from journey_runtime.runtime import Runtime


async def project_usmle_outline(runtime: Runtime) -> None:
    """At each start, so that the graph follows the outline that this release holds."""
    nodes = tuple(
        Node(ref=Ref(LABELS[axis], code), properties={"name": title})
        for axis, titles in OUTLINE.items()
        for code, title in titles.items()
    )
    edges = tuple(
        Edge(
            start=Ref(LABELS[Axis.SYSTEM], system_of(topic)),
            type="HAS_TOPIC",
            end=Ref(LABELS[Axis.TOPIC], topic),
        )
        for topic in OUTLINE[Axis.TOPIC]
    )
    async with runtime.work(PLATFORM) as work:
        work.project(Patch(aggregate="framework/usmle", nodes=nodes, edges=edges))
