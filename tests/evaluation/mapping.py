"""FULFILLS suggestions, with a chapter's section titles as ILOs."""

import asyncio
from typing import NamedTuple

import numpy

from journey_curriculum.suggestions.ilo_ranking import rank_ilos
from journey_embed.embedders.minilm import MiniLM
from journey_terminology.bloom.levels import bloom_level
from tests.evaluation.chapters import chapters
from tests.evaluation.figures import share

TARGET = 0.75


class Course(NamedTuple):
    ilos: list[str]
    objectives: list[str]
    right: list[int]


class Embedder:
    def __init__(self):
        self._model, self._known = MiniLM(), {}

    async def __call__(self, texts):
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        self._known |= zip(new, (await self._model.embed_texts(new)).per_text, strict=True)
        return numpy.array([self._known[text] for text in texts], numpy.float32)


def figures():
    return asyncio.run(_figures(Embedder()))


async def _figures(embed):
    async def together(course):
        levels = [bloom_level(text) for text in course.objectives]
        return await rank_ilos(course.objectives, levels, course.ilos, embed)

    async def singly(course):
        rows = [await together(course._replace(objectives=[it])) for it in course.objectives]
        return numpy.vstack(rows)

    async def cosine(course):
        return await embed(course.objectives) @ (await embed(course.ilos)).T

    async def figure(title, rank, courses, within=1, at_least=None):
        hits = [
            right in numpy.argsort(-row)[:within]
            for course in courses
            for right, row in zip(course.right, await rank(course), strict=True)
        ]
        return share(title, sum(hits), len(hits), at_least)

    objectives = courses(lambda section: section["objectives"])
    stems = courses(lambda section: [question["stem"] for question in section["questions"]])
    return [
        await figure("FULFILLS: the right section first", together, objectives, at_least=TARGET),
        await figure("  among the three shown", together, objectives, within=3),
        await figure("  by cosine alone", cosine, objectives),
        await figure("  with each objective alone in its course", singly, objectives),
        await figure("  on review questions, held out", together, stems),
        await figure("    by cosine alone", cosine, stems),
    ]


def courses(texts_of):
    """An introduction's objectives sum up the whole chapter, so they belong to no section."""
    found = []
    for chapter in chapters():
        sections = [each for each in chapter.sections if each["title"] != "Introduction"]
        pairs = [(text, at) for at, section in enumerate(sections) for text in texts_of(section)]
        if pairs:
            titles = [section["title"] for section in sections]
            found.append(Course(titles, *map(list, zip(*pairs, strict=True))))
    return found
