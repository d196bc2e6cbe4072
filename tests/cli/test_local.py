import json
import socket

from journey_cli.local import commands
from journey_cli.operator import services
from journey_stack import addresses
from journey_stack.home import Home


def test_starting_only_the_stores_leaves_running_services_their_ports(tmp_path, monkeypatch):
    stores = addresses.settings("postgres", 5432, "sample") | addresses.settings("kafka", 9092, "x")
    stores |= addresses.settings("neo4j", 7687, "sample")
    monkeypatch.setenv("JOURNEY_HOME", str(tmp_path))
    monkeypatch.setattr(commands.stores, "up", lambda *_: stores)
    for step in ("download_for", "prepare_stores"):
        monkeypatch.setattr(services, step, lambda *_: None)

    def urls():
        settings = commands.bring_up(Home(tmp_path), print, stores_only=True)
        return json.loads(settings["JOURNEY_SERVICE_URLS"])

    before = urls()
    # As `journey run gateway` would.
    with socket.create_server(("127.0.0.1", int(before["gateway"].rpartition(":")[2]))):
        assert urls() == before
