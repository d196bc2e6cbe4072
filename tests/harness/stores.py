"""Stores for a test run, chosen as `journey up` chooses them."""

import os
import tempfile
from contextlib import contextmanager

from journey_stack import addresses, docker, stores
from journey_stack.home import Home
from journey_stack.native.stores import NativeStores


@contextmanager
def any_stores():
    """JOURNEY_TEST_HOME names a home whose stores stay up, which saves their start next time."""
    given = any(os.environ.get(names[0]) for names in addresses.VARIABLES.values())
    if kept := os.environ.get("JOURNEY_TEST_HOME"):
        yield stores.up(Home(kept), print)
    elif not given and os.environ.get("JOURNEY_STACK") != "native" and docker.engine_answers():
        from tests.stack.containers import containers

        with containers() as settings:
            yield settings
    else:
        with temporary_stores() as (_, settings):
            yield settings


@contextmanager
def temporary_stores():
    with tempfile.TemporaryDirectory(prefix="journey-tests-") as folder:
        home = Home(folder)
        try:
            yield home, stores.up(home, print)
        finally:
            stores.down(home)


if __name__ == "__main__":
    # Only downloads them.
    with tempfile.TemporaryDirectory() as scratch:
        NativeStores(Home(scratch)).install(stores.NAMES, print)
