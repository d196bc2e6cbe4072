"""Finds the links and concepts that lack a tag, and stores the tags that they are given."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from journey_contracts.usmle import UsmleTag
from journey_extract.concepts.concept import Concept
from journey_extract.concepts.links import PassageLink
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_column

_LACKS_A_TAG = """NOT tags @> '[{"axis": "system"}, {"axis": "discipline"}]'"""


class AddedConcept(Concept):
    course: UUID


async def untagged_documents(work: Work) -> list[UUID]:
    """One that is still being read is tagged when it is finished."""
    query = f"""
        SELECT DISTINCT document FROM links WHERE {_LACKS_A_TAG}
        EXCEPT SELECT document FROM chunks WHERE read_by IS NULL
    """
    return await fetch_column(work.db, query)


async def untagged_additions(work: Work) -> list[AddedConcept]:
    """Those that people have added, and that no passage describes."""
    query = f"""
        SELECT DISTINCT ON (id) concepts.*, course FROM additions JOIN concepts ON id = concept
        WHERE {_LACKS_A_TAG} AND canonical = id AND NOT stated ? 'tags'
          AND NOT EXISTS (SELECT FROM links WHERE links.concept = concepts.id)
        ORDER BY id, course
    """
    return await fetch_all(work.db, AddedConcept, query)


async def save_link_tags(work: Work, links: Sequence[PassageLink]) -> None:
    query = "UPDATE links SET tags = $3 WHERE chunk = $1 AND proposed = $2"
    await work.db.executemany(query, [(link.chunk, link.proposed, link.tags) for link in links])


async def save_concept_tags(work: Work, tags: Mapping[UUID, Sequence[UsmleTag]]) -> None:
    """One that has both tags keeps them."""
    query = f"UPDATE concepts SET tags = $2 WHERE id = $1 AND {_LACKS_A_TAG}"
    await work.db.executemany(query, tags.items())
