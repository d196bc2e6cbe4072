"""How each concept is taught, for the services that look it up in outside sources."""

from collections import defaultdict
from uuid import UUID

from journey_contracts.concepts import Coverage
from journey_contracts.standard_terms import ConceptEvidence, ConceptsRequest
from journey_extract.concepts import concept_store
from journey_extract.concepts.links import Link
from journey_extract.concepts.store import BEST_FIRST, WITHOUT_TEXT
from journey_runtime.http import Context, Routes
from journey_runtime.http.rules import services
from journey_runtime.postgres import fetch_all

routes = Routes("concepts")

_MOST_EXCERPTS = 4
_BEST_LINKS = f"""
    SELECT best.* FROM unnest($1::uuid[]) AS asked (id), LATERAL (
        SELECT {WITHOUT_TEXT} FROM judged_links
        WHERE concept = asked.id AND verdict IS DISTINCT FROM 'reject'
        ORDER BY {BEST_FIRST} LIMIT {_MOST_EXCERPTS}
    ) AS best
"""
_USES = """
    SELECT concept, course, false AS added FROM links WHERE concept = ANY($1)
    UNION SELECT canonical, course, true FROM additions JOIN concepts ON concepts.id = concept
          WHERE canonical = ANY($1)
    UNION SELECT start_named, course, false FROM relations WHERE start_named = ANY($1)
    UNION SELECT end_named, course, false FROM relations WHERE end_named = ANY($1)
    ORDER BY course
"""


@routes.post("/internal/concepts/evidence", services("lod-enricher", "hetionet-importer"))
async def get_evidence(asked: ConceptsRequest, ctx: Context) -> list[ConceptEvidence]:
    async with ctx.work() as work:
        concepts = await concept_store.concepts(work, asked.concepts)
        best = await fetch_all(work.db, Link, _BEST_LINKS, list(concepts))
        uses = await work.db.fetch(_USES, list(concepts))
    links: dict[UUID, list[Link]] = defaultdict(list)
    courses: dict[UUID, list[UUID]] = defaultdict(list)
    for link in best:
        links[link.concept].append(link)
        courses[link.concept].append(link.course)
    for use in uses:
        courses[use["concept"]].append(use["course"])
    added = {use["concept"] for use in uses if use["added"]}
    return [
        ConceptEvidence(
            concept=key,
            courses=tuple(dict.fromkeys(its)),
            confirmed=key in added or any(link.verified for link in links[key]),
            confidence=max((link.confidence for link in links[key]), default=0),
            definition=concepts[key].stated.definition
            or next((link.definition for link in links[key] if _defines(link)), ""),
            excerpts=tuple(link.excerpt for link in links[key] if link.course == its[0]),
        )
        for key, its in courses.items()
    ]


def _defines(link: Link) -> bool:
    return link.verified and link.coverage in (Coverage.DEFINITION, Coverage.MECHANISM)
