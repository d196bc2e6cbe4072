from pathlib import Path

from journey_contracts.institutions import BudgetChanged
from journey_curriculum.chains.routes import routes as chains
from journey_curriculum.courses.jobs import announce_stored_courses
from journey_curriculum.courses.offering_routes import routes as offerings
from journey_curriculum.courses.routes import routes as courses
from journey_curriculum.decisions import on_tasks_decided
from journey_curriculum.deps import open_deps
from journey_curriculum.evidence import routes as evidence
from journey_curriculum.frameworks.patches import project_shipped_frameworks
from journey_curriculum.frameworks.routes import routes as frameworks
from journey_curriculum.objectives.mapping_routes import routes as mappings
from journey_curriculum.objectives.outline import routes as outline
from journey_curriculum.objectives.proposals import on_syllabus_read
from journey_curriculum.objectives.routes import routes as objectives
from journey_curriculum.objectives.session_routes import routes as sessions
from journey_curriculum.outcomes.routes import routes as outcomes
from journey_curriculum.school.terms import routes as terms
from journey_curriculum.school.units import order_years
from journey_curriculum.school.units import routes as units
from journey_curriculum.settings import CurriculumSettings
from journey_curriculum.suggesting.refresh import refresh_course
from journey_curriculum.suggesting.routes import routes as suggestions
from journey_curriculum.tables.routes import routes as tables
from journey_curriculum.teaching import copies
from journey_curriculum.teaching.routes import routes as placements
from journey_curriculum.term_records.closing import close_ended_terms
from journey_curriculum.term_records.routes import routes as term_records
from journey_runtime import Service
from journey_runtime.read_models import published_state
from journey_school.budgets import on_costs_incurred

service = Service(
    "curriculum",
    migrations=Path(__file__).parent / "migrations",
    settings=CurriculumSettings,
    deps=open_deps,
    read_models=[BudgetChanged],
    consumes=[
        on_costs_incurred,
        on_syllabus_read,
        on_tasks_decided,
        copies.on_document_chunked,
        copies.on_concepts_changed,
        copies.on_chunks_linked,
        copies.on_item_changed,
    ],
    jobs=[announce_stored_courses, close_ended_terms, order_years, refresh_course],
    routes=[
        *(units, terms, courses, frameworks, outcomes, sessions, objectives, mappings),
        *(offerings, term_records),
        *(placements, suggestions, chains, tables, outline, evidence),
    ],
    tasks=[project_shipped_frameworks],
    undeclared_calls=["accounts", "embed", "exams", "extract", "insights", "item-bank"],
    republish=published_state,
)
