"""The UMLS Terminology Services' API.

The key travels in the query, so no address and no error of the client may reach a log or a span.
"""

import logging
import time
from asyncio import sleep
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import quote, unquote, urlencode

import httpx2

from journey_lod_enricher.kinds import kind_of_type, may_be_one
from journey_lod_enricher.settings import UmlsSettings
from journey_lod_enricher.sources.source import NameMatch, SourceTerm
from journey_runtime import Unavailable
from journey_terminology.codes import code_in, system_of, value_of
from journey_terminology.kinds import Kind
from journey_terminology.names import fold

Fetch = Callable[[str], Awaitable[Any]]

_SOURCES = {"MESH": "MSH", "HP": "HPO", "GO": "GO", "DRUGBANK": "DRUGBANK", "HGNC": "HGNC"}
_WANTED = "MSH,SNOMEDCT_US,ICD10CM,RXNORM,DRUGBANK,HPO,GO,HGNC"
_MOST_HITS = 5
_AFTER_A_REFUSED_KEY = 60


class UmlsClient:
    def __init__(self, settings: UmlsSettings) -> None:
        assert settings.umls_api_key is not None
        # At INFO the client logs each address whole.
        logging.getLogger("httpx2").setLevel(logging.WARNING)
        self._key = settings.umls_api_key
        self._gap = 1 / settings.umls_requests_per_second
        self._next_turn = 0.0
        base = httpx2.URL(settings.umls_base_url)
        self._client = httpx2.AsyncClient(
            base_url=base,
            timeout=settings.umls_timeout_seconds,
            trust_env=base.host not in ("127.0.0.1", "localhost"),
        )

    async def close(self) -> None:
        await self._client.aclose()

    async def fetch(self, path: str) -> Any:
        """The reply's result, or None if there is nothing there."""
        now = time.monotonic()
        turn = max(now, self._next_turn)
        self._next_turn = turn + self._gap
        await sleep(turn - now)
        address = httpx2.URL(path).copy_add_param("apiKey", self._key.get_secret_value())
        try:
            reply = await self._client.get(address)
        except httpx2.HTTPError as error:
            cause = type(error).__name__
        else:
            return _result(reply)
        # Outside the handler, so that the client's error is not even its context.
        raise Unavailable(f"UMLS does not answer ({cause})")


@asynccontextmanager
async def open_umls(settings: UmlsSettings) -> AsyncIterator[UmlsClient | None]:
    """It gives None without a key."""
    client = UmlsClient(settings) if settings.umls_api_key else None
    try:
        yield client
    finally:
        if client:
            await client.close()


def _result(reply: httpx2.Response) -> Any:
    if reply.status_code == 404:
        return None
    if reply.status_code in (401, 403):
        raise Unavailable("UMLS refuses JOURNEY_UMLS_API_KEY", _AFTER_A_REFUSED_KEY)
    if not reply.is_success:
        retry_after = reply.headers.get("retry-after", "")
        pause = min(float(retry_after), 3600) if retry_after.isdecimal() else None
        raise Unavailable(f"UMLS answers {reply.status_code}", pause)
    try:
        return reply.json()["result"]
    except (ValueError, KeyError, TypeError):
        raise Unavailable("UMLS sends something other than its results") from None


class Umls:
    def __init__(self, fetch: Fetch) -> None:
        self._fetch = fetch

    async def named(self, text: str) -> list[NameMatch]:
        hits = await self._search(string=text, searchType="exact")
        records = [await self._record(cui) for cui in list(hits)[:_MOST_HITS]]
        return [NameMatch(record, firm=True) for record in records if record]

    async def about(self, term: SourceTerm, codes: Collection[str]) -> list[SourceTerm]:
        if term.id.startswith("UMLS:"):
            return []
        cui = await self._cui_of(term, codes)
        record = await self._record(cui) if cui else None
        is_same = record and (may_be_one(term.kind, record.kind) or {*record.codes} & {*codes})
        return [record] if record and is_same else []

    async def _cui_of(self, term: SourceTerm, codes: Collection[str]) -> str | None:
        """A MeSH descriptor spans several CUIs, of which one has its name."""
        if source := _SOURCES.get(system_of(term.id)):
            query = {"string": value_of(term.id), "inputType": "sourceUi", "sabs": source}
            hits = await self._search(**query, searchType="exact")
        elif known := [code for code in codes if system_of(code) == "UMLS"]:
            return value_of(known[0])
        else:
            hits = await self._search(string=term.name, searchType="exact")
        same = [cui for cui, name in hits.items() if fold(name) == fold(term.name)] or list(hits)
        return same[0] if len(same) == 1 else None

    async def _search(self, **query: str) -> dict[str, str]:
        found = await self._fetch(f"/search/current?{urlencode(query)}")
        hits = _listed(found.get("results") if isinstance(found, dict) else None)
        return {hit["ui"]: hit.get("name", "") for hit in hits if hit.get("ui", "NONE") != "NONE"}

    async def _record(self, cui: str) -> SourceTerm | None:
        path = f"/content/current/CUI/{quote(cui, safe='')}"
        concept = await self._fetch(path)
        if not isinstance(concept, dict):
            return None

        async def part(name: str, query: str = "") -> list[dict[str, Any]]:
            # The address that the reply gives is not followed, since the key would go with it.
            is_there = concept.get(name, "NONE") != "NONE"
            return _listed(await self._fetch(f"{path}/{name}{query}")) if is_there else []

        atoms = await part("atoms", f"?language=ENG&sabs={_WANTED}&pageSize=200")
        usable = [atom for atom in atoms if str(atom.get("obsolete")).lower() != "true"]
        codes = (
            code_in(atom.get("rootSource", ""), _last_part(atom.get("code"))) for atom in usable
        )
        types = _listed(concept.get("semanticTypes"))
        kinds = (kind_of_type(_last_part(semantic_type.get("uri"))) for semantic_type in types)
        definitions = await part("definitions", "?sabs=MSH")
        return SourceTerm(
            f"UMLS:{cui}",
            concept.get("name", ""),
            next((kind for kind in kinds if kind is not Kind.OTHER), Kind.OTHER),
            codes=list(dict.fromkeys(filter(None, codes))),
            definition=definitions[0].get("value", "") if definitions else "",
        )


def _listed(value: object) -> list[dict[str, Any]]:
    """Any field may be the string "NONE"."""
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []


def _last_part(address: object) -> str:
    return unquote(str(address).rpartition("/")[2])
