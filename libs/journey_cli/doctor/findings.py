from collections.abc import Iterator
from contextlib import contextmanager

from journey_contracts.base import Model
from journey_runtime import Hopeless
from journey_runtime.failures.retries import is_outage, log_message
from journey_runtime.settings import BadSettings


class Diagnosis(Model):
    part: str
    problem: str
    cure: str
    is_advice: bool = False
    """Nothing has stopped working over it."""


class Checkup:
    def __init__(self) -> None:
        self.findings: list[Diagnosis] = []
        self.checked: list[str] = []

    def found(self, part: str, problem: str, cure: str, *, is_advice: bool = False) -> None:
        problem = problem.rstrip(".") + "."
        self.findings.append(Diagnosis(part=part, problem=problem, cure=cure, is_advice=is_advice))

    @property
    def has_faults(self) -> bool:
        return not all(finding.is_advice for finding in self.findings)

    @contextmanager
    def of(self, part: str, if_down: str) -> Iterator[None]:
        """A part that can't be reached is a finding, and the other checks go on."""
        if part not in self.checked:
            self.checked.append(part)
        try:
            yield
        except (BadSettings, Hopeless) as error:
            self.found(part, str(error), "Mend that, and start again what reads the setting.")
        except Exception as error:
            if not is_outage(error):
                raise
            self.found(part, log_message(error), if_down)
