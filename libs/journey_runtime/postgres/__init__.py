"""A service's own schema, and what its stores need to query it."""

from journey_runtime.postgres.database import Connection as Connection
from journey_runtime.postgres.database import fetch_all as fetch_all
from journey_runtime.postgres.database import fetch_column as fetch_column
from journey_runtime.postgres.database import fetch_mapping as fetch_mapping
from journey_runtime.postgres.database import fetch_one as fetch_one
from journey_runtime.postgres.watchers import notify_watchers_sql as notify_watchers_sql
from journey_runtime.postgres.where import WhereClause as WhereClause
