"""The secrets that an installation needs."""

import hashlib
import json
from collections.abc import Callable
from secrets import token_hex

from journey_runtime.service import service_names
from journey_runtime.settings import variable
from journey_runtime.terminal import AsJson, print_json


def service_secrets(generate: Callable[[str], str]) -> dict[str, str]:
    """`generate` gives the secret of a name. accounts gets only the others' digests."""
    held = {name: generate(f"{name}-secret") for name in [*service_names(), "operator"]}
    digests = {name: hashlib.sha256(secret.encode()).hexdigest() for name, secret in held.items()}
    return {
        **{variable("secret", name): secret for name, secret in held.items()},
        variable("secret_digests", "accounts"): json.dumps(digests, separators=(",", ":")),
        variable("signing_seed", "accounts"): generate("signing-seed"),
    }


def secrets(*, json: AsJson = False) -> None:
    """Print new secrets for a deployment, as the .env file that docker-compose.yml reads."""
    holders = [variable("postgres_password", name) for name in [*service_names(), "admin"]]
    passwords = [*holders, variable("kafka_password"), variable("neo4j_password")]
    fresh = service_secrets(lambda _: token_hex(24)) | {name: token_hex(24) for name in passwords}
    if json:
        print_json(fresh)
    else:
        print("\n".join(f"{name}='{value}'" for name, value in sorted(fresh.items())))
