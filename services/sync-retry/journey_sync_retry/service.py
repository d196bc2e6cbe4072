from pathlib import Path

from journey_runtime import Service
from journey_sync_retry import dead_letter_routes, handlers, jobs, routes
from journey_sync_retry.deps import SyncRetrySettings, open_deps
from journey_sync_retry.resend import resend_bulk_lane, resend_main_lane

service = Service(
    "sync-retry",
    migrations=Path(__file__).parent / "migrations",
    settings=SyncRetrySettings,
    deps=open_deps,
    consumes=[
        handlers.on_patches_applied,
        handlers.on_patch_refused,
        handlers.on_sync_check_requested,
        handlers.on_graph_emptied,
    ],
    jobs=[jobs.check_sync, jobs.resend_after_emptying],
    routes=[routes.routes, dead_letter_routes.routes],
    tasks=[resend_main_lane, resend_bulk_lane, dead_letter_routes.count_dead_letters],
    syncs_graph=True,
)
