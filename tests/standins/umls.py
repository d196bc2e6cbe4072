"""The UMLS API on loopback. Its concepts are made up, apart from the MeSH ids that they cite."""

from urllib.parse import parse_qsl, urlsplit

from tests.standins.loopback import Rejected, StandIn

CONCEPTS = {
    "C9000001": ("Digoxin", "T121", {"MSH": "D004077", "RXNORM": "900001", "SNOMEDCT_US": "9001"}),
    "C9000002": ("A brand of digoxin", "T121", {"MSH": "D004077"}),
    "C9000003": ("Blue sample syndrome", "T047", {"SNOMEDCT_US": "9003", "ICD10CM": "Z99.3"}),
    "C9000004": ("Bare sample finding", None, {}),
}


class UmlsStandIn(StandIn):
    FAULTS = ("401", "404", "429", "500", "html")
    PREFIX = "/rest"
    # Both are in use.
    no_results = ({"ui": "NONE", "name": "NO RESULTS"},)

    @property
    def settings(self):
        return {"JOURNEY_UMLS_API_KEY": self.key, "JOURNEY_UMLS_BASE_URL": self.url}

    def serve(self, exchange, content):
        address = urlsplit(exchange.path)
        query = dict(parse_qsl(address.query))
        self.requests.append((address.path, query))
        if query.get("apiKey") != self.key:
            raise Rejected(401, {"message": f"Invalid key in {exchange.path}"})
        if hold := self._take(self._waiting_holds, None):
            hold.arrived.set()
            hold.released.wait()
        if fault := self._take(self._faults, None):
            headers = {"retry-after": self.retry_after} if fault == "429" else {}
            raise Rejected(int(fault) if fault.isdigit() else 200, exchange.path, headers)
        exchange.send_json(200, {"result": self._result(address.path, query)})

    def _result(self, path, query):
        if path == "/rest/search/current":
            wanted = query["string"].lower()
            hits = [
                {"ui": cui, "name": name}
                for cui, (name, _, codes) in CONCEPTS.items()
                if wanted == (codes.get(query["sabs"], "") if "sabs" in query else name).lower()
            ]
            return {"results": hits or list(self.no_results)}
        cui, _, part = path.removeprefix("/rest/content/current/CUI/").partition("/")
        if cui not in CONCEPTS or part == "definitions":
            raise Rejected(404, {"message": "No results"})
        name, tui, codes = CONCEPTS[cui]
        if part == "atoms":
            return [
                {"rootSource": source, "code": f"{self.url}/content/current/source/{source}/{code}"}
                for source, code in codes.items()
            ]
        return {
            "name": name,
            "semanticTypes": [{"uri": f"{self.url}/semantic-network/TUI/{tui}"}] if tui else "NONE",
            "atoms": f"{self.url}{path}/atoms" if codes else "NONE",
            "definitions": f"{self.url}{path}/definitions" if codes else "NONE",
            "relations": "NONE",
        }
