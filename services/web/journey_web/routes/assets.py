"""Scripts, styles and fonts. Their address holds their digest, so browsers may keep them."""

import hashlib
import mimetypes
import posixpath
import re
from functools import cache
from importlib.resources import files
from pathlib import Path

from fastapi import Response
from fastapi.responses import FileResponse

from journey_runtime import found
from journey_runtime.http import ANYONE, Routes

routes = Routes("assets")

_FOLDER = Path(__file__).parents[1] / "static"
_FONTS = {
    "fonts/lora.ttf": ("fontpkg_lora", "Lora[wght].ttf"),
    "fonts/source-sans-3.ttf": ("fontpkg_source_sans_3", "SourceSans3[wght].ttf"),
    "fonts/dm-mono.ttf": ("fontpkg_dm_mono", "DMMono-Medium.ttf"),
}
_IMPORT = re.compile(r'^import .*"(.+)";$', re.MULTILINE)
_TYPES = {".js": "text/javascript", ".ttf": "font/ttf"}


@cache
def _assets() -> dict[str, Path]:
    static = {
        file.relative_to(_FOLDER).as_posix(): file for file in _FOLDER.rglob("*") if file.is_file()
    }
    fonts = {name: Path(str(files(home) / "files" / file)) for name, (home, file) in _FONTS.items()}
    return dict(sorted((static | fonts).items()))


@cache
def _digest() -> str:
    content = b"".join(file.read_bytes() for file in _assets().values())
    return hashlib.sha256(content).hexdigest()[:12]


def asset_url(name: str) -> str:
    return f"/static/{_digest()}/{name}"


@cache
def modules_of(entry: str) -> list[str]:
    """A script and all that it imports, so that a browser can ask for them in one go."""
    found = [entry]
    for name in found:
        for imported in _IMPORT.findall(_assets()[name].read_text("utf-8")):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), imported))
            if path not in found:
                found.append(path)
    return found


@routes.get("/static/{digest}/{name:path}", ANYONE, public=False, json=False)
async def send_asset(digest: str, name: str) -> Response:
    """During an upgrade a page may ask another release's replica. That reply must not be kept."""
    file = found(_assets().get(name), "file")
    keeping = "public, max-age=31536000, immutable" if digest == _digest() else "no-store"
    return FileResponse(
        file,
        media_type=_TYPES.get(file.suffix) or mimetypes.guess_type(file)[0],
        headers={"Cache-Control": keeping, "X-Content-Type-Options": "nosniff"},
    )
