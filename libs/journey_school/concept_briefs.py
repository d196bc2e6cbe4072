"""A concept in about 200 tokens, for a prompt. Every word of it comes from a named source."""

import re
from collections.abc import Sequence

from journey_contracts.standard_terms import ConceptGrounded, Relation

# At about four characters to a token.
LONGEST = 800
_LONGEST_DEFINITION = 320
_MOST_PARENTS = 3
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)][.!?])\s+(?=[A-Z])")


def concept_brief(
    name: str, definition: str, grounding: ConceptGrounded | None, relations: Sequence[Relation]
) -> str:
    """The course's own definition comes before a vocabulary's, and firm relations before weak."""
    opening = _opening(definition or (grounding.definition if grounding else ""))
    lines = [f"{name}: {opening}" if opening else f"{name}."]
    if grounding and grounding.parents:
        lines.append(f"Filed under: {'; '.join(grounding.parents[:_MOST_PARENTS])}.")
    ordered = sorted(relations, key=lambda relation: relation.weak)
    for most in range(max((len(relation.names) for relation in ordered), default=0), 0, -1):
        text = "\n".join([*lines, *(_line(relation, most) for relation in ordered)])
        if len(text) <= LONGEST:
            return text
    for relation in ordered:
        if len("\n".join([*lines, _line(relation, 1)])) <= LONGEST:
            lines.append(_line(relation, 1))
    return "\n".join(lines)


def _line(relation: Relation, most: int) -> str:
    names = relation.names[:most]
    more = f" (and {relation.total - len(names)} more)" if relation.total > len(names) else ""
    source = "Hetionet, weak" if relation.weak else "Hetionet"
    return f"{relation.phrase.capitalize()} [{source}]: {'; '.join(names)}{more}."


def _opening(definition: str) -> str:
    first, *others = _SENTENCE_END.split(" ".join(definition.split()))
    for sentence in others:
        if len(first) + len(sentence) >= _LONGEST_DEFINITION:
            break
        first += f" {sentence}"
    if len(first) > _LONGEST_DEFINITION:
        return first[:_LONGEST_DEFINITION].rpartition(" ")[0] + "…"
    return first
