"""PostgreSQL refuses to run as root, yet has to reach a home and a cache that only root can."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from journey_stack.errors import StackError

NOBODY = 65534


@dataclass(frozen=True)
class RunAs:
    wrapper: tuple[str, ...]  # Goes in front of the command, and replaces itself with it.
    owner: int  # Who must own the data folder, as seen from outside.

    def take(self, folder: Path) -> None:
        """Hands the folder over, also when the last start was under the other identity."""
        if os.geteuid() == 0 and folder.stat().st_uid != self.owner:
            for path in [*folder.rglob("*"), folder]:
                os.chown(path, self.owner, self.owner, follow_symlinks=False)


# Root under another number.
IN_A_NAMESPACE = RunAs(("unshare", "--user", "--map-user=1000", "--map-group=1000"), owner=0)
# Where namespaces are forbidden, as in most containers: nobody, keeping one of root's rights,
# that of access to files. Without the secure bit, access(2) would overlook that right.
AS_NOBODY = RunAs(
    (
        "setpriv",
        f"--reuid={NOBODY}",
        f"--regid={NOBODY}",
        "--clear-groups",
        "--securebits=+no_setuid_fixup",
        "--inh-caps=+dac_override",
        "--ambient-caps=+dac_override",
        "--no-new-privs",
    ),
    owner=NOBODY,
)


def identity() -> RunAs:
    if os.geteuid() != 0:
        return RunAs((), os.geteuid())
    for candidate in (IN_A_NAMESPACE, AS_NOBODY):
        if _works(candidate):
            return candidate
    raise StackError(
        "PostgreSQL refuses to run as root, and neither `unshare --user` nor `setpriv` (both from "
        "util-linux) works here to run it as someone else. Run `journey up` as an ordinary user, "
        "or set JOURNEY_POSTGRES_ADMIN_URL to a server of your own."
    )


def _works(candidate: RunAs) -> bool:
    try:
        # initdb needs its user to have a name.
        trial = subprocess.run([*candidate.wrapper, "id", "-un"], capture_output=True, check=False)
    except OSError:
        return False
    return trial.returncode == 0
