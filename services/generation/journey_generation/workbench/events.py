"""Narration, and the four things that the server can ask a client to do."""

from uuid import UUID, uuid4

from ag_ui.core import (
    BaseEvent,
    TextMessageContentEvent,
    TextMessageEndEvent,
    TextMessageStartEvent,
    ToolCallArgsEvent,
    ToolCallEndEvent,
    ToolCallStartEvent,
)
from pydantic_core import to_json

from journey_contracts.appraisals import Route
from journey_contracts.courses import SuggestedObjective
from journey_generation.workbench.schemas import View


def say(text: str) -> list[BaseEvent]:
    if not text:
        return []
    key = str(uuid4())
    return [
        TextMessageStartEvent(message_id=key, role="assistant"),
        TextMessageContentEvent(message_id=key, delta=text),
        TextMessageEndEvent(message_id=key),
    ]


def _call(tool: str, **arguments: object) -> list[BaseEvent]:
    key = str(uuid4())
    return [
        ToolCallStartEvent(tool_call_id=key, tool_call_name=tool),
        ToolCallArgsEvent(tool_call_id=key, delta=to_json(arguments).decode()),
        ToolCallEndEvent(tool_call_id=key),
    ]


def switch_view(view: View) -> list[BaseEvent]:
    return _call("switch_view", view=view)


def request_review(item: UUID, route: Route) -> list[BaseEvent]:
    return _call("request_review", item=item, route=route)


def highlight(element: str, message: str) -> list[BaseEvent]:
    return _call("highlight_element", element=element, message=message)


def suggest_objective(suggestion: SuggestedObjective) -> list[BaseEvent]:
    return _call("suggest_objective", **dict(suggestion))
