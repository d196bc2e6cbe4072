from collections.abc import Iterator
from itertools import pairwise

from journey_contracts.base import PLATFORM
from journey_contracts.formatting import shortened
from journey_contracts.frameworks import SHIPPED
from journey_contracts.graph import Edge, Patch, Ref
from journey_curriculum.frameworks import editions
from journey_curriculum.plans.patches import edge, node
from journey_runtime import Runtime


async def project_shipped_frameworks(runtime: Runtime) -> None:
    """At each start, so that the graph follows the editions that this release holds."""
    async with runtime.work(PLATFORM) as work:
        for framework in SHIPPED:
            work.project(edition_patch(editions.shipped_frameworks()[framework]))


def edition_patch(edition: editions.FrameworkEdition) -> Patch:
    weights = {
        (share.label, code): {"step1_low": share.low, "step1_high": share.high}
        for share in edition.weights
        for code in share.codes
    }
    nodes = (
        node(
            Ref(entry.label, edition.node(entry.code)),
            name=shortened(entry.title or entry.code, 200),
            code=entry.code,
            edition=edition.edition,
            **weights.get((entry.label, entry.code), {}),
        )
        for entry in edition.entries
    )
    key = edition.id if isinstance(edition, editions.ImportedEdition) else edition.framework
    return Patch(aggregate=f"framework/{key}", nodes=tuple(nodes), edges=tuple(_edges(edition)))


def _edges(edition: editions.FrameworkEdition) -> Iterator[Edge]:
    def ref(label: str, code: str) -> Ref:
        return Ref(label, edition.node(code))

    if edition.framework in editions.GROUPS:
        group, kind, member = editions.GROUPS[edition.framework]
        for entry in edition.labelled(member).values():
            if entry.parent is not None:
                yield edge(ref(group, entry.parent), kind, ref(member, entry.code))
    if edition.framework in ("bloom", "miller"):
        for low, high in pairwise(edition.entries):
            yield edge(ref(low.label, low.code), "NEXT_LEVEL", ref(high.label, high.code))
    domains = editions.shipped_frameworks()["acgme"].targets
    for code in edition.labelled("UME_Competency"):
        if code in domains:
            yield edge(ref("UME_Competency", code), "ALIGNS_WITH", Ref("ACGME_Domain", code))
