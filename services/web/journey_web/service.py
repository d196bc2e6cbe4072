from journey_runtime import Service
from journey_web import assets, bridge, editor
from journey_web.deps import open_deps
from journey_web.pages import (
    account,
    advising,
    analyses,
    compliance,
    concepts,
    courses,
    coverage,
    entering,
    exams,
    home,
    imports,
    integrity,
    items,
    outcomes,
    past_terms,
    people,
    platform,
    review,
    school,
    school_settings,
    studying,
    unknown,
    workbench,
)
from journey_web.settings import WebSettings

_FOR_EVERYONE = entering, home, account
_FOR_FACULTY = courses, past_terms, outcomes, concepts, review, workbench, items, exams, coverage
_FOR_ADMINS = imports, people, school, school_settings, compliance, integrity, platform

service = Service(
    "web",
    settings=WebSettings,
    deps=open_deps,
    routes=[
        assets.routes,
        bridge.routes,
        editor.routes,
        *(each.pages.routes for each in (*_FOR_EVERYONE, *_FOR_FACULTY, *_FOR_ADMINS)),
        *(each.pages.routes for each in (studying, advising, analyses, unknown)),
    ],
)
