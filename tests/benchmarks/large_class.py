"""600 students and a course of 5,000 approved items, which are made up and sent as events."""

import random
from datetime import UTC, datetime
from uuid import UUID, uuid4

from journey_contracts.items import (
    Assessed,
    Difficulty,
    ItemChanged,
    ItemContent,
    Option,
    Profile,
    Target,
)
from journey_contracts.usmle import OUTLINE, Axis
from tests.harness.classroom import table
from tests.harness.school import School
from tests.harness.topics import stamped
from tests.harness.waiting import until

STUDENTS, ITEMS, CONCEPTS, OBJECTIVES = 600, 5000, 1000, 430
SYSTEMS = list(OUTLINE[Axis.SYSTEM])[:8]

_CONCEPTS = """
    UNWIND $concepts AS row MATCH (system:USMLE_System {id: row.system})
    MERGE (concept:Node {uid: $school + '/SubConcept/' + row.id})
    SET concept:SubConcept, concept.id = row.id MERGE (concept)-[:MAPS_TO]->(system)
"""


class LargeClass(School):
    def __init__(self, installation):
        super().__init__(installation)
        rows = [[f"Sample {n}", f"{n}@{self.domain}", "student", "CV-1"] for n in range(STUDENTS)]
        self.take("roster", table(["Name", "Email", "Role", "Courses"], rows))
        query = "SELECT id::text FROM accounts.people WHERE role = 'student' AND institution = $1"
        self.students = [row["id"] for row in installation.sql(query, self.id)]
        self._chance = random.Random(0)
        self._concepts = [uuid4() for _ in range(CONCEPTS)]
        self._objectives = [uuid4() for _ in range(OBJECTIVES)]
        self.items = []
        for _ in range(ITEMS):
            self.items.append(self._item())
        sent = (stamped(each, self.id) for each in self.items)
        installation.topics.send(ItemChanged.event_type, *((it.data, it.headers()) for it in sent))
        tagged = [{"id": str(it), "system": self._chance.choice(SYSTEMS)} for it in self._concepts]
        installation.cypher(_CONCEPTS, concepts=tagged, school=str(self.id))
        for copy in ("mastery.items", "exams.items"):
            until(lambda copy=copy: installation.count(copy) == ITEMS)

    def _item(self):
        chance, now, teacher = self._chance, datetime.now(UTC), UUID(self.teacher.id)
        concept, key = chance.choice(self._concepts), chance.randrange(5)
        return ItemChanged(
            item=uuid4(),
            item_version=1,
            revision=1,
            status="approved",
            course=self.course,
            concept=concept,
            targets=[Target(concept=concept, name=f"Concept {concept.hex[:6]}")],
            assesses=[
                Assessed(objective=each, verified_by=teacher, verified_at=now)
                for each in chance.sample(self._objectives, chance.randint(1, 2))
            ],
            content=ItemContent(
                style="vignette",
                vignette="word " * chance.randint(60, 220),
                lead_in="Which is it?",
                options=[Option(text=f"Option {at}", correct=at == key) for at in range(5)],
            ),
            profile=Profile(
                provider="sample",
                bloom=chance.randint(1, 5),
                miller=chance.randint(1, 3),
                difficulty=chance.choice(list(Difficulty)),
            ),
            resembles=[chance.choice(self.items).item]
            if self.items and chance.random() < 0.1
            else [],
            decided_by=teacher,
            decided_at=now,
        )
