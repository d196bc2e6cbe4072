from journey_contracts.concepts import ChunkLinked, ConceptChanged
from journey_contracts.standard_terms import ConceptRelated
from journey_lod_enricher.concepts import store
from journey_runtime import Work


async def on_concepts_changed(changes: list[ConceptChanged], work: Work) -> None:
    await store.lock_concepts(work)
    await work.db.execute(
        """
        INSERT INTO concepts AS kept (id, version, name, aliases, type, stands)
        SELECT DISTINCT ON (id) id, version, name, aliases, type, stands
        FROM jsonb_populate_recordset(NULL::concepts, $1) ORDER BY id, version DESC
        ON CONFLICT (institution, id) DO UPDATE
        SET version = excluded.version, name = excluded.name, aliases = excluded.aliases,
            type = excluded.type, stands = excluded.stands, changes = kept.changes + 1
        WHERE kept.version < excluded.version
        """,
        [
            {"id": each.concept, "stands": not (each.gone or each.merged_into), **dict(each)}
            for each in changes
        ],
    )
    await store.want_grounding(work)


async def on_chunks_linked(chunks: list[ChunkLinked], work: Work) -> None:
    """A link may make a concept sure, or bring the context that settles its meaning."""
    least = work.deps.settings.grounding_confidence
    links = [link for chunk in chunks for link in chunk.links]
    sure = [link.concept for link in links if link.verified or link.confidence >= least]
    unsure = [link.concept for link in links if not link.verified and link.confidence < least]
    await store.lock_concepts(work)
    where = """
        id = ANY($1) AND grounding ->> 'status' IS DISTINCT FROM 'verified'
        OR id = ANY($2) AND grounding IS NOT NULL
    """
    await store.make_due(work, where, sure, unsure)


async def on_concepts_related(changes: list[ConceptRelated], work: Work) -> None:
    await work.db.executemany(
        """
        INSERT INTO relations AS kept (concept, version, relations) VALUES ($1, $2, $3)
        ON CONFLICT (institution, concept) DO UPDATE SET version = $2, relations = $3
        WHERE kept.version < $2
        """,
        [(it.concept, it.version, it.relations) for it in sorted(changes, key=lambda it: it.key)],
    )
