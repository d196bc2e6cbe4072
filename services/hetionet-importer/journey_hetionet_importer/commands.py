"""`journey hetionet-importer`. It fetches the files itself, so the service calls no address."""

import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import cyclopts
import httpx2

from journey_cli.api import Api, Json, as_operator
from journey_cli.errors import BadInput, CommandFailed
from journey_cli.sign_in import NotSignedIn, signed_in
from journey_files.text.large_files import encoding_warning
from journey_runtime.settings import variable
from journey_runtime.terminal import AsJson, note, print_json, progress_bars, show

app = cyclopts.App(name="hetionet-importer", help="Load Hetionet, or see how its import stands.")

PUBLISHER = "https://github.com/hetio/hetionet/raw/main/hetnet/tsv"
_FILES = {"nodes": "hetionet-v1.0-nodes.tsv", "edges": "hetionet-v1.0-edges.sif.gz"}
_LARGEST = 128 * 1024**2


@app.command
def load(source: str = PUBLISHER, /, *, json: AsJson = False) -> None:
    """Load the official nodes and edges files from a folder or an address, for all schools.

    Hetionet's compounds and side effects may not be used commercially.
    JOURNEY_HETIONET_COMMERCIAL leaves them out.
    """
    with _as_super_admin() as api, TemporaryDirectory() as scratch, ExitStack() as opened:
        if source.lower().startswith(("http://", "https://")):
            paths = {part: _download(source, name, Path(scratch)) for part, name in _FILES.items()}
        else:
            paths = {part: _find(Path(source).expanduser(), part) for part in _FILES}
        note("Reading the files and building the cross-references")
        files = {
            part: (part, opened.enter_context(path.open("rb"))) for part, path in paths.items()
        }
        loaded = api.send("PUT", "/v1/hetionet", files=files)
        for path in paths.values():
            if warning := encoding_warning(path):
                note(f"{path.name}: {warning}")
    note("Each school's import follows by itself. `journey hetionet-importer status` shows yours.")
    _show(loaded, json)


@app.command
def status(*, json: AsJson = False) -> None:
    """Show whether Hetionet is loaded, and how much of it your school has."""
    try:
        api = signed_in()
    except NotSignedIn:
        api = as_operator(os.environ)
    with api:
        _show(api.get("/v1/hetionet"), json)


def _as_super_admin() -> Api:
    has_secret = os.environ.get(variable("operator_secret"))
    if not (has_secret or os.environ.get(variable("url"))):
        raise CommandFailed("Journey OS is not running here. Run `journey up`, or set JOURNEY_URL.")
    return as_operator(os.environ) if has_secret else signed_in()


def _show(state: Json, as_json: bool) -> None:
    if as_json:
        print_json(state)
    elif state["loaded_on"]:
        show(f"{state['message']} Entities: {state['entities']:,}. Edges: {state['edges']:,}.")
    else:
        show(state["message"])


def _find(folder: Path, part: str) -> Path:
    if not folder.is_dir():
        raise BadInput(f"{folder} is no folder.")
    names = {path: path.name.lower() for path in sorted(folder.iterdir()) if path.is_file()}
    official = [path for path, name in names.items() if name == _FILES[part]]
    found = official or [
        path for path, name in names.items() if part in name and "meta" not in name
    ]
    if len(found) != 1:
        message = f'{folder} must hold {_FILES[part]}, or one file with "{part}" in its name.'
        raise BadInput(message)
    return found[0]


def _download(base: str, name: str, folder: Path) -> Path:
    url = f"{base.rstrip('/')}/{name}"
    path = folder / name
    try:
        is_far = httpx2.URL(url).host not in ("127.0.0.1", "localhost")
        with (
            httpx2.stream("GET", url, follow_redirects=True, timeout=60, trust_env=is_far) as reply,
            path.open("wb") as file,
            progress_bars() as bars,
        ):
            reply.raise_for_status()
            row = bars.add_task(name, total=int(reply.headers.get("content-length", 0)) or None)
            for piece in reply.iter_bytes():
                bars.advance(row, file.write(piece))
                if file.tell() > _LARGEST:
                    raise CommandFailed(f"{url} is far larger than Hetionet's file.")
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        is_answer = isinstance(error, httpx2.HTTPStatusError)
        cause = f"it answers {reply.status_code}" if is_answer else type(error).__name__
        cure = "Download both files yourself, and give their folder."
        raise CommandFailed(f"{url} can't be fetched ({cause}). {cure}") from None
    return path
