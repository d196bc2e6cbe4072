from collections.abc import Mapping
from uuid import UUID

from journey_contracts.concepts import ChunkLinked, ConceptChanged
from journey_embed.concepts.phrases import name_keys
from journey_runtime import Work


async def save_concepts(work: Work, concepts: Mapping[UUID, ConceptChanged]) -> None:
    await work.db.execute("DELETE FROM concept_names WHERE concept = ANY($1)", list(concepts))
    await work.db.executemany(
        """
        WITH named AS (INSERT INTO concept_names (concept, key) SELECT $1, unnest($3::text[]))
        INSERT INTO concepts (id, counts_as) VALUES ($1, $2)
        ON CONFLICT (institution, id) DO UPDATE SET counts_as = $2
        """,
        [(key, state.merged_into or key, name_keys(state)) for key, state in concepts.items()],
    )


async def save_links(work: Work, chunks: Mapping[UUID, ChunkLinked]) -> None:
    await work.db.execute("DELETE FROM links WHERE chunk = ANY($1)", list(chunks))
    await work.db.execute(
        """
        INSERT INTO links (chunk, concept, confidence, verified)
        SELECT chunk, concept, max(confidence), bool_or(verified)
        FROM jsonb_populate_recordset(NULL::links, $1) GROUP BY chunk, concept
        """,
        [
            link.model_dump() | {"chunk": key}
            for key, state in chunks.items()
            for link in (*state.links, *state.lesser)
        ],
    )
