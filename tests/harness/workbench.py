"""An AG-UI client that keeps the shared state, and holds each stream to the protocol's order."""

import json
from uuid import uuid4

import jsonpatch
from ag_ui.core import Event
from pydantic import TypeAdapter

_EVENT = TypeAdapter(Event)
_OPENERS = {
    "TEXT_MESSAGE_START": ("TEXT_MESSAGE_END", "messageId"),
    "TOOL_CALL_START": ("TOOL_CALL_END", "toolCallId"),
    "STEP_STARTED": ("STEP_FINISHED", "stepName"),
}


class Workbench:
    def __init__(self, client, course=None):
        self.client, self.course, self.name = client, course, f"chat {uuid4()}"
        self.state, self.events, self.messages = None, [], []
        self.thread = self.last_id = None

    def say(self, words, **more):
        self.messages.append({"id": str(uuid4()), "role": "user", "content": words})
        return self.send(**more)

    def answer(self, status="resolved", **payload):
        (interrupt,) = self.interrupts
        return self.send(
            resume=[{"interruptId": interrupt["id"], "status": status, "payload": payload}]
        )

    def send(self, until=None, **sent):
        return self._read("POST", self.path, until, json=self.request(**sent))

    @property
    def path(self):
        return f"/v1/courses/{self.course}/workbench"

    def request(self, **sent):
        return {"threadId": self.name, "runId": str(uuid4()), "messages": self.messages} | sent

    def watch(self, thread=None, until=None):
        seen = {} if self.last_id is None else {"Last-Event-ID": self.last_id}
        return self._read("GET", f"/v1/threads/{thread or self.thread}/events", until, seen)

    @property
    def interrupts(self):
        return self.events[-1]["outcome"].get("interrupts", [])

    @property
    def said(self):
        return [each["delta"] for each in self.events if each["type"] == "TEXT_MESSAGE_CONTENT"]

    @property
    def tools(self):
        return [each["toolCallName"] for each in self.events if each["type"] == "TOOL_CALL_START"]

    def _read(self, method, path, until, headers=None, **options):
        """Returns the last event. It hangs up after the first for which `until` holds."""
        installation, events = self.client.installation, []
        headers = {"Authorization": f"Bearer {self.client.token}", **(headers or {})}
        with installation.http.stream(
            method, installation.url + path, headers=headers, **options
        ) as reply:
            assert reply.status_code == 200, reply.read()
            assert reply.headers["content-type"].startswith("text/event-stream")
            for line in reply.iter_lines():
                if line.startswith("id: "):
                    self.last_id = line[4:]
                elif line.startswith("data: "):
                    _EVENT.validate_json(line[6:])
                    events.append(event := json.loads(line[6:]))
                    self._take(event)
                    if until and until(event):
                        return event
        _assert_in_order(events)
        return events[-1]

    def _take(self, event):
        self.events.append(event)
        if event["type"] == "RUN_STARTED":
            self.thread = event["metadata"]["thread"]
        elif event["type"] == "STATE_SNAPSHOT":
            self.state = event["snapshot"]
        elif event["type"] == "STATE_DELTA":
            self.state = jsonpatch.apply_patch(self.state, event["delta"])


def _assert_in_order(events):
    types = [each["type"] for each in events]
    assert types[:2] == ["RUN_STARTED", "STATE_SNAPSHOT"]
    assert [at for at, kind in enumerate(types) if kind in ("RUN_FINISHED", "RUN_ERROR")] == [
        len(types) - 1
    ]
    for opener, (closer, name) in _OPENERS.items():
        marks = [(each["type"], each[name]) for each in events if each["type"] in (opener, closer)]
        assert marks == [(kind, key) for _, key in marks[::2] for kind in (opener, closer)]
