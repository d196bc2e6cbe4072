import pytest

from journey_stack import addresses
from journey_stack.home import Home


@pytest.fixture(autouse=True, scope="module")
def without_the_shared_stack():
    """These tests start stores of their own, whatever the rest of the run uses."""
    with pytest.MonkeyPatch.context() as patch:
        for variables in addresses.VARIABLES.values():
            for variable in variables:
                patch.delenv(variable, raising=False)
        patch.setenv("JOURNEY_STACK", "native")
        yield


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("JOURNEY_CACHE", str(tmp_path / "caché folder"))
    return tmp_path / "caché folder"


@pytest.fixture
def home(tmp_path, empty_cache):
    return Home(tmp_path / "hôme folder")
