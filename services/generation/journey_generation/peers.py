"""What generation asks other services. Only extract says what is verified, as the graph lags."""

from collections.abc import Sequence
from functools import partial
from uuid import UUID

from journey_contracts.calls.embed import DuplicatesRequest, RankingRequest, Repeat
from journey_contracts.calls.extract import TeachingRequest
from journey_contracts.concepts import ConceptStanding, LinkCheck, TeachingLink, VerifiedTeaching
from journey_contracts.courses import Alignment, CourseOutline, ItemGist, ItemGists
from journey_contracts.items import BankCoverage, BankedItem, ItemsRequest
from journey_contracts.standard_terms import ConceptBrief, ConceptPath
from journey_runtime import Runtime


class Others:
    def __init__(self, runtime: Runtime, institution: UUID) -> None:
        self._ask = partial(runtime.client.ask, institution)

    async def standing(self, course: UUID, concept: UUID | str) -> ConceptStanding:
        query = {"course": str(course), "concept": str(concept)}
        return await self._ask(
            "extract", "/internal/teaching/standing", ConceptStanding, query=query
        )

    async def teaching(self, asked: TeachingRequest) -> VerifiedTeaching:
        return await self._ask("extract", "/internal/teaching", VerifiedTeaching, body=asked)

    async def all_verified(self, course: UUID, links: Sequence[TeachingLink]) -> bool:
        check = LinkCheck(course=course, links=tuple(links))
        return not (
            await self._ask("extract", "/internal/teaching/checks", LinkCheck, body=check)
        ).links

    async def outline(self, course: UUID) -> CourseOutline:
        return await self._ask("curriculum", f"/internal/courses/{course}/outline", CourseOutline)

    async def alignment(self, course: UUID, item: ItemGist) -> Alignment:
        path, asked = f"/internal/courses/{course}/alignments", ItemGists(items=(item,))
        return (await self._ask("curriculum", path, list[Alignment], body=asked))[0]

    async def coverage(self, course: UUID) -> BankCoverage:
        return await self._ask("item-bank", f"/internal/courses/{course}/coverage", BankCoverage)

    async def items(self, asked: ItemsRequest) -> list[BankedItem]:
        return await self._ask("item-bank", "/internal/items", list[BankedItem], body=asked)

    async def ranking(self, query: str, chunks: Sequence[UUID]) -> list[UUID]:
        asked = RankingRequest(query=query, chunks=tuple(chunks))
        return await self._ask("embed", "/internal/passages/ranking", list[UUID], body=asked)

    async def repeats(self, asked: DuplicatesRequest) -> list[Repeat]:
        path = "/internal/questions/repeats"
        found = await self._ask("embed", path, dict[UUID, list[Repeat]], body=asked)
        return [repeat for each in found.values() for repeat in each]

    async def brief(self, concept: UUID) -> str:
        return (
            await self._ask("lod-enricher", f"/internal/concepts/{concept}/brief", ConceptBrief)
        ).text

    async def paths(self, concept: UUID) -> list[ConceptPath]:
        path = f"/internal/concepts/{concept}/paths"
        return await self._ask("hetionet-importer", path, list[ConceptPath])
