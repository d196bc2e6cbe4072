from journey_contracts.base import Model


class Freshness(Model):
    status: str
    """`ready`, `working` or `failed`."""
    problem: str | None
