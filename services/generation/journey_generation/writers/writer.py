from collections.abc import Sequence
from typing import Protocol

from journey_contracts.concepts import VerifiedTeaching
from journey_contracts.items import Argument, Option, Profile
from journey_generation.context.graph_context import GraphContext
from journey_generation.item_design.task_shells import Shells
from journey_generation.runs.run import Context, Draft, StoredRun
from journey_llm.requests import Listener


class Writer(Protocol):
    name: str
    neighbours: int
    """How many of the course's other concepts it wants to see."""

    async def compile(
        self, run: StoredRun, teaching: VerifiedTeaching, graph: GraphContext, shells: Shells
    ) -> Context:
        """Raises Declined if no fair item can be written."""

    async def vignette(self, run: StoredRun, show: Listener) -> Draft:
        """With its sources. `show` takes the whole vignette so far."""

    async def lead_in(self, run: StoredRun) -> str: ...

    async def options(self, run: StoredRun) -> tuple[Sequence[Option], Argument | None]: ...

    async def profile(self, run: StoredRun) -> Profile: ...

    async def corrected(self, run: StoredRun) -> Draft | None:
        """For the findings that block it. None if all that it can do is to start again."""

    async def edited(self, run: StoredRun, instruction: str) -> Draft: ...
