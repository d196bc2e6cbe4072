"""Placing passages in sessions, with every section of every chapter as a session of one course."""

import re

from journey_contracts.base import derived_id
from journey_curriculum.suggestions.passage_sessions import place_passages
from journey_curriculum.teaching.schemas import PassageWords
from journey_terminology.prose.stems import stems
from tests.evaluation.chapters import chapters
from tests.evaluation.figures import share


def figures():
    sessions, passages = {}, []
    for chapter in chapters():
        sections = {it["title"]: it for it in chapter.sections if it["objectives"]}
        sections.pop("Introduction", None)
        for title, section in sections.items():
            sessions[derived_id(chapter.name, title)] = " ".join([title, *section["objectives"]])
        for chunk in chapter.chunks():
            titles = [re.sub(r"^[\d.]+ ", "", title) for title in chunk.heading.split(" > ")]
            title = next((title for title in titles[:2] if title in sections), None)
            # Headings and the objectives themselves would give the answer away.
            if title and sections[title]["objectives"][0] not in chunk.text:
                right = derived_id(chapter.name, title)
                passages.append((chunk.id, stems(chunk.text, 80), right, derived_id(chapter.name)))
    for title, by_section in (("a lecture for each session", True), ("one for a chapter", False)):
        given = [
            PassageWords(
                id=key, document=own if by_section else whole, kind="lecture", title="", words=words
            )
            for key, words, own, whole in passages
        ]
        placed = {passage.id: session for passage, session, _ in place_passages(given, sessions)}
        hits = sum(placed.get(key) == right for key, _, right, _ in passages)
        yield share(f"Passage in its session (of {len(sessions)}): {title}", hits, len(passages))
        yield share("  in a wrong session", len(placed) - hits, len(passages))
    lectures = [
        PassageWords(id=key, document=own, kind="lecture", title="", words=words)
        for key, words, own, _ in passages
    ]
    for half, title in enumerate(("tuning chapters", "held-out chapters")):
        chosen = {derived_id(chapter.name) for chapter in chapters()[half::2]}
        missing = {own for _, _, own, whole in passages if whole in chosen}
        wrong = sum(is_placed_without_its_session(key, lectures, sessions) for key in missing)
        yield share(f"Lecture with no session put in another: {title}", wrong, len(missing))
        alone = {key: [one for one in lectures if one.document == key] for key in missing}
        wrong = sum(is_placed_without_its_session(key, alone[key], sessions) for key in missing)
        yield share("  if it is the course's only lecture", wrong, len(missing))


def is_placed_without_its_session(lecture, passages, sessions):
    others = {key: text for key, text in sessions.items() if key != lecture}
    return any(passage.document == lecture for passage, _, _ in place_passages(passages, others))
