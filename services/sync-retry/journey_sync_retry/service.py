from pathlib import Path

from journey_runtime import Service
from journey_sync_retry import dead_letters, drift
from journey_sync_retry.deps import open_deps
from journey_sync_retry.handlers import on_patch_refused, on_patches_applied
from journey_sync_retry.resending import SyncRetrySettings, resend_bulk_lane, resend_main_lane

service = Service(
    "sync-retry",
    migrations=Path(__file__).parent / "migrations",
    settings=SyncRetrySettings,
    deps=open_deps,
    consumes=[on_patches_applied, on_patch_refused],
    routes=[drift.routes, dead_letters.routes],
    tasks=[resend_main_lane, resend_bulk_lane, dead_letters.count_dead_letters],
    undeclared_calls=["graph-writer"],
    syncs_graph=True,
)
