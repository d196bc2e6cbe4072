"""Whether search says rightly that a topic is taught, in embed alone and with no key."""

import asyncio
import csv
from pathlib import Path
from uuid import uuid4

from journey_contracts.documents import DocumentChunked
from journey_ingest.parsing.reader import read_file
from tests.embed import alone
from tests.evaluation.figures import Figure, share
from tests.harness.installation import own_corner
from tests.harness.stores import any_stores
from tests.shared_data import shared_file

TARGET = 0.9
_HERE = Path(__file__).parent
_COURSE = (
    *("course/1-endocrine-control.pdf", "course/2-posterior-pituitary.pdf", "course/3-growth.pdf"),
    *("course/4-pancreas.pdf", "course/5-appetite.pdf", "course/adrenals-and-growth.pptx"),
)
_FURTHER = (
    "documents/lectures/digestive-system-handout.pdf",
    "documents/lectures/epidemiology-study-design.pdf",
    "documents/textbook/microbiology-ch14.md",
    "documents/textbook/pharmacology-ch18.md",
)
SETS = {
    "development": (_COURSE, _HERE / "labels/development/topics.tsv"),
    "other subjects": (_FURTHER, _HERE / "further_topics.tsv"),
    "held out": (_COURSE, _HERE / "labels/held_out/topics.tsv"),
}


def figures():
    with any_stores() as stores, own_corner(stores) as corner:
        settings = asyncio.run(alone.migrated(corner))
        for name, (files, labels) in SETS.items():
            yield from figures_of(name, asyncio.run(answers(settings, files, labels)))


def figures_of(name, answered):
    right = [row["taught"] for row, is_taught in answered if is_taught == (row["taught"] == "yes")]
    target = TARGET if name == "held out" else None
    yield share(f"Topics answered rightly, {name}", len(right), len(answered), target)
    yield Figure("  taught, not taught", f"{right.count('yes')}, {right.count('no')}")


async def answers(settings, files, labels):
    """Each row of the labels, with search's verdict."""
    rows = csv.DictReader(labels.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    async with alone.started(settings, uuid4()) as embed:
        for path in map(shared_file, files):
            chunks = [
                chunk.model_dump() | {"id": uuid4(), "position": position}
                for position, chunk in enumerate(read_file(path, path.name).chunks)
            ]
            whole = {"kind": "lecture", "version": 1, "batch": 1, "batches": 1, "chunks": chunks}
            await embed.take(
                DocumentChunked(document=uuid4(), course=embed.course, title=path.stem, **whole)
            )
        await embed.work_off()
        return [(row, (await embed.search(row["topic"]))["taught"]) for row in rows]
