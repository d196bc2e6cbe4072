import os
from itertools import groupby
from typing import Annotated

from cyclopts import App, Parameter

from journey_cli.running import chosen_services, open_kafka
from journey_cli.topics.acls import Acl, acls_of
from journey_cli.topics.shaping import shape_topics
from journey_runtime.terminal import AsJson, note, print_json, show

app = App(name="topics", help="Set Kafka's topics up, and print the ACLs.")


@app.command
async def apply(
    *, dry_run: Annotated[bool, Parameter(negative="")] = False, json: AsJson = False
) -> int:
    """Create the topics, set their partitions and retention, and print the ACLs to grant.

    It follows JOURNEY_KAFKA_PARTITIONS, JOURNEY_KAFKA_REPLICAS and JOURNEY_KAFKA_RETENTION_DAYS.
    Each line of the ACLs is the arguments of one call of kafka-acls.sh.

    Parameters
    ----------
    dry_run
        Only say what would change.
    """
    async with open_kafka(os.environ) as kafka:
        differences = await shape_topics(kafka, dry_run=dry_run)
        acls = acls_of(chosen_services([]), await kafka.topics())
    acls = [each._replace(name=kafka.prefix + each.name) for each in acls]
    left = [each for each in differences if not each.is_mended]
    if json:
        changes, grants = [it._asdict() for it in differences], [it._asdict() for it in acls]
        print_json({"differences": changes, "acls": grants})
        return 1 if left else 0
    for topic, setting, was, wanted, is_mended in differences:
        verb = "is now" if is_mended and not dry_run else "should be"
        note(f"{topic}: {setting} {verb} {wanted}" + (f", from {was}" if was else ""))
    if not differences:
        note("Every topic is as the settings ask.")
    if left:
        note("Only kafka-reassign-partitions.sh can add replicas. Then run this again.")
    show("\n".join(_arguments(acls)))
    return 1 if left else 0


def _arguments(acls: list[Acl]) -> list[str]:
    lines = []
    for (user, operation, resource, is_prefix), alike in groupby(
        acls, lambda it: (it.user, it.operation, it.resource, it.is_prefix)
    ):
        names = " ".join(f"--{resource} {each.name}" for each in alike)
        pattern = " --resource-pattern-type prefixed" * is_prefix
        lines.append(
            f"--add --allow-principal User:{user} --operation {operation} {names}{pattern}"
        )
    return lines
