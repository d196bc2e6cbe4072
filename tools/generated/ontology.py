"""docs/reference/ontology.md."""

from journey_contracts.ontology import (
    EDGES_BY_OWNER,
    FURTHER_LABELS,
    LABEL_OWNERS,
    OWNERS,
    PROOF,
    SHARED_LABELS,
    Authority,
)
from tools.generated.markdown import code, fill, table

_MEANINGS = {
    Authority.HUMAN_ONLY: "A person stated it.",
    Authority.HUMAN_APPROVED: "It may have been proposed by a model, and a person approved it.",
    Authority.AI_VERIFIED: "A provider proposed it, or a person stated it. It is open to review.",
    Authority.AI_AUTO: "It was matched or imported from a named source, with no review.",
    Authority.SYSTEM_AUTO: "It follows from the owner's own records.",
}


def page() -> str:
    authorities = [(f"`{level}`", _MEANINGS[level], _proof(level)) for level in Authority]
    labels = [(owner, _labels(owner, False), _labels(owner, True)) for owner in OWNERS]
    further = [(f"`{label}`", code(sorted(more))) for label, more in FURTHER_LABELS.items()]
    edges = [
        (owner, *(code(names.split()) for names in (starts, types, ends, authority)))
        for owner, rules in EDGES_BY_OWNER.items()
        for starts, types, ends, authority in rules
    ]
    return fill(
        "ontology.md",
        authorities=table(("Authority", "Meaning", "Properties needed"), authorities),
        labels=table(("Owner", "Labels of one school", "Labels that all schools share"), labels),
        further=table(("Label", "May also be"), further),
        edges=table(("Owner", "From", "Type", "To", "Authority"), edges),
    )


def _proof(level: Authority) -> str:
    sets = [" and ".join(f"`{name}`" for name in names) for names in PROOF[level]]
    return ", or ".join(sets) or "none"


def _labels(owner: str, shared: bool) -> str:
    owned = [label for label, whose in LABEL_OWNERS.items() if whose == owner]
    return code(label for label in owned if (label in SHARED_LABELS) == shared)
