import os
from itertools import groupby
from operator import attrgetter
from typing import Annotated

from cyclopts import App, Parameter

from journey_cli.operator.services import chosen_services, open_kafka
from journey_cli.topics.acls import Acl, acls_of
from journey_cli.topics.reconcile import reconcile_topics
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
        differences = await reconcile_topics(kafka, dry_run=dry_run)
        acls = acls_of(chosen_services([]), await kafka.topics())
    acls = [acl._replace(name=kafka.prefix + acl.name) for acl in acls]
    left = [difference for difference in differences if not difference.is_mended]
    if json:
        changes = [entry._asdict() for entry in differences]
        grants = [entry._asdict() for entry in acls]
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
    kind_of = attrgetter("user", "operation", "resource", "is_prefix")
    for (user, operation, resource, is_prefix), alike in groupby(acls, kind_of):
        names = " ".join(f"--{resource} {acl.name}" for acl in alike)
        pattern = " --resource-pattern-type prefixed" * is_prefix
        lines.append(
            f"--add --allow-principal User:{user} --operation {operation} {names}{pattern}"
        )
    return lines
