"""The sources that this installation has."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from journey_contracts.base import derived_id
from journey_lod_enricher.lookup.terminology import Terminology
from journey_lod_enricher.settings import LodSettings
from journey_lod_enricher.sources.file_store import LoadedFile, loaded_paths
from journey_lod_enricher.sources.starter import Starter
from journey_lod_enricher.sources.umls import Fetch, Umls
from journey_terminology.vocabulary_store import Vocabulary


def sources_fingerprint(settings: LodSettings) -> str:
    """It changes whenever a look-up could find something else."""
    files = [(path.name, path.stat().st_mtime) for path in loaded_paths(settings.folder)]
    has_key = settings.umls_api_key is not None
    return str(derived_id(files, has_key, settings.grounding_confidence))


@contextmanager
def open_terminology(
    vocabulary: Vocabulary, folder: Path, fetch_from_umls: Fetch | None
) -> Iterator[Terminology]:
    with ExitStack() as stack:
        files = [stack.enter_context(closing(LoadedFile(path))) for path in loaded_paths(folder)]
        umls = Umls(fetch_from_umls) if fetch_from_umls else None
        yield Terminology(Starter(vocabulary), files, umls)
