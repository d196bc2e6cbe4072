from journey_contracts.attempts import AttemptsRecorded
from journey_contracts.external import OutsideEventAnswered
from journey_mastery.attempts.intake import EXAMS, ReceivedAttempt, record_attempts
from journey_mastery.deps import Deps
from journey_runtime import Work


async def on_attempts_recorded(events: list[AttemptsRecorded], work: Work[Deps]) -> None:
    received: list[ReceivedAttempt] = []
    for event in events:
        outside = work.delivery_of(event).sender
        sender = str(outside.integration) if outside else EXAMS
        system = event.system.lower() if event.system else sender
        received += (ReceivedAttempt(attempt, sender, system) for attempt in event.attempts)
        if outside:
            work.publish(OutsideEventAnswered.accept(outside), cause=event)
    await record_attempts(work, received)
