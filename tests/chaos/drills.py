"""Faults that take a round to themselves: a power cut, a restore, and an exam's deadline."""

import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from journey_runtime.registry import service_names
from journey_stack import stores
from tests.chaos.deadlines import NEEDED
from tests.chaos.faults import LOST_SECONDS
from tests.chaos.ledger import Outcome
from tests.system.checks import WITH_DATABASE

KINDS = "power-cut", "restore", "deadline"
_TOGETHER = 4


def planned(kinds, is_native):
    """Each drill's title, its number of faults, and what takes the faults and the traffic."""
    others = [name for name in (*service_names(), "kafka", "neo4j") if name not in NEEDED]
    groups = [[name] for name in NEEDED]
    groups += [others[start : start + _TOGETHER] for start in range(0, len(others), _TOGETHER)]
    drills = {
        "power-cut": [("cut the power", 1, cut_power)] * 2 * is_native,
        "restore": [("restore under load", 1, restore)] * 2,
        "deadline": [
            (f"stop {', '.join(group)} across a deadline", len(group), partial(stop, group))
            for group in groups
        ],
    }
    return [drill for kind in kinds for drill in drills[kind]]


def cut_power(faults, traffic):
    """Two readers stand still first, so that Kafka alone has what it then loses."""
    with faults.kafka_going_back():
        with faults.pause("mastery"), faults.pause("embed"):
            # This is how far back the data goes, and no wait for anything.
            time.sleep(LOST_SECONDS)
            faults.kill_all()
        for store in ("postgres", "neo4j"):
            stores.stop_store(faults.stores_home, store, kill=True)
    stores.up(faults.stores_home, lambda line: None)
    faults.start_the_rest()
    return []


def restore(faults, traffic):
    """The database is lost just after a backup, and Kafka and Neo4j outlive it.

    What was acknowledged once the backup had begun need not be in it, so it counts as unknown.
    """
    system = traffic.room.installation
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "backup.zip")
        saved = [len(workload.entries) for workload in traffic.workloads]
        if (backup := system.journey("backup", file)).returncode:
            return [f"the backup failed: {backup.stderr}"]
        faults.kill_all()
        system.sql(f"DROP SCHEMA {', '.join(WITH_DATABASE)} CASCADE")
        with system.command("restore", file) as restoring:
            told = []
            for line in restoring.stderr:
                told.append(line)
                if "Start the services now" in line:
                    break
            for workload, count in zip(traffic.workloads, saved, strict=True):
                for entry in workload.entries[count:]:
                    entry.outcome = Outcome.UNKNOWN if entry.reply else entry.outcome
            faults.start_the_rest()
            try:
                told += restoring.communicate(timeout=600)
            except subprocess.TimeoutExpired:
                return ["the restore never ended"]
    return [f"the restore failed: {''.join(told)[-2000:]}"] if restoring.returncode else []


def stop(names, faults, traffic):
    stopped = [partial(faults.restart, name) for name in names if name in stores.NAMES]
    stopped += [
        partial(faults.kill, *replica) for replica in faults.replicas if replica[0] in names
    ]
    return traffic.deadlines.across(faults.together(stopped))
