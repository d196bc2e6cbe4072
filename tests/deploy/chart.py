"""The Helm chart as Kubernetes would read it."""

import contextlib
import io
import json
import re

import yaml

from journey_cli.operator.secrets import secrets
from tests.deploy.tools import output_of

CHART = "deploy/helm/journey-os", "--values", "deploy/helm/sample-values.yaml"


def generated_secret():
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())) as printed:
        secrets(kubernetes="journey")
    return json.loads(printed.buffer.getvalue())["stringData"]


def rendered(**values):
    """By kind, and then by component."""
    text = output_of("helm", "template", "j", *CHART, "--values", "-", input=json.dumps(values))
    found = {}
    for each in filter(None, yaml.safe_load_all(text)):
        component = each["metadata"]["labels"]["app.kubernetes.io/component"]
        found.setdefault(each["kind"], {})[component] = each
    return found


def container_of(workload):
    (container,) = workload["spec"]["template"]["spec"]["containers"]
    return container


def environment_of(workload, held):
    """Takes each Secret's keys by its name. A variable may name those before it, as $(NAME)."""
    environment = {}

    def earlier(reference):
        return environment[reference[1]]

    for entry in container_of(workload)["env"]:
        assert entry["name"] not in environment
        if "value" in entry:
            value = re.sub(r"\$\((\w+)\)", earlier, entry["value"])
        else:
            source = entry["valueFrom"]["secretKeyRef"]
            value = held[source["name"]].get(source["key"])
            assert value or source["optional"], f"the Secret lacks {source['key']}"
        environment |= {entry["name"]: value} if value else {}
    return environment
