from journey_runtime import Service
from journey_web.pages import account, advising, home, not_found, sign_in, student
from journey_web.pages.admin import compliance, imports, integrity, people, platform, school
from journey_web.pages.teaching import (
    analyses,
    class_sessions,
    concepts,
    courses,
    coverage,
    exams,
    items,
    lectures,
    outcomes,
    past_terms,
    review,
    slides,
    workbench,
)
from journey_web.routes import api_proxy, assets, editor
from journey_web.settings import WebSettings

_PAGES = (
    *(sign_in, home, account, student, advising),
    *(courses, past_terms, outcomes, concepts, review, workbench, items, exams, analyses, coverage),
    *(class_sessions, lectures, slides),
    *(imports, people, school, compliance, integrity, platform),
    # Last, as it takes any path.
    not_found,
)

service = Service(
    "web",
    settings=WebSettings,
    routes=[
        assets.routes,
        api_proxy.routes,
        editor.routes,
        *(module.pages.routes for module in _PAGES),
    ],
)
