from pathlib import Path

from journey_contracts.courses import CourseChanged
from journey_contracts.institutions import BudgetChanged
from journey_item_bank import (
    comments,
    editing,
    exports,
    images,
    keys,
    listing,
    peers,
    readings,
    submitting,
)
from journey_item_bank.approval import approve_item, restate_own_drafts
from journey_item_bank.bank import republish
from journey_item_bank.bulk import routes as bulk
from journey_item_bank.deps import open_deps
from journey_item_bank.examining import examine_items
from journey_item_bank.handlers import on_item_drafted, on_objectives_changed, on_task_decided
from journey_item_bank.imports import routes as imports
from journey_item_bank.links import check_links
from journey_item_bank.settings import ItemBankSettings
from journey_item_bank.sources import following
from journey_item_bank.term_records import project_retired_versions
from journey_item_bank.term_records import routes as term_records
from journey_runtime import Service
from journey_school.budgets import on_costs_incurred
from journey_terminology.starter import starter_vocabulary

service = Service(
    "item-bank",
    migrations=Path(__file__).parent / "migrations",
    settings=ItemBankSettings,
    deps=open_deps,
    read_models=[BudgetChanged, CourseChanged],
    consumes=[
        on_costs_incurred,
        on_item_drafted,
        on_task_decided,
        on_objectives_changed,
        following.on_document_chunked,
        following.on_chunks_linked,
        following.on_concepts_changed,
    ],
    jobs=[
        approve_item,
        check_links,
        examine_items,
        following.check_sources,
        project_retired_versions,
        restate_own_drafts,
    ],
    routes=[
        *(each.routes for each in (listing, editing, submitting, comments, images, imports)),
        *(bulk.routes, exports.routes, keys.routes, peers.routes, readings.routes, term_records),
    ],
    undeclared_calls=["curriculum"],
    republish=republish,
    download=starter_vocabulary,
)
