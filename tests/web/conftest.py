import pytest

from tests.harness.browser import visitors


@pytest.fixture
def visit(browser, installation):
    with visitors(browser, installation.url) as maker:
        yield maker
