"""The words of objectives and titles, as they are compared."""

from journey_files.documents.html.cells import shown_text
from journey_files.text.characters import fold_heading
from journey_terminology.bloom.clauses import first_verb
from journey_terminology.prose.stems import WORD


def text_key(text: str) -> str:
    """Two statements that differ only in case, spacing, markup or the last full stop are one."""
    return fold_heading(shown_text(text).text).rstrip(".;")


def opens_with_verb(text: str) -> bool:
    return first_verb(WORD.findall(text.casefold())[:1]) == 0


def topic_of(objective: str) -> str:
    """Without the opening verb, which says how deeply and not about what."""
    rest = objective.partition(" ")[2].strip()
    return rest if rest and opens_with_verb(objective) else objective
