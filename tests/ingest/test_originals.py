from uuid import uuid4

import pytest

from journey_ingest import originals
from journey_ingest.originals import FolderOriginals, S3Originals, name_of, store_original
from journey_ingest.submissions import downloads
from journey_runtime import Hopeless, Unavailable
from tests.standins.files import FileServer

SCHOOL = uuid4()


async def pieces(*parts):
    for part in parts:
        yield part


async def fetched(uri, *prefixes):
    return b"".join([piece async for piece in downloads.at_uri(uri, prefixes, SCHOOL)])


@pytest.fixture
def server(monkeypatch):
    with FileServer() as started:
        monkeypatch.setenv("AWS_ENDPOINT_URL", started.url)
        monkeypatch.setenv("AWS_ALLOW_HTTP", "true")
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", "sample")
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "sample")
        yield started


@pytest.fixture(params=["folder", "s3"])
def store(request, tmp_path, server):
    return (
        FolderOriginals(tmp_path)
        if request.param == "folder"
        else S3Originals("s3://bucket/originals")
    )


async def test_an_original_is_written_once_and_read_back(store, tmp_path):
    original = await store_original(store, SCHOOL, pieces(b"two ", b"pieces"))
    name = name_of(SCHOOL, original.sha256)
    (tmp_path / "rival").write_bytes(b"something else")
    await store.add(name, tmp_path / "rival")
    async with store.open(name) as file:
        assert (file.read_bytes(), original.bytes) == (b"two pieces", 10)


async def test_a_lost_original_asks_for_the_file_again(store):
    with pytest.raises(Hopeless, match="Upload the file again"):
        async with store.open("gone"):
            pass


async def test_a_stream_is_cut_off_at_the_limit(store, monkeypatch):
    monkeypatch.setattr(originals, "MAX_FILE_BYTES", 5)
    with pytest.raises(Hopeless, match="Split it"):
        await store_original(store, SCHOOL, pieces(b"abc", b"def"))


async def test_files_are_fetched_from_s3_and_from_the_web(server):
    server.files["/bucket/in/a.md"] = b"text"
    assert await fetched("s3://bucket/in/a.md", "s3://bucket/in") == b"text"
    assert await fetched(f"{server.url}/bucket/in/a.md", f"{server.url}/bucket/") == b"text"


@pytest.mark.parametrize(
    ("status", "error"), [(302, Hopeless), (404, Hopeless), (503, Unavailable)]
)
async def test_only_a_servers_outage_is_waited_for_and_no_redirect_is_followed(
    server, status, error
):
    server.files |= {"/in/a.md": status, "/elsewhere": b"text"}
    with pytest.raises(error, match=str(status)):
        await fetched(f"{server.url}/in/a.md", f"{server.url}/in")


@pytest.mark.parametrize(
    "uri",
    [
        "https://files.example/in-private/a.pdf",
        "https://files.example/in/../private/a.pdf",
        "https://files.example/in/%2e%2e/a.pdf",
        "https://files.example/in/%252e%252e/a.pdf",
        "https://files.example/in/..;/a.pdf",
        "https://files.example/in/..\\a.pdf",
        "https://files.example.other.example/in/a.pdf",
        "https://files.example@other.example/in/a.pdf",
        "http://files.example/in/a.pdf",
        "https://files.example/in/",
    ],
)
def test_no_uri_leads_out_of_its_prefix(uri):
    allowed = ["https://files.example/in"]
    assert downloads.allowing_prefix("https://files.example/in/a.pdf", allowed, SCHOOL)
    with pytest.raises(Hopeless, match="not under a prefix"):
        downloads.allowing_prefix(uri, allowed, SCHOOL)


def test_no_uri_is_allowed_by_default():
    with pytest.raises(Hopeless, match="JOURNEY_ALLOWED_URIS"):
        downloads.allowing_prefix("file:///srv/a.pdf", (), SCHOOL)
