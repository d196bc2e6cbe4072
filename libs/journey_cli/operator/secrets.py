"""The secrets that an installation needs."""

import hashlib
import json
from collections.abc import Callable
from secrets import token_hex

from journey_runtime.registry import service_names
from journey_runtime.settings import variable
from journey_runtime.terminal import AsJson, print_json

_OF_COMPOSE = ("admin_postgres", "kafka", "neo4j", "grafana")


def service_secrets(generate: Callable[[str], str]) -> dict[str, str]:
    """`generate` gives the secret of a name. accounts gets only the others' digests."""
    held = {name: generate(f"{name}-secret") for name in [*service_names(), "operator"]}
    digests = {name: hashlib.sha256(secret.encode()).hexdigest() for name, secret in held.items()}
    return {
        **{variable("secret", name): secret for name, secret in held.items()},
        variable("secret_digests", "accounts"): json.dumps(digests, separators=(",", ":")),
        variable("signing_seed", "accounts"): generate("signing-seed"),
    }


def secrets(*, kubernetes: str | None = None, json: AsJson = False) -> None:
    """Print new secrets for a deployment, as the .env file that docker-compose.yml reads.

    Parameters
    ----------
    kubernetes
        Print a Secret of this name instead, for the Helm chart.
    """
    passwords = [variable("postgres_password", name) for name in service_names()]
    if kubernetes is None:
        passwords += [variable(f"{name}_password") for name in _OF_COMPOSE]
    fresh = service_secrets(lambda _: token_hex(24)) | {name: token_hex(24) for name in passwords}
    if kubernetes is not None:
        kind = {"apiVersion": "v1", "kind": "Secret"}
        print_json(kind | {"metadata": {"name": kubernetes}, "stringData": fresh})
    elif json:
        print_json(fresh)
    else:
        print("\n".join(f"{name}='{value}'" for name, value in sorted(fresh.items())))
