import pytest

from journey_ingest.parsing.reader import read_file


@pytest.fixture
def read(tmp_path):
    """Reads bytes as the service does: stored under a hash, with the user's name beside them."""

    def read(data, filename, *options):
        path = tmp_path / "0a1b2c"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return read_file(path, filename, *options)

    return read
