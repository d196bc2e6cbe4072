from pathlib import Path

from journey_contracts.courses import CourseChanged
from journey_contracts.institutions import BudgetChanged
from journey_contracts.outlines import CourseConceptChanged, OutlineChanged
from journey_item_bank.alignment import handlers as alignment
from journey_item_bank.alignment.jobs import await_rollover, check_links
from journey_item_bank.alignment.routes import routes as item_concepts
from journey_item_bank.approval.handlers import on_task_decided
from journey_item_bank.approval.jobs import approve_item, restate_own_drafts
from journey_item_bank.bulk.routes import routes as bulk
from journey_item_bank.classification.jobs import examine_items
from journey_item_bank.classification.tag_jobs import tag_items
from journey_item_bank.comments.routes import routes as comments
from journey_item_bank.deps import open_deps
from journey_item_bank.editing.routes import routes as editing
from journey_item_bank.exports.routes import routes as exports
from journey_item_bank.images.routes import routes as images
from journey_item_bank.imports.routes import routes as imports
from journey_item_bank.items.handlers import on_item_drafted
from journey_item_bank.items.jobs import project_retired_versions
from journey_item_bank.items.lifecycle import republish
from journey_item_bank.items.routes import routes as items
from journey_item_bank.items.store import latest_stems
from journey_item_bank.settings import ItemBankSettings
from journey_item_bank.sources import handlers as sources
from journey_item_bank.sources.jobs import check_sources
from journey_runtime import Service
from journey_school.audit import audit_names_handler
from journey_school.budgets.spending_limit import on_costs_incurred
from journey_terminology.starter import starter_vocabulary

service = Service(
    "item-bank",
    migrations=Path(__file__).parent / "migrations",
    settings=ItemBankSettings,
    deps=open_deps,
    read_models=[BudgetChanged, CourseChanged, CourseConceptChanged, OutlineChanged],
    consumes=[
        audit_names_handler(latest_stems),
        on_costs_incurred,
        on_item_drafted,
        on_task_decided,
        alignment.on_objectives_changed,
        alignment.on_outline_changed,
        sources.on_document_chunked,
        sources.on_chunks_linked,
        sources.on_concepts_changed,
    ],
    jobs=[
        approve_item,
        await_rollover,
        check_links,
        check_sources,
        examine_items,
        project_retired_versions,
        restate_own_drafts,
        tag_items,
    ],
    routes=[items, editing, item_concepts, comments, images, imports, bulk, exports],
    republish=republish,
    download=starter_vocabulary,
)
