"""The integrator's examples, as they are printed."""

import json
import os
import re
import subprocess
import sys

from journey_runtime.kafka.client import Kafka
from journey_runtime.settings import KafkaSettings, load_settings
from tools import ROOT


def examples(page):
    blocks = re.findall(r"```(sh|python)\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    return [(kind, code) for kind, code in blocks if not code.startswith("journey")]


def test_each_example_is_accepted(school):
    system = school.installation
    school.add_course("DEMO-101")
    given = {
        "BASE_URL": system.url,
        "KEY": school.integration.token,
        "TOPICS": school.integration.topics["uploads"].removesuffix(".uploads"),
        "KAFKA": json.dumps(Kafka(load_settings(KafkaSettings, system.settings)).options()),
        "no_proxy": "127.0.0.1",
    }
    for kind, code in [*examples("integrate/uploads.md"), *examples("integrate/attempts.md")]:
        program = ["sh", "-ec"] if kind == "sh" else [sys.executable, "-c"]
        subprocess.run([*program, code], env=os.environ | given, check=True, timeout=90)
    results = [school.result_of(f"e-{number}") for number in (1, 2, 3, 4)]
    assert [each["accepted"] for each in results] == [True] * 4
    for upload in (results[0], results[3]):
        assert school.processed(upload["document"])["status"] == "ready"
