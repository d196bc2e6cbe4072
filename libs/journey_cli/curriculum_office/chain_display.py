"""A chain of approvals, for a terminal."""

from datetime import datetime
from itertools import groupby

from journey_cli.api import Json
from journey_runtime.terminal import show

_IN_WORDS = {
    "SOURCED_FROM": "cites",
    "TARGETS": "asks about",
    "TEACHES": "teaches",
    "TEACHES_VERIFIED": "teaches",
    "ADDRESSED_BY": "is addressed by",
    "HAS_SLO": "has the objective",
    "FULFILLS": "fulfills",
}
_NOUNS = {"AssessmentItem": "Item", "ContentChunk": "Passage", "SLO": "Objective"}


def show_chain(chain: Json) -> None:
    for start, links in groupby(chain["links"], lambda link: link["start"]):
        show(f"{_NOUNS.get(start['label'], start['label'])}: {start['name']}", style="bold")
        for link in links:
            label = link["end"]["label"].replace("_", " ")
            verb = _IN_WORDS.get(link["type"], f"maps to {label}")
            show(f"  {verb}: {link['end']['name']}")
            show(f"    {_standing(link)}", style="dim")
    if chain["complete"]:
        show("The chain is complete, from a passage to an LCME element.", style="green")
    else:
        show(f"The chain is not complete. {chain['gap']}", style="yellow")


def _standing(link: Json) -> str:
    steps = []
    if mapped := link["mapped"]:
        steps.append(f"{'imported' if mapped['by_import'] else 'mapped'} by {_signed(mapped)}")
    if link["standing"] == "approved":
        steps.append(f"approved by {_signed(link['approved'])}")
    elif link["standing"] == "automatic":
        steps.append(f"found by {link['provider']}, confidence {link['confidence']:.2f}")
    else:
        steps.append("a draft, which no one has approved")
    return "; ".join(steps)


def _signed(signer: Json) -> str:
    at = datetime.fromisoformat(signer["at"])
    return f"{signer['name'] or signer['id']}, {at:%Y-%m-%d %H:%M %Z}"
