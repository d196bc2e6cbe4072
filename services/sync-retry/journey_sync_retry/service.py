from pathlib import Path

from journey_runtime.service import Service
from journey_sync_retry.handlers import on_patch_refused, on_patches_applied
from journey_sync_retry.resending import SyncRetrySettings, resend_bulk_lane, resend_main_lane

service = Service(
    "sync-retry",
    migrations=Path(__file__).parent / "migrations",
    settings=SyncRetrySettings,
    consumes=[on_patches_applied, on_patch_refused],
    tasks=[resend_main_lane, resend_bulk_lane],
    calls=["graph-writer"],
    syncs_graph=True,
)
