import logging
import traceback

import pytest

from journey_lod_enricher.lookup.grounding import ground
from journey_lod_enricher.lookup.terminology import Terminology
from journey_lod_enricher.settings import UmlsSettings
from journey_lod_enricher.sources import umls as client_module
from journey_lod_enricher.sources.umls import Umls, UmlsClient
from journey_runtime import Unavailable
from tests.standins.umls import UmlsStandIn


@pytest.fixture
def umls():
    with UmlsStandIn() as started:
        yield started


@pytest.fixture
def look_up(umls, starter):
    async def looked_up(name, **settings):
        usual = {"umls_api_key": umls.key, "umls_base_url": umls.url}
        client = UmlsClient(UmlsSettings(**usual | {"umls_requests_per_second": 1000} | settings))
        try:
            return await ground(Terminology(starter, remote=Umls(client.fetch)), name)
        finally:
            await client.close()

    return looked_up


async def test_a_known_term_keeps_its_id_and_gains_the_cui_that_has_its_name(look_up):
    term = (await look_up("digoxin")).term
    assert term.id == "MESH:D004077"
    assert term.ids.items() >= {"UMLS": "C9000001", "RXNORM": "900001", "SNOMEDCT": "9001"}.items()


async def test_a_term_that_only_umls_has_is_known_by_a_code_other_than_its_cui(look_up):
    term = (await look_up("blue sample syndrome")).term
    assert (term.id, term.kind, term.ids["UMLS"]) == ("SNOMEDCT:9003", "condition", "C9000003")


async def test_fields_that_say_none_are_not_followed(look_up, umls):
    assert (await look_up("bare sample finding")).term.ids == {"UMLS": "C9000004"}
    assert not [path for path, _ in umls.requests if path.endswith(("atoms", "definitions"))]


@pytest.mark.parametrize("form", ["empty list", "NONE row", "404"])
async def test_no_result_in_any_form_is_unmappable(look_up, umls, form):
    if form == "empty list":
        umls.no_results = ()
    if form == "404":
        umls.fail_next("404")
    assert (await look_up("an unheard-of thing")).status == "unmappable"
    assert len(umls.requests) == 1


@pytest.mark.parametrize(
    ("fault", "cause", "pause"),
    [
        ("401", "refuses JOURNEY_UMLS_API_KEY", 60),
        ("429", "429", 1),
        ("500", "500", None),
        ("html", "other than its results", None),
        ("time-out", "does not answer", None),
    ],
)
async def test_a_failure_is_an_outage_that_never_shows_the_key(
    look_up, umls, caplog, fault, cause, pause
):
    caplog.set_level(logging.INFO)
    settings = {"umls_timeout_seconds": 0.05} if fault == "time-out" else {}
    umls.hold() if settings else umls.fail_next(fault)
    with pytest.raises(Unavailable, match=cause) as raised:
        await look_up("an unheard-of thing", **settings)
    assert raised.value.retry_after == pause
    assert umls.key not in "".join(traceback.format_exception(raised.value)) + caplog.text


async def test_requests_are_spaced_to_the_rate_limit(look_up, monkeypatch):
    pauses = []

    async def noted(seconds):
        pauses.append(seconds)

    monkeypatch.setattr(client_module, "sleep", noted)
    await look_up("digoxin", umls_requests_per_second=0.01)
    assert [round(pause, -2) for pause in pauses] == [0, 100, 200, 300]
