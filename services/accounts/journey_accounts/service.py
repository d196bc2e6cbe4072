from pathlib import Path

from journey_accounts.courses import following
from journey_accounts.deps import open_deps
from journey_accounts.institutions import routes as institutions
from journey_accounts.institutions import school_routes
from journey_accounts.integrations import routes as integrations
from journey_accounts.integrations.handlers import on_outside_events_answered
from journey_accounts.joining import routes as joining
from journey_accounts.joining.invitations import mail_code
from journey_accounts.ledger import audit, spending
from journey_accounts.ledger.handlers import on_actions_audited, on_cost_incurred
from journey_accounts.oidc import routes as oidc
from journey_accounts.people import duties, privacy
from journey_accounts.people import routes as people
from journey_accounts.republish import republish
from journey_accounts.restores.jobs import follow_restore
from journey_accounts.restores.journal import begin_journal, write_journal
from journey_accounts.rosters import routes as rosters
from journey_accounts.settings import AccountsSettings
from journey_accounts.signing_in import mcp_keys, revocations
from journey_accounts.signing_in import routes as signing_in
from journey_contracts.courses import CourseChanged
from journey_runtime import Service
from journey_runtime.runtime import listen_for_watchers

service = Service(
    "accounts",
    migrations=Path(__file__).parent / "migrations",
    settings=AccountsSettings,
    deps=open_deps,
    read_models=[CourseChanged],
    tasks=[listen_for_watchers, revocations.watch_revocations, begin_journal],
    consumes=[
        on_outside_events_answered,
        on_actions_audited,
        on_cost_incurred,
        following.on_courses_changed,
    ],
    jobs=[mail_code, following.end_terms, write_journal, follow_restore],
    republish=republish,
    has_course_material=False,
    routes=[
        signing_in.routes,
        mcp_keys.routes,
        revocations.routes,
        oidc.routes,
        joining.routes,
        institutions.routes,
        school_routes.routes,
        people.routes,
        duties.routes,
        following.routes,
        privacy.routes,
        rosters.routes,
        rosters.history,
        integrations.routes,
        audit.routes,
        spending.routes,
    ],
)
