"""Kafka's and Neo4j's jars, which Maven collects from a POM that only lists them."""

import os
import ssl
import tempfile
import warnings
from pathlib import Path

from journey_stack.locks import locked
from journey_stack.native import commands, downloads, java, programs
from journey_stack.store_backend import Report
from journey_stack.tuning import KAFKA_VERSION, NEO4J_VERSION

VERSIONS = {"kafka": KAFKA_VERSION, "neo4j": NEO4J_VERSION}
COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.7.0:copy-dependencies"
TRUST_STORE = "trusted.p12"


def folder(server: str) -> Path:
    return downloads.folder(f"{server}-{VERSIONS[server]}")


def install(server: str, report: Report) -> None:
    if not downloads.is_complete(folder(server)):
        report(f"Downloading {server.capitalize()} {VERSIONS[server]} (once)")
        downloads.fill_once(folder(server), lambda: _collect(server))


def _collect(server: str) -> None:
    # A Maven that outlives a killed installer can only write to its own scratch folder.
    with tempfile.TemporaryDirectory(dir=folder(server)) as scratch_name:
        scratch = Path(scratch_name)
        pom = Path(__file__).with_name(f"{server}.pom.xml")
        (scratch / "pom.xml").write_bytes(pom.read_bytes())
        options = [os.environ.get("MAVEN_OPTS", ""), "-XX:TieredStopAtLevel=1"]
        if _write_trust_store(scratch / TRUST_STORE):
            # A relative path, because Maven splits its options at spaces.
            options.insert(0, f"-Djavax.net.ssl.trustStore={TRUST_STORE}")
        argv: list[str | Path] = [
            programs.prefix() / "bin" / "mvn",
            "--quiet",
            "--batch-mode",
            "--update-snapshots",  # Or Maven remembers a failed download.
            f"-Dmaven.repo.local={downloads.folder('maven')}",
            f"-Dserver.version={VERSIONS[server]}",
            COPY_DEPENDENCIES,
            "-DincludeScope=runtime",
            "-DoutputDirectory=lib",
        ]
        # Two Mavens must not fill one repository at once.
        with locked(downloads.folder("maven.lock")):
            commands.run(
                f"download {server.capitalize()} with Maven",
                argv,
                log=downloads.folder(f"{server}.log"),
                cwd=scratch,
                env={**os.environ, **java.variables(), "MAVEN_OPTS": " ".join(options)},
                cure=downloads.NETWORK_CURE,
            )
        (scratch / "lib").rename(folder(server) / "lib")


def _write_trust_store(file: Path) -> bool:
    """This JDK ignores the system's certificates, so it gets the ones that Python trusts."""
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import NoEncryption, pkcs12

    trusted = []
    with warnings.catch_warnings(action="ignore"):  # Some old roots have odd serial numbers.
        for number, der in enumerate(ssl.create_default_context().get_ca_certs(binary_form=True)):
            try:
                certificate = x509.load_der_x509_certificate(der)
            except (ValueError, x509.InvalidVersion):
                continue
            trusted.append(pkcs12.PKCS12Certificate(certificate, f"root-{number}".encode()))
    if trusted:
        file.write_bytes(pkcs12.serialize_java_truststore(trusted, NoEncryption()))
    return bool(trusted)
