"""A service's own schema, and what its stores need to query it."""

from journey_runtime.postgres.database import (
    Connection,
    fetch_all,
    fetch_column,
    fetch_mapping,
    fetch_one,
)
from journey_runtime.postgres.watchers import notify_watchers_sql
from journey_runtime.postgres.where import WhereClause

__all__ = [
    "Connection",
    "WhereClause",
    "fetch_all",
    "fetch_column",
    "fetch_mapping",
    "fetch_one",
    "notify_watchers_sql",
]
