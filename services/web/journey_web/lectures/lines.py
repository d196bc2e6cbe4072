"""A lecture's review tasks, laid out as the lines of its page."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from more_itertools import map_reduce

from journey_contracts import reviews
from journey_contracts.base import derived_id
from journey_web.api import Json


@dataclass(frozen=True)
class Viewer:
    person: str
    manages: bool
    """As the course's director, or an admin."""

    def may_decide(self, task: Json) -> bool:
        """It only spares them a button that review would refuse."""
        is_theirs = self.manages or task["audience"] == reviews.Audience.TEACHERS
        return is_theirs and self.person not in task["barred"]


def _standing(task: Json) -> Json:
    """A later decision of another kind was on passages that the lecture no longer has."""
    verdict = "approve" if task["status"] == "approved" else "reject"
    accepted: list[Json] = [made for made in task["decisions"] if made["status"] != "refused"]
    return next((made for made in reversed(accepted) if made["verdict"] == verdict), accepted[-1])


@dataclass(frozen=True)
class Line:
    """The tasks that one tick or one choice decides."""

    tasks: list[Json]
    versions: Mapping[str, int]
    """As their owners gave them, together with what the page shows."""
    viewer: Viewer

    @cached_property
    def waiting(self) -> list[Json]:
        return [task for task in self.tasks if task["status"] == "open"]

    @cached_property
    def to_decide(self) -> dict[str, int]:
        """By task, the version that is shown."""
        return {
            task["id"]: self.versions.get(task["id"], task["version"])
            for task in self.waiting
            if self.viewer.may_decide(task)
        }

    @cached_property
    def decisions(self) -> list[Json]:
        """Those that stand, the oldest first."""
        standing = (_standing(task) for task in self.tasks if task["status"] != "open")
        return sorted(standing, key=lambda made: made["decided_at"])

    @cached_property
    def to_undo(self) -> dict[str, str]:
        """By task, the decision that stands."""
        allowed = {task["id"] for task in self.tasks if self.viewer.may_decide(task)}
        return {
            made["task"]: made["id"]
            for made in self.decisions
            if made["task"] in allowed
            and (self.viewer.manages or made["decided_by"] == self.viewer.person)
        }

    @property
    def name(self) -> str:
        """For its control. Each decision renames it, so that no earlier unsent tick comes back."""
        decided = sum(len(task["decisions"]) for task in self.tasks)
        return f"{next(iter(self.to_decide))}-{decided}"

    @property
    def fingerprint(self) -> str:
        """Of what the page shows of it, which a task's version can outrun."""
        shown = (
            (task["id"], task["title"], task["parts"], _words_of(task["evidence"]))
            for task in self.waiting
        )
        return str(derived_id(*shown))

    @property
    def titles(self) -> dict[str, str]:
        return {task["id"]: task["title"] for task in self.tasks}

    @property
    def is_rejected(self) -> bool:
        return bool(self.tasks) and all(task["status"] == "rejected" for task in self.tasks)


def _words_of(evidence: Json) -> list[str]:
    quotes = [excerpt["quote"] for excerpt in evidence["excerpts"]]
    return [evidence["summary"], *quotes, *(choice["label"] for choice in evidence["choices"][:1])]


@dataclass(frozen=True)
class ObjectiveLines:
    objective: Json
    approval: Line
    mapping: Line
    verifications: dict[str, Line]
    """By ILO."""


class TaskLines:
    def __init__(self, tasks: Iterable[Json], versions: Mapping[str, int], viewer: Viewer) -> None:
        self._tasks = {task["id"]: task for task in tasks}
        self._about = map_reduce(self._tasks.values(), lambda task: (task["subject"], task["kind"]))
        self._versions = versions
        self._viewer = viewer

    @property
    def are_behind(self) -> bool:
        """Whether review has yet to hear of a change that an owner has shown."""
        return any(
            key not in self._tasks or self._tasks[key]["version"] < version
            for key, version in self._versions.items()
        )

    def of_concept(self, concept: Json) -> Line:
        return self._line(self._tasks[key] for key in concept["tasks"] if key in self._tasks)

    def of_objective(self, objective: Json) -> ObjectiveLines:
        def about(kind: str) -> list[Json]:
            # review may still hold a task that curriculum has closed.
            tasks = self._about.get((objective["id"], kind), [])
            return [task for task in tasks if task["id"] in self._versions]

        return ObjectiveLines(
            objective,
            self._line(about(reviews.OBJECTIVE)),
            self._line(about(reviews.OBJECTIVE_MAPPING)),
            {task["parts"][0]: self._line([task]) for task in about(reviews.MAPPING_VERIFICATION)},
        )

    def each_of(self, *kinds: str) -> list[Line]:
        return [self._line([task]) for task in self._tasks.values() if task["kind"] in kinds]

    def together(self, lines: Iterable[Line]) -> Line:
        return self._line(task for line in lines for task in line.tasks)

    def last_request(self, line: Line) -> Line:
        """The tasks whose decisions were made together, most lately."""
        if not line.decisions:
            return self._line([])
        moment = line.decisions[-1]["decided_at"]
        made_then = (made for made in line.decisions if made["decided_at"] == moment)
        return self._line(self._tasks[made["task"]] for made in made_then)

    def _line(self, tasks: Iterable[Json]) -> Line:
        return Line(list(tasks), self._versions, self._viewer)
