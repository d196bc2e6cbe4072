"""What the built-in drafter writes from each chapter, through the API."""

import os
import random
import tempfile
from pathlib import Path
from string import ascii_uppercase

from journey_runtime.terminal import note
from tests.evaluation.chapters import chapters
from tests.evaluation.figures import Figure
from tests.harness.installation import Installation, own_corner
from tests.harness.stores import any_stores
from tests.harness.waiting import until
from tests.harness.whole_files import (
    LONG_SESSIONS,
    PATIENCE,
    confirmed_concepts,
    confirmed_school,
    every,
)
from tests.shared_data import shared_file

FEWEST, TO_READ, AT_A_TIME = 20, 50, 50


def figures():
    with (
        any_stores() as stores,
        own_corner(stores) as corner,
        tempfile.TemporaryDirectory() as folder,
        Installation(corner, Path(folder), **LONG_SESSIONS) as installation,
    ):
        installation.start("all")
        loaded = installation.journey("hetionet-importer", "load", shared_file("hetionet"))
        assert loaded.returncode == 0, loaded.stderr
        items = []
        for chapter in reversed(chapters()):
            note(f"  Drafting from {chapter.name}")
            text = shared_file(f"documents/textbook/{chapter.name}.md").read_bytes()
            drafted = _all_that_it_writes(
                confirmed_school(installation, {f"{chapter.name}.md": text})
            )
            sound = [each for each in drafted if not _is_blocked(each)]
            note(f"  {len(sound)} drafts")
            yield Figure(
                f"Drafts with no blocking finding, {chapter.name[:32]}",
                f"{len(sound)} of {len(drafted)}",
                f"at least {FEWEST}",
                len(sound) >= FEWEST,
            )
            items += drafted
    lisinopril = [each for each in items if each["concept_name"].lower() == "lisinopril"]
    paths = max((len(each["provenance"]["paths"]) for each in lisinopril), default=0)
    yield Figure("Hetionet paths that the item on lisinopril lists", str(paths), "any", paths > 0)
    if wanted := os.environ.get("DRAFTS_TO"):
        chosen = random.Random(os.environ.get("SEED", "0")).sample(items, TO_READ)
        Path(wanted).write_text("\n\n".join(map(_to_read, chosen)) + "\n", "utf-8")


def _all_that_it_writes(school):
    """Each concept is asked about until it is declined, as a second item needs a second fact."""
    concepts = [each["id"] for each in confirmed_concepts(school)]
    while concepts:
        before = {each["id"] for each in every(school.teacher, "/v1/items")}
        for at in range(0, len(concepts), AT_A_TIME):
            _start_batch(school, concepts[at : at + AT_A_TIME])
        running = (
            "generation.batches WHERE (SELECT pg_sleep(0.5) IS NOT NULL) AND status = 'running'"
        )
        until(lambda running=running: not school.installation.count(running), PATIENCE)
        items = list(every(school.teacher, "/v1/items"))
        concepts = [each["concept"] for each in items if each["id"] not in before]
    return sorted((school.item(each["id"]) for each in items), key=lambda each: each["stem"])


def _start_batch(school, concepts):
    batch = school.director.post(f"/v1/courses/{school.course}/batches", {"concepts": concepts})
    school.act(batch, "start", by=school.director)


def _is_blocked(item):
    return any(each["severity"] == "blocks" for each in item["findings"])


def _to_read(item):
    options = (
        f"{'*' if each['correct'] else ' '}{letter}. {each['text']}"
        for letter, each in zip(ascii_uppercase, item["options"], strict=False)
    )
    return "\n".join([item["stem"], *options])
