"""What is kept of each release, in a folder that is named after its version and never changes."""

import gzip
import hashlib
import json
from pathlib import Path

from journey_runtime.migrator import migrations_of
from journey_runtime.registry import load_service, service_names

FOLDER = Path(__file__).parent
SCHOOL = "school.zip"


class Release:
    def __init__(self, version):
        self.version, self.folder = version, FOLDER / version

    def read(self, part):
        return json.loads(gzip.decompress((self.folder / f"{part}.json.gz").read_bytes()))

    def write(self, part, content):
        packed = gzip.compress(json.dumps(content, indent=1).encode(), mtime=0)
        (self.folder / f"{part}.json.gz").write_bytes(packed)


def releases():
    return [Release(each.parent.name) for each in sorted(FOLDER.glob(f"*/{SCHOOL}"))]


def services():
    return [load_service(name) for name in service_names()]


def migration_digests():
    return {
        name: hashlib.sha256(path.read_text(encoding="utf-8").encode()).hexdigest()
        for service in services()
        if service.migrations
        for name, path in migrations_of(service).items()
    }
