from contextlib import nullcontext
from pathlib import Path

from journey_accounts.audit import routes as audit
from journey_accounts.audit.handlers import on_actions_audited, on_audit_names_found
from journey_accounts.budgets import routes as budgets
from journey_accounts.budgets.handlers import on_cost_incurred
from journey_accounts.deps import Deps
from journey_accounts.enrolments import routes as enrolments
from journey_accounts.enrolments.handlers import on_courses_changed
from journey_accounts.enrolments.jobs import end_terms
from journey_accounts.institutions import routes as institutions
from journey_accounts.institutions import school_routes
from journey_accounts.instructors import routes as instructors
from journey_accounts.integrations import routes as integrations
from journey_accounts.integrations.handlers import on_outside_events_answered
from journey_accounts.invitations import routes as invitations
from journey_accounts.invitations.jobs import mail_code
from journey_accounts.oidc import routes as oidc
from journey_accounts.passwords import routes as passwords
from journey_accounts.people import routes as people
from journey_accounts.privacy import routes as privacy
from journey_accounts.privacy.handlers import on_student_records_changed
from journey_accounts.republish import republish
from journey_accounts.restores.jobs import begin_journal, follow_restore, write_journal
from journey_accounts.rosters import routes as rosters
from journey_accounts.settings import AccountsSettings
from journey_accounts.sign_in import mcp_key_routes
from journey_accounts.sign_in import routes as sign_in
from journey_accounts.sign_in.revocation_watch import watch_revocations
from journey_contracts.attempts import StudentRecordsChanged
from journey_contracts.courses import CourseChanged
from journey_runtime import Service
from journey_runtime.runtime import listen_for_watchers

service = Service(
    "accounts",
    migrations=Path(__file__).parent / "migrations",
    settings=AccountsSettings,
    deps=lambda settings: nullcontext(Deps(settings)),
    read_models=[CourseChanged, StudentRecordsChanged],
    tasks=[listen_for_watchers, watch_revocations, begin_journal],
    consumes=[
        on_outside_events_answered,
        on_actions_audited,
        on_audit_names_found,
        on_cost_incurred,
        on_courses_changed,
        on_student_records_changed,
    ],
    jobs=[mail_code, end_terms, write_journal, follow_restore],
    republish=republish,
    has_course_material=False,
    routes=[
        sign_in.routes,
        mcp_key_routes.routes,
        oidc.routes,
        invitations.routes,
        passwords.routes,
        institutions.routes,
        school_routes.routes,
        people.routes,
        enrolments.routes,
        instructors.routes,
        privacy.routes,
        rosters.routes,
        rosters.history,
        integrations.routes,
        audit.routes,
        budgets.routes,
    ],
)
