from collections.abc import Sequence

from journey_contracts.documents import Chunk
from journey_extract.features import Feature, Findings
from journey_extract.reading.store import Document
from journey_runtime.jobs import JobRun
from journey_runtime.work import Work


async def _read(run: JobRun, document: Document, chunks: Sequence[Chunk]) -> Findings:
    async def save(work: Work) -> None:
        pass

    return Findings(save)


feature = Feature(read=_read)
