"""The built-in ranking of a framework's entries, by their titles and by example objectives."""

import tomllib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy
from numpy.typing import NDArray

from journey_contracts.base import BUILTIN
from journey_curriculum.frameworks.editions import FrameworkEdition, shipped_frameworks
from journey_curriculum.plans.records import Suggestion
from journey_school.vectors import Embed, Matrix, as_confidence, top_indexes
from journey_terminology.prose.stems import keeps_meaning

MOST_SUGGESTED = 3
_FITTING_COSINE = 0.45
# The LCME's other standards are about the school, whatever an edition calls their elements.
_CURRICULAR_STANDARDS = ("6", "7", None)


@cache
def _examples() -> dict[tuple[str, str], list[str]]:
    document = tomllib.loads(files(__package__).joinpath("examples.toml").read_text("utf-8"))
    examples: dict[tuple[str, str], list[str]] = defaultdict(list)
    for theme in document["themes"]:
        for entry in theme["entries"]:
            framework, code = entry.split()
            examples[framework, code] += theme["examples"]
    return dict(examples)


def descriptions(edition: FrameworkEdition) -> dict[str, list[str]]:
    """By code, what each entry that can be suggested is compared by. Its title comes first."""
    original = shipped_frameworks()[edition.framework].targets
    described = {}
    for code, entry in edition.targets.items():
        is_same = code in original and keeps_meaning(original[code].title, entry.title)
        examples = _examples().get((edition.framework, code), []) if is_same else []
        # No objective is evidence of a school's finances or governance.
        is_institutional = edition.framework == "lcme" and is_same and not examples
        if entry.title and not is_institutional:
            described[code] = [entry.title, *examples]
    return described


async def rank_entries(
    texts: Sequence[str], edition: FrameworkEdition, embed: Embed
) -> list[tuple[Suggestion, ...]]:
    described = descriptions(edition)
    if not (described and texts):
        return [() for _ in texts]
    codes = list(described)
    vectors = await embed(texts)
    await embed([text for examples in described.values() for text in examples])
    nearest = [(vectors @ (await embed(examples)).T).max(axis=1) for examples in described.values()]
    return [suggestions(codes, row, row >= _FITTING_COSINE) for row in numpy.stack(nearest, axis=1)]


def suggestions(
    targets: Sequence[str], scores: Matrix, fits: NDArray[numpy.bool_]
) -> tuple[Suggestion, ...]:
    return tuple(
        Suggestion(
            target=targets[index],
            confidence=as_confidence(scores[index]),
            provider=BUILTIN,
            fits=bool(fits[index]),
        )
        for index in top_indexes(scores, MOST_SUGGESTED)
    )


def curricular_codes(edition: FrameworkEdition) -> set[str]:
    """Of an edition of the LCME's standards, the elements that an objective can be evidence of."""
    described = descriptions(edition)
    return {
        code
        for code, entry in edition.targets.items()
        if entry.parent in _CURRICULAR_STANDARDS and (code in described or not entry.title)
    }
