"""Wires the services of a local installation to its stores and to each other."""

import json
from collections.abc import Mapping
from urllib.parse import quote, urlsplit

from journey_cli.operator.secrets import service_secrets
from journey_runtime.service import schema_of
from journey_runtime.settings import variable
from journey_stack.home import Home


def wire(home: Home, stores: Mapping[str, str], listens: Mapping[str, str]) -> dict[str, str]:
    """Every setting that the services need, given where the stores are and where each listens."""
    admin = urlsplit(stores[variable("postgres_admin_url")])
    database = admin.path.strip("/")
    server = admin.netloc.rpartition("@")[2]
    urls = {name: f"http://{at.replace('0.0.0.0', '127.0.0.1')}" for name, at in listens.items()}
    settings = {
        **stores,
        **service_secrets(home.secret),
        variable("service_urls"): json.dumps(urls),
        variable("url"): urls["gateway"],
        variable("public_url"): urls["gateway"],
        variable("originals"): str(home.path / "originals"),
        variable("slide_cache"): str(home.path / "slides"),
    }
    for name in listens:
        # Roles are shared by all databases of a server, so each carries its database's name.
        role = f"{database}_{schema_of(name)}"
        sign_in = f"{role}:{quote(home.secret(f'{name}-postgres'))}"
        url = admin._replace(netloc=f"{sign_in}@{server}").geturl()
        settings[variable("postgres_url", name)] = url
        settings[variable("listen", name)] = listens[name]
    return settings
