"""The folder that holds one installation's data, secrets, ports and logs."""

import errno
import json
import os
import secrets
import stat
from contextlib import AbstractContextManager
from pathlib import Path

import platformdirs

from journey_runtime.filesystem import write_durably
from journey_stack import ports
from journey_stack.errors import StackError
from journey_stack.locks import locked

PORTS_FILE = "ports.json"


def home_path() -> Path:
    """Where the home is, or would be. Nothing is created."""
    chosen = os.environ.get("JOURNEY_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("journey-os")


def withdrawals_path(name: str) -> Path:
    """Outside every home, as a restore goes into a new one and the old one may be gone."""
    return platformdirs.user_state_path("journey-os") / "withdrawals" / name


class Home:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path).expanduser().resolve()
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self.path.stat().st_mode & stat.S_ISVTX or self.path in Path.home().parents:
                # Root could make /tmp or /home private, and lock everyone else out.
                raise OSError(errno.EPERM, "other users share it")
            self.path.chmod(0o700)
        except OSError as error:
            raise StackError(
                f"Can't keep state in {self.path}: {error.strerror}. "
                "Set JOURNEY_HOME to a folder of your own."
            ) from error

    @classmethod
    def from_environment(cls) -> "Home":
        return cls(home_path())

    def log_file(self, name: str) -> Path:
        folder = self.path / "logs"
        folder.mkdir(exist_ok=True)
        return folder / f"{name}.log"

    def secret(self, name: str) -> str:
        """Generated once. Hexadecimal, so it needs no quoting in a URL, a config file or argv."""
        with locked(self.path / "state.lock"):
            file = self.path / "secrets" / name
            if not file.exists():
                self.write_private(f"secrets/{name}", secrets.token_hex(24))
            return file.read_text(encoding="utf-8").strip()

    def port(self, name: str) -> int:
        """The port that `name` had, or a new one if that is taken.

        Only for something that is not running: its own socket would count as taken.
        """
        with locked(self.path / "state.lock"), ports.claims() as claims:
            mine = _ports_of(self.path)
            if name in mine and ports.is_free(mine[name]):
                return mine[name]
            promised = {port for home in claims.homes for port in _ports_of(home).values()}
            mine[name] = ports.pick(avoid=promised | set(mine.values()))
            self.write_private(PORTS_FILE, json.dumps(mine, indent=2))
            claims.add(self.path)
            return mine[name]

    def remembered_port(self, name: str) -> int | None:
        """The port last given to `name`, whether or not it is in use."""
        return _ports_of(self.path).get(name)

    def lock(self) -> AbstractContextManager[object]:
        """Keeps other processes and threads out. The thread that holds it may take it again."""
        return locked(self.path / "home.lock")

    def write_private(self, name: str, text: str) -> Path:
        file = self.path / name
        write_durably(file, text)
        return file


def _ports_of(home: Path) -> dict[str, int]:
    try:
        remembered: dict[str, int] = json.loads((home / PORTS_FILE).read_bytes())
    except (OSError, ValueError):
        return {}
    return remembered
