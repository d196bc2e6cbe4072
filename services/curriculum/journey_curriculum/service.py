from pathlib import Path

from journey_contracts.assessments import AssessmentsChanged
from journey_contracts.attempts import ExamTermChanged
from journey_contracts.concepts import ConceptTeachingChanged, PrerequisitesChanged
from journey_contracts.institutions import BudgetChanged, InstitutionChanged
from journey_contracts.students import CourseMembershipChanged
from journey_curriculum.courses.jobs import announce_stored_courses
from journey_curriculum.courses.routes import routes as courses
from journey_curriculum.deps import open_deps
from journey_curriculum.evidence_chains.routes import routes as chains
from journey_curriculum.frameworks.patches import project_shipped_frameworks
from journey_curriculum.frameworks.routes import routes as frameworks
from journey_curriculum.hierarchy.jobs import order_years
from journey_curriculum.hierarchy.routes import routes as hierarchy
from journey_curriculum.ilos.routes import routes as ilos
from journey_curriculum.imports.routes import routes as imports
from journey_curriculum.lectures.routes import routes as lectures
from journey_curriculum.objectives.mapping_routes import routes as mappings
from journey_curriculum.objectives.routes import routes as objectives
from journey_curriculum.proposals.handlers import on_syllabus_read
from journey_curriculum.review_tasks.handlers import on_tasks_decided
from journey_curriculum.rollover.routes import routes as rollover
from journey_curriculum.sessions.routes import routes as sessions
from journey_curriculum.settings import CurriculumSettings
from journey_curriculum.suggestions.jobs import refresh_course
from journey_curriculum.suggestions.routes import routes as suggestions
from journey_curriculum.teaching import handlers as teaching
from journey_curriculum.teaching.routes import routes as placements
from journey_curriculum.term_records.jobs import close_ended_terms
from journey_curriculum.term_records.routes import routes as term_records
from journey_curriculum.terms.routes import routes as terms
from journey_runtime import Service
from journey_runtime.read_models import published_state
from journey_school.budgets.spending_limit import on_costs_incurred

service = Service(
    "curriculum",
    migrations=Path(__file__).parent / "migrations",
    settings=CurriculumSettings,
    deps=open_deps,
    read_models=[
        *(InstitutionChanged, BudgetChanged),
        # For the record of an ended term.
        *(ConceptTeachingChanged, PrerequisitesChanged),
        # What keeps a rollover or an import from being undone.
        *(CourseMembershipChanged, ExamTermChanged, AssessmentsChanged),
    ],
    consumes=[
        on_costs_incurred,
        on_syllabus_read,
        on_tasks_decided,
        teaching.on_document_chunked,
        teaching.on_concepts_changed,
        teaching.on_chunks_linked,
        teaching.on_items_changed,
    ],
    jobs=[announce_stored_courses, close_ended_terms, order_years, refresh_course],
    routes=[
        *(hierarchy, terms, courses, frameworks, ilos, sessions, objectives, mappings),
        *(rollover, term_records),
        *(lectures, placements, suggestions, chains, imports),
    ],
    tasks=[project_shipped_frameworks],
    republish=published_state,
)
