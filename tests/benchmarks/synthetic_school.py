"""A school's worth of passages in made-up words, which are as unevenly common as real ones."""

import struct
from itertools import product
from uuid import uuid4

import numpy

from journey_embed.concepts.phrases import key_of
from journey_embed.words import words_of
from journey_runtime.terminal import note

COURSES, DOCUMENTS, PASSAGES, CONCEPTS = 14, 500, 65_000, 15_000
VOCABULARY = 30_000
WORDS_PER_PASSAGE, WORDS_PER_QUESTION, LINKS_PER_PASSAGE = 100, 8, 3
_SYLLABLES = [consonant + vowel for consonant in "bdgkmnprtvz" for vowel in "aou"]


class SyntheticSchool:
    def __init__(self, institution, embedder, passages=PASSAGES):
        self.size = passages
        # A larger school has more courses, documents and concepts, and not larger ones.
        times = max(1, passages // PASSAGES)
        self._documents, self._concepts = times * DOCUMENTS, times * CONCEPTS
        self.courses = [uuid4() for _ in range(times * COURSES)]
        self._institution, self._embedder = institution, embedder
        self._chance = numpy.random.default_rng(passages)
        made_up = ["".join(syllables) + "k" for syllables in product(_SYLLABLES, repeat=3)]
        self._words = [words_of(word)[0] for word in made_up[:VOCABULARY]]
        self._names = self._texts(self._concepts, 2)

    def questions(self, count):
        return self._texts(count, WORDS_PER_QUESTION)

    def names(self, count):
        return [self._names[place] for place in self._unevenly(self._concepts, count)]

    async def load(self, db, *others):
        """As the superuser. The large indexes are built last, which is far quicker."""
        await db.execute("SET search_path = embed, public; SET maintenance_work_mem = '2GB'")
        indexes = await db.fetch(
            "SELECT indexname, indexdef FROM pg_indexes WHERE indexdef ~ 'USING (gin|hnsw)'"
        )
        await db.execute(f"DROP INDEX {', '.join(name for name, _ in indexes)}")
        for school in (self, *others):
            await school._load_rows(db)
        for name, definition in indexes:
            note(f"  Building {name}")
            await db.execute(definition)
        await db.execute("VACUUM ANALYZE")

    async def _load_rows(self, db):
        entering = "SELECT set_config('journey.institution', $1, false)"
        await db.execute(entering, str(self._institution))
        passages = [uuid4() for _ in range(self.size)]
        for load in (self._load_passages, self._load_vectors, self._load_links):
            await load(db, passages)

    async def _load_passages(self, db, passages):
        note("  Loading passages")
        documents = [uuid4() for _ in range(self._documents)]
        texts = self._texts(self.size, WORDS_PER_PASSAGE)
        rows = []
        for place, (passage, text) in enumerate(zip(passages, texts, strict=True)):
            number = _document_at(place)
            course = self.courses[number % len(self.courses)]
            rows.append((passage, documents[number], 1, course, "Sample", "", text, passage.hex))
        columns = "id document version course document_title heading text input_hash"
        await db.copy_records_to_table("passages", records=rows, columns=columns.split())
        await db.execute(
            """
            INSERT INTO wordings (passage, words, stems)
            SELECT id, $1, stems_of(text, course) FROM passages
            WHERE institution = current_institution()
            """,
            WORDS_PER_PASSAGE,
        )

    async def _load_vectors(self, db, passages):
        """One for each passage. To cluster, it blends its document's topic with another."""
        note("  Loading vectors")
        embedder = self._embedder
        about = await embedder.embed_texts(self.questions(self._documents))
        topics = numpy.array(about.per_text, "f4")
        vectors = topics[_document_at(numpy.arange(self.size))]
        vectors += 0.7 * topics[self._chance.integers(self._documents, size=self.size)]
        vectors += self._chance.normal(0, 0.01, vectors.shape)
        await db.set_type_codec("vector", encoder=_binary, decoder=bytes, format="binary")
        rows = (
            (passage.hex, embedder.model, 0, embedder.dimensions, vector)
            for passage, vector in zip(passages, vectors, strict=True)
        )
        columns = "input_hash model part dimensions embedding"
        await db.copy_records_to_table("vectors", records=rows, columns=columns.split())

    async def _load_links(self, db, passages):
        concepts = [uuid4() for _ in range(self._concepts)]
        taught = self._unevenly(self._concepts, (self.size, LINKS_PER_PASSAGE))
        links = [
            (passage, concepts[place], self._chance.random(), False)
            for passage, places in zip(passages, taught.tolist(), strict=True)
            for place in set(places)
        ]
        tables = {
            "concepts": ("id counts_as", zip(concepts, concepts, strict=True)),
            "concept_names": ("concept key", zip(concepts, map(key_of, self._names), strict=True)),
            "links": ("chunk concept confidence verified", links),
        }
        for table, (columns, rows) in tables.items():
            await db.copy_records_to_table(table, records=rows, columns=columns.split())

    def _texts(self, count, length):
        places = self._unevenly(VOCABULARY, (count, length)).tolist()
        return [" ".join(self._words[place] for place in text) for text in places]

    def _unevenly(self, choices, shape):
        """Zipf's law without its head, which is grammar. The commonest word is in 4 of 10 texts."""
        weights = 1 / (numpy.arange(choices) + 30)
        return self._chance.choice(choices, shape, p=weights / weights.sum())


def _document_at(place):
    return place * DOCUMENTS // PASSAGES


def _binary(vector):
    return struct.pack(">HH", len(vector), 0) + vector.astype(">f4").tobytes()
