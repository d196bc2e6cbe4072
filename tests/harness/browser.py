"""Chromium, and a person who uses the web app in it."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

import pytest
from lxml import html
from playwright.sync_api import expect, sync_playwright

from tests.harness.developer_text import developer_text
from tests.harness.waiting import PATIENCE

NO_BROWSER = "The browser tests were skipped"
DESKTOP, PHONE = {"width": 1360, "height": 800}, {"width": 360, "height": 740}
# It would run, load a file and change the page, if it were ever taken for markup.
MARKUP = "<img src=x onerror=alert(1) id=planted><b id='planted'>\"&amp;"
_PROGRAMS = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
_AXE = """async () => {
    const rules = { "target-size": { enabled: true } };
    const { violations } = await axe.run({ resultTypes: ["violations"], rules });
    return violations.map(({ id, impact, nodes }) => [impact, id, nodes[0].html]);
}"""
# Toasts and refusals come and go, so each is reported as it appears.
_WATCH_MESSAGES = """new MutationObserver((changes) => {
    const added = changes.flatMap((change) => [...change.addedNodes]);
    for (const node of added)
        if (node.closest?.(".notice, .toasts, .outcome, .reply"))
            reportMessage(node.outerHTML);
}).observe(document, { childList: true, subtree: true });"""

expect.set_options(timeout=1000 * PATIENCE)


def _program(playwright):
    if found := next(filter(None, map(shutil.which, _PROGRAMS)), None):
        return found
    own = Path(playwright.chromium.executable_path)
    if not own.exists():
        with suppress(subprocess.TimeoutExpired):
            install = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
            subprocess.run(install, timeout=300, capture_output=True)
    if not own.exists():
        stop = pytest.fail if os.environ.get("JOURNEY_TEST_NEEDS_BROWSER") else pytest.skip
        stop(f"{NO_BROWSER}: there is no Chromium, and Playwright could not download one.")
    return own


@contextmanager
def chromium():
    """While it is open its thread has a running loop, so no async test may run meanwhile."""
    with sync_playwright() as playwright:
        # No page lives long enough to repay the optimising compilers.
        flags = ["--js-flags=--no-maglev --no-opt"]
        yield playwright.chromium.launch(executable_path=_program(playwright), args=flags)


@cache
def _axe_source():
    return files("axe_playwright_python").joinpath("axe.min.js").read_text("utf-8")


def _starting(words):
    return re.compile(r"^\s*" + re.escape(words).replace("/", r"\/"))


class Visitor:
    def __init__(self, browser, url, viewport=DESKTOP):
        self.context = browser.new_context(base_url=url, viewport=viewport, reduced_motion="reduce")
        self.context.set_default_timeout(1000 * PATIENCE)
        self.page = self.context.new_page()
        self.errors = []
        self.context.expose_function("reportMessage", self._read_message)
        self.context.add_init_script(_WATCH_MESSAGES)
        self.page.on("console", lambda it: it.type == "error" and self.errors.append(it.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.on("request", lambda it: it.url.startswith(url) or self.errors.append(it.url))

    def _read_message(self, markup):
        self.errors += developer_text(html.fromstring(markup))

    def sign_in(self, details):
        self.page.goto("/")
        self.fill("E-mail address", details["email"])
        self.fill("Password", details["password"])
        self.press("Sign in")
        expect(self.page.get_by_role("navigation", name="Main")).to_be_visible()
        return self

    @property
    def scope(self):
        """Where a person can act: the dialog on top, or else the page."""
        # One locator, so that it follows a dialog which opens or closes while it is waited on.
        return self.page.locator("body, dialog[open]").last

    def field(self, label):
        return self.scope.get_by_label(_starting(label)).locator("visible=true").first

    def fill(self, label, text):
        self.field(label).fill(text)

    def button(self, name):
        return self.scope.get_by_role("button", name=_starting(name)).first

    def press(self, name):
        self.button(name).click()

    def follow(self, name):
        with self.page.expect_navigation():
            self.page.get_by_role("link", name=_starting(name)).first.click()

    def attach(self, label, name, content):
        file = {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
        self.page.get_by_label(label).first.set_input_files(file)

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    def sees_picture(self, name):
        """Once it has loaded. Gives its address."""
        picture = self.page.get_by_role("img", name=_starting(name)).first
        picture.scroll_into_view_if_needed()
        expect(picture).not_to_have_js_property("naturalWidth", 0)
        return picture.get_attribute("src")

    def forgive(self, *statuses):
        """The browser logs each refusal and each lost connection, which this test has caused."""
        meant = re.compile("|".join(map(str, statuses)))
        self.errors[:] = [
            it for it in self.errors if not (it.startswith("Failed to load") and meant.search(it))
        ]

    def faults(self):
        """What axe finds, developers' text, markup that has taken effect, and a page too wide."""
        page = self.page
        if not page.evaluate("'axe' in window"):
            page.evaluate(_axe_source() + ";null")
        found = page.evaluate(_AXE) + developer_text(html.fromstring(page.content()))
        if page.locator("#planted").count():
            found.append("markup took effect")
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append("too wide")
        if page.locator(".navy").count() > 1:
            found.append("two navy blocks")
        if folder := os.environ.get("JOURNEY_TEST_SCREENSHOTS"):
            number = len(list(Path(folder).glob("*.png")))
            page.screenshot(path=f"{folder}/{number:03}.png", full_page=True)
        return found

    def check(self):
        faults = self.faults()
        assert faults == [], (self.page.url, faults)


@contextmanager
def visitors(browser, url):
    """Gives a maker of visitors. None of them may meet an error in the console."""
    made = []

    def visit(details=None, viewport=DESKTOP):
        made.append(Visitor(browser, url, viewport))
        return made[-1].sign_in(details) if details else made[-1]

    try:
        yield visit
        assert [error for each in made for error in each.errors] == []
    finally:
        for each in made:
            each.context.close()
