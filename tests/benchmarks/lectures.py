"""What it takes a teacher to clear each lecture of a real course, in Chromium and with no key."""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from journey_runtime.terminal import note
from tests.harness.browser import chromium, visitors
from tests.harness.installation import Installation, own_corner
from tests.harness.school import School
from tests.shared_data import SHARED_DATA
from tests.system.checks import wait_until_quiet

MOST_ACTIONS, MOST_TASKS = 5, 50

_SESSIONS = {
    "1-endocrine-control.pdf": "Endocrine control",
    "2-posterior-pituitary.pdf": "Posterior pituitary",
    "3-growth.pdf": "Growth",
    "4-pancreas.pdf": "Pancreas",
    "5-appetite.pdf": "Appetite",
    "adrenals-and-growth.pptx": "Adrenals and growth",
}
# A model wrote these, as the course has none.
_ILOS = """\
Course,Code,Text
CV-1,ILO-1,Explain how hormones are made and act on their receptors and how feedback controls them.
CV-1,ILO-2,Describe the hypothalamus and the pituitary and the control of water balance.
CV-1,ILO-3,Explain the hormonal control of growth.
CV-1,ILO-4,Explain how insulin and glucagon regulate blood glucose and how diabetes arises.
CV-1,ILO-5,Describe the control of appetite and energy balance.
CV-1,ILO-6,Describe the adrenal hormones and their disorders.
"""


def rows(stores):
    if not (SHARED_DATA / "course").is_dir():
        note("Lectures are left out, as the course is not under JOURNEY_TEST_DATA.")
        return
    note("Clearing a course's lectures")
    with (
        own_corner(stores) as corner,
        tempfile.TemporaryDirectory() as folder,
        Installation(corner, Path(folder)) as installation,
    ):
        installation.start("all")
        with chromium() as browser, visitors(browser, installation.url) as visit:
            yield from measured(School(installation), visit)


def measured(school, visit):
    school.take("ilos", _ILOS)
    for week, title in enumerate(_SESSIONS.values(), 1):
        school.admin.post(f"/v1/courses/{school.course}/sessions", {"title": title, "week": week})
    teacher = visit(school.details("teacher"))
    actions = []
    tasks = []
    for name in _SESSIONS:
        before = _tasks_so_far(school)
        actions.append(_clear(school, teacher, SHARED_DATA / "course" / name))
        tasks.append(_tasks_so_far(school) - before)
        note(f"  {name}: {actions[-1]} actions, {tasks[-1]} tasks")
    left = len(school.teacher.get("/v1/review/tasks", limit=500)["items"])
    yield _row("Actions from upload to confirmed, at most", max(actions), MOST_ACTIONS)
    yield _row("Tasks of a lecture, at most", max(tasks), MOST_TASKS)
    yield _row("Tasks left for the teacher", left, 0)


def _row(title, value, most):
    return title, str(value), "", "", f"at most {most}", value <= most


def _tasks_so_far(school):
    """Of every kind, with the director's and with those that have closed."""
    wait_until_quiet(school.installation)
    counts = [
        *school.admin.get("/v1/review/counts", for_others=True, with_decided=True),
        *school.admin.get("/v1/review/counts", for_others=True, status="closed"),
    ]
    return sum(count["tasks"] for count in counts)


def _clear(school, teacher, file):
    """Choosing the file is one action. Each press comes once all is at rest."""
    page = teacher.page
    page.goto(f"/courses/{school.course}/materials")
    page.get_by_label("Choose files").set_input_files(file)
    confirm = page.locator("#confirm button")
    expect(confirm).to_be_visible()
    wait_until_quiet(school.installation)
    # The page shows the suggested ILOs only at its next look.
    expect(page.locator('[data-live="on"]')).to_have_count(0)
    actions = 1
    while confirm.count() and actions <= MOST_ACTIONS:
        pressed = confirm.element_handle()
        pressed.click()
        pressed.wait_for_element_state("hidden")
        actions += 1
        wait_until_quiet(school.installation)
        # In place of waiting for the page, which looks for late questions for 15 seconds.
        page.reload()
    return actions
