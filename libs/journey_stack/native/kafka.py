"""One Kafka process that is both broker and controller."""

from journey_stack import addresses, processes, tuning
from journey_stack.home import Home
from journey_stack.native import commands, jars, java

# Kafka reads this file as Latin-1, so its paths are relative to the home.
PROPERTIES = "kafka/server.properties"
DATA = "kafka/data"
LOGGING = (
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
    "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd HH:mm:ss.SSS",
)


def start(home: Home) -> None:
    properties = tuning.kafka(
        home.port("kafka"), home.port("kafka-controller"), addresses.password(home, "kafka")
    )
    properties["log.dirs"] = DATA
    home.write_private(PROPERTIES, "".join(f"{key}={value}\n" for key, value in properties.items()))
    if not (home.path / DATA / "meta.properties").exists():
        _format(home)
    # Little of Kafka's heap stays alive, so the serial collector is as fast and needs less memory.
    flags = [*java.server_flags(tuning.KAFKA_HEAP_MB), "-XX:+UseSerialGC", *LOGGING]
    argv = java.command(jars.folder("kafka"), *flags, "kafka.Kafka", PROPERTIES)
    processes.start(home, "kafka", argv, env=java.environment(), cwd=home.path)


def _format(home: Home) -> None:
    argv = java.command(
        jars.folder("kafka"),
        *java.TOOL_FLAGS,
        *LOGGING,
        "kafka.tools.StorageTool",
        "format",
        "--cluster-id=journey-local",
        f"--config={PROPERTIES}",
        "--ignore-formatted",
    )
    commands.run(
        "prepare Kafka's data folder",
        argv,
        log=home.log_file("kafka"),
        cwd=home.path,
        env=java.environment(),
    )
