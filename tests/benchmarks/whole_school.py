"""A school at full size, in a running installation.

Its curriculum is imported and four lectures are uploaded. Reading 500 would take hours, so the
rest are copies of those four under other ids, written straight into the stores.
"""

from journey_runtime.terminal import note
from journey_terminology.kinds import Kind
from journey_terminology.starter import starter_vocabulary
from tests.benchmarks.synthetic_school import CONCEPTS, COURSES, DOCUMENTS, PASSAGES
from tests.harness.school import School
from tests.harness.waiting import until
from tests.harness.whole_files import promote_mentions

ILOS, SESSIONS, SLOS = 140, 600, 6_000
UPLOADED = 4
PATIENCE = 1800
_PER_LECTURE = PASSAGES // DOCUMENTS
_COPIED = """
    extract.documents extract.chunks extract.concepts extract.names extract.links
    extract.announcements review.tasks curriculum.passages curriculum.concepts
    curriculum.linked_chunks curriculum.teachings embed.links
"""
_OF_CONCEPTS = {"concept", "proposed", "canonical", "subject"}


class WholeSchool(School):
    def __init__(self, installation):
        super().__init__(installation)
        vocabulary = starter_vocabulary()
        self._names = [term.name for term in vocabulary.best_known(Kind.DISEASE)]
        vocabulary.close()
        note("  Uploading lectures")
        sent = [self.send_file(self._lecture(n), f"lecture-{n}.md") for n in range(UPLOADED)]
        self.lectures = [self._read(document["id"]) for document in sent]
        self.take(
            "courses",
            "Code,Title\n" + "".join(f"CV-{n + 1},Sample course\n" for n in range(COURSES)),
        )
        self.courses = [each["id"] for each in self.admin.get("/v1/courses")["items"]]
        self.rest()
        self.copy_rows(_COPIED, DOCUMENTS // UPLOADED - 1)
        self._copy_graph()

    def rest(self):
        busy = "SELECT FROM curriculum.jobs UNION ALL SELECT FROM curriculum.outbox"
        installation = self.installation
        until(lambda: not (installation.sql(busy) or installation.topics.lag()), PATIENCE)
        for name in "admin", "teacher":
            getattr(self, name).token = self.sign_in(name).token

    def tables(self):
        names = self._names
        ilos = ["Course,Code,Text"] + [
            f'CV-{n % COURSES + 1},{n // COURSES},"Manage a patient with {names[n]}."'
            for n in range(ILOS)
        ]
        objectives = ["Course,Session,Objective,ILOs"] + [
            f"CV-{n % SESSIONS % COURSES + 1},Session {n % SESSIONS},"
            f'"Compare {names[n % len(names)]} with {names[n // len(names)]}.",{n % 10}'
            for n in range(SLOS)
        ]
        return "\n".join(ilos), "\n".join(objectives)

    def _read(self, document):
        path = f"/v1/documents/{document}"
        until(lambda: self.admin.get(path)["status"] == "ready", PATIENCE)
        promote_mentions(self, document)
        return document

    def _lecture(self, number):
        names = self._names[number * _PER_LECTURE :][:_PER_LECTURE]
        told = "is a disorder that causes lasting pain and is treated with rest"
        return "\n\n".join(f"## {name}\n\n**{name}** {told}." for name in names)

    def copy_rows(self, tables, copies):
        sql, concept_copies = self.installation.sql, CONCEPTS // (UPLOADED * _PER_LECTURE)
        for table in tables.split():
            note(f"  Filling {table}")
            columns = sql(
                """
                SELECT attname AS name, atttypid = 'uuid'::regtype AS is_id FROM pg_attribute
                WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped
                """,
                table,
            )
            values = []
            for name, is_id in ((column["name"], column["is_id"]) for column in columns):
                of_concept = name in _OF_CONCEPTS or table.endswith(".concepts")
                if name == "course":
                    values.append(f"('{{{','.join(self.courses)}}}'::uuid[])[n % {COURSES} + 1]")
                elif is_id and name != "institution":
                    copy = f"n % {concept_copies}" if of_concept else "n"
                    values.append(f"md5({name}::text || {copy})::uuid")
                else:
                    is_key = name in ("key", "scope", "aggregate", "folded", "sha256")
                    values.append(f"{name} || n" if is_key else name)
            sql(
                f"""
                INSERT INTO {table} SELECT {", ".join(values)}
                FROM {table}, generate_series(1, {copies}) AS n
                WHERE institution = $1 ON CONFLICT DO NOTHING
                """,
                self.id,
            )
        sql("ANALYZE")

    def _copy_graph(self):
        self.copy_rows("extract.graph_sync", DOCUMENTS // UPLOADED - 1)
        note("  Filling the graph")
        concepts = "UNWIND range(0, $concepts) AS n CREATE (:Node:SubConcept {uid: $at + 'c' + n})"
        chunks = """
            UNWIND range($start, $start + 4999) AS n
            CREATE (chunk:Node:ContentChunk {uid: $at + n}), (:Aggregate {uid: $at + n})
            WITH chunk, n UNWIND [1, 7, 31] AS step
            MATCH (concept:Node {uid: $at + 'c' + n * step % $concepts})
            CREATE (chunk)-[:TEACHES {provider: 'builtin', confidence: 0.9}]->(concept)
        """
        known = {"at": f"{self.id}/filler/", "concepts": CONCEPTS}
        self.installation.cypher(concepts, **known)
        for start in range(0, PASSAGES, 5000):
            self.installation.cypher(chunks, start=start, **known)

    def leave_the_graph(self):
        with self.installation.graph.session() as session:
            for label in ("Node", "Aggregate"):
                removal = f"""
                    MATCH (n:{label}) WHERE n.uid STARTS WITH $school
                    CALL (n) {{ DETACH DELETE n }} IN TRANSACTIONS OF 500 ROWS
                """
                session.run(removal, school=str(self.id)).consume()
