"""Keeps only what a passage bears out. A flaw costs the one finding that has it."""

import re
from collections.abc import Iterator, Sequence

from pydantic import ValidationError

from journey_contracts.concepts import ConceptType, Coverage
from journey_contracts.documents import Chunk
from journey_contracts.usmle import Axis, UsmleTag, system_of
from journey_extract.reading.llm.replies import Claim, Finding, Tag
from journey_extract.reading.proposal import ConceptName, Proposal, ProposedRelation, RelationType
from journey_llm.quotes import find_quote

_LONGEST_NAME = 120


def proposals(chunk: Chunk, findings: Sequence[Finding]) -> list[Proposal]:
    """One for each name: the most confident that holds up."""
    best: dict[str, Proposal] = {}
    for finding in findings:
        if proposal := _proposal(chunk, finding):
            rival = best.setdefault(proposal.name.casefold(), proposal)
            if proposal.confidence > rival.confidence:
                best[proposal.name.casefold()] = proposal
    return list(best.values())


def _proposal(chunk: Chunk, finding: Finding) -> Proposal | None:
    name = " ".join(finding.name.split())
    quote = find_quote(finding.quote, chunk.text)
    if quote is None or not 0 < len(name) <= _LONGEST_NAME:
        return None
    # A title stands alone as a sentence does, but says nothing.
    if re.findall(r"\w+", quote.casefold()) == re.findall(r"\w+", name.casefold()):
        return None
    try:
        return Proposal(
            chunk=chunk.id,
            name=name,
            aliases=_aliases(chunk, name, finding.aliases),
            type=ConceptType(finding.type),
            definition=finding.definition.strip() or quote,
            tags=_tags(finding.tags),
            confidence=finding.confidence,
            coverage=Coverage(finding.coverage),
            quote=quote,
        )
    except ValueError:
        return None


def _aliases(chunk: Chunk, name: str, offered: Sequence[str]) -> tuple[str, ...]:
    """Aliases join concepts together, so only those that the chunk really uses are kept."""
    text = " ".join(f"{chunk.heading} {chunk.text}".split())
    aliases = dict.fromkeys(" ".join(alias.split()) for alias in offered)
    return tuple(
        alias
        for alias in aliases
        if 0 < len(alias) <= _LONGEST_NAME
        and alias.casefold() != name.casefold()
        and re.search(rf"(?<!\w){re.escape(alias)}s?(?!\w)", text, re.IGNORECASE)
    )


def _tags(offered: Sequence[Tag]) -> tuple[UsmleTag, ...]:
    valid: dict[Axis, UsmleTag] = {}
    for tag in sorted(offered, key=lambda tag: tag.confidence, reverse=True):
        try:
            checked = UsmleTag.model_validate(tag.model_dump())
        except ValidationError:
            continue
        valid.setdefault(checked.axis, checked)
    if Axis.TOPIC in valid:
        system = valid.get(Axis.SYSTEM)
        if system is None or system.code != system_of(valid[Axis.TOPIC].code):
            del valid[Axis.TOPIC]
    return tuple(valid[axis] for axis in Axis if axis in valid)


def relations(
    chunk: Chunk, claims: Sequence[Claim], taught: Sequence[Proposal]
) -> Iterator[ProposedRelation]:
    known = {proposal.name.casefold(): proposal for proposal in taught}

    def named(name: str) -> ConceptName:
        name = " ".join(name.split())
        if not 0 < len(name) <= _LONGEST_NAME:
            raise ValueError(name)
        if concept := known.get(name.casefold()):
            return ConceptName(**dict(concept))
        return ConceptName(name=name, type=ConceptType.OTHER)

    for claim in claims:
        if quote := find_quote(claim.quote, chunk.text):
            try:
                yield ProposedRelation(
                    chunk=chunk.id,
                    start=named(claim.start),
                    type=RelationType(claim.type),
                    end=named(claim.end),
                    confidence=claim.confidence,
                    quote=quote,
                )
            except ValueError:
                continue
