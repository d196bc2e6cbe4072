"""The checkout's import graph, with imports inside functions and under TYPE_CHECKING."""

from functools import cache

import grimp

from tests.packaging.project import PACKAGES, package_of

# What `journey run`, `migrate` and `download` load in an environment of one service.
_COMMAND_LINE = "journey_cli.main", "journey_cli.operator.services"


@cache
def import_graph():
    return grimp.build_graph(*PACKAGES, include_external_packages=True, cache_dir=None)


def modules_of(service):
    """All that it can load, ours and others'. Importing a module runs its packages too."""
    graph = import_graph()
    package = package_of(service)
    waiting = {package, *graph.find_descendants(package), *_COMMAND_LINE}
    reached = set()
    while waiting:
        module = waiting.pop()
        reached.add(module)
        parent = module.rpartition(".")[0] or module
        waiting |= {parent, *graph.find_modules_directly_imported_by(module)} - reached
    return reached
