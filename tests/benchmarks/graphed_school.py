"""A school at full size, with all of its graph.

Its curriculum is imported. Its documents, concepts, items and attempts are made up, and reach the
graph as their owners' patches, so those owners' graph_sync tables hold them too.
"""

import random
from datetime import UTC, datetime, timedelta
from itertools import islice
from uuid import uuid4

from journey_contracts.graph import Edge, Node, Patch, Ref
from journey_contracts.ontology import OWNERS
from journey_contracts.usmle import OUTLINE, Axis, system_of
from journey_runtime import Service
from journey_runtime.registry import load_service
from journey_runtime.replica import Replica
from journey_runtime.service import schema_of
from journey_runtime.terminal import note
from tests.benchmarks.synthetic_school import CONCEPTS, COURSES, DOCUMENTS, PASSAGES
from tests.benchmarks.whole_school import ILOS, PATIENCE, SESSIONS, SLOS
from tests.harness.classroom import table
from tests.harness.school import School
from tests.harness.waiting import run, until

ITEMS, ATTEMPTS = 10_000, 30_000
PER_LECTURE = PASSAGES // DOCUMENTS
_PER_COURSE = CONCEPTS // COURSES
_WORDS = "mechanisms causes signs risks course treatment prevention complications".split()  # noqa: SIM905
_GUESSED = {"provider": "sample", "confidence": 0.9}


def _edge(start, kind, end, **properties):
    return Edge(start=start, type=kind, end=end, properties=properties)


class GraphedSchool(School):
    def __init__(self, installation):
        super().__init__(installation)
        self._chance, self._now = random.Random(0), datetime.now(UTC)
        self._approval = {"verified_by": self.teacher.id, "verified_at": self._now.isoformat()}
        self._topics = list(OUTLINE[Axis.TOPIC])
        self._import_curriculum()
        self.courses = [each["id"] for each in self.admin.get("/v1/courses")["items"]]
        self._concepts = [Ref("SubConcept", str(uuid4())) for _ in range(CONCEPTS)]
        self._chunks = [Ref("ContentChunk", str(uuid4())) for _ in range(PASSAGES)]
        self._items = []
        query = """
            SELECT course::text, array_agg(slos.id::text) AS slos FROM curriculum.slos
            JOIN curriculum.offerings ON offerings.id = offering GROUP BY course
        """
        self._slos = {row["course"]: row["slos"] for row in installation.sql(query)}
        self.project("ingest", self._documents())
        self.project("extract", map(self._concept, range(CONCEPTS)))
        self.project("extract", map(self.links, range(PASSAGES)))
        self.project("item-bank", (self.item() for _ in range(ITEMS)))
        self.project("mastery", (self._attempts(at) for at in range(0, ATTEMPTS, 10)))
        self.settle_graph()
        busy = "SELECT FROM curriculum.jobs UNION ALL SELECT FROM curriculum.outbox"
        until(lambda: not (installation.sql(busy) or installation.topics.lag()), PATIENCE)

    def project(self, owner, patches):
        service = Service(owner, migrations=load_service(owner).migrations)
        settings = service.load_settings(self.installation.environment())

        async def write(patches):
            async with Replica(service, settings) as runtime:
                await runtime.open()
                while some := list(islice(patches, 1000)):
                    async with runtime.work(self.id) as work:
                        for patch in some:
                            work.project(patch)

        run(write(iter(patches)))

    def settle_graph(self, patience=PATIENCE):
        unsynced = " UNION ALL ".join(
            f"SELECT FROM {schema_of(owner)}.graph_sync WHERE state <> 'synced'" for owner in OWNERS
        )
        until(lambda: not self.installation.sql(f"{unsynced} LIMIT 1"), patience)

    def _import_curriculum(self):
        note("  Importing the curriculum, and filling the graph")
        chance, topics = self._chance, list(OUTLINE[Axis.TOPIC].values())

        def sentence(number):
            about = f"{' and '.join(chance.sample(_WORDS, 2))} of {chance.choice(topics).lower()}"
            return f"Describe the {about} in sample patient {number}."

        courses = [
            [f"CV-{n + 1}", "Sample course", "MD", f"M{n % 2 + 1}", f"Block {n}", "Autumn"]
            for n in range(COURSES)
        ]
        self.take("courses", table(["Code", "Title", "Program", "Year", "Block", "Term"], courses))
        ilos = [
            [f"CV-{n % COURSES + 1}", n // COURSES, sentence(n), f"7.{n % 2 + 1}; 7.{n % 7 + 3}"]
            for n in range(ILOS)
        ]
        self.take("ilos", table(["Course", "Code", "Text", "LCME"], ilos))
        slos = [
            [
                f"CV-{n % SESSIONS % COURSES + 1}",
                f"Session {n % SESSIONS}",
                sentence(n),
                n // 7 % 10,
            ]
            for n in range(SLOS)
        ]
        self.take(
            "objectives", table(["Course", "Session", "Objective", "ILOs"], slos), verify=True
        )

    def _documents(self):
        for number in range(DOCUMENTS):
            document, course = Ref("Resource", str(uuid4())), self.courses[number % COURSES]
            node = Node(ref=document, properties={"name": "Sample", "course": course})
            yield Patch(aggregate=f"document/{document.id}", nodes=[node])
            for chunk in self._chunks[number * PER_LECTURE :][:PER_LECTURE]:
                edges = [
                    _edge(chunk, "EXTRACTED_FROM", document),
                    _edge(chunk, "FROM_COURSE", Ref("Course", course)),
                ]
                node = Node(ref=chunk, properties={"course": course, "position": 0})
                yield Patch(aggregate=f"chunk/{chunk.id}", nodes=[node], edges=edges)

    def _concept(self, number):
        chance, concept = self._chance, self._concepts[number]
        topic, discipline = chance.choice(self._topics), chance.choice([*OUTLINE[Axis.DISCIPLINE]])
        tags = {
            "USMLE_Topic": topic,
            "USMLE_System": system_of(topic),
            "USMLE_Discipline": discipline,
        }
        edges = [_edge(concept, "MAPS_TO", Ref(*tag), **_GUESSED) for tag in tags.items()]
        for _ in range(chance.randint(0, 3) if number else 0):
            before = self._concepts[max(number - 1 - int(chance.expovariate(1 / 200)), 0)]
            edges.append(_edge(before, "PREREQUISITE_OF", concept, **_GUESSED))
        node = Node(ref=concept, properties={"name": f"Concept {number}"})
        return Patch(aggregate=f"concept/{concept.id}", nodes=[node], edges=edges)

    def links(self, number):
        """A chunk teaches three concepts, two of them confirmed: two of its lecture's, and any."""
        chance, lecture = self._chance, number // PER_LECTURE
        first = lecture % COURSES * _PER_COURSE + lecture // COURSES * (CONCEPTS // DOCUMENTS)
        own = [(first + chance.randrange(40)) % CONCEPTS for _ in range(2)]
        taught = [self._concepts[it] for it in dict.fromkeys([*own, chance.randrange(CONCEPTS)])]
        chunk, course = self._chunks[number], {"course": self.courses[lecture % COURSES]}
        edges = [_edge(chunk, "TEACHES", it, **course, **_GUESSED) for it in taught]
        edges += [
            _edge(chunk, "TEACHES_VERIFIED", it, **course, **self._approval) for it in taught[:2]
        ]
        return Patch(aggregate=f"links/{chunk.id}", edges=edges)

    def item(self):
        chance, key = self._chance, str(uuid4())
        number = chance.randrange(_PER_COURSE * COURSES)
        item, course = Ref("AssessmentItem", f"{key}/1"), self.courses[number // _PER_COURSE]
        drafted = self._now - timedelta(days=chance.uniform(0, 300))
        facts = {"item": key, "version": 1, "status": "approved", "drafted_at": drafted.isoformat()}
        options = [Ref("Option", f"{item.id}/{at}") for at in range(5)]
        edges = [
            _edge(item, "TARGETS", self._concepts[number], **_GUESSED),
            _edge(
                item, "ASSESSES", Ref("SLO", chance.choice(self._slos[course])), **self._approval
            ),
            _edge(item, "SOURCED_FROM", chance.choice(self._chunks)),
            *(_edge(item, "HAS_OPTION", each) for each in options),
        ]
        nodes = [Node(ref=item, properties=facts | {"course": course})]
        nodes += [Node(ref=each, properties={"course": course}) for each in options]
        self._items.append(item)
        return Patch(aggregate=f"item/{item.id}", nodes=nodes, edges=edges)

    def _attempts(self, first):
        records = [Ref("AttemptRecord", f"sample/{first + at}") for at in range(10)]
        sat = self._items[: ITEMS // 2]
        return Patch(
            aggregate=f"attempts/{first}",
            nodes=[Node(ref=it, properties={"at": self._now.isoformat()}) for it in records],
            edges=[_edge(it, "ON_ITEM", self._chance.choice(sat)) for it in records],
        )
