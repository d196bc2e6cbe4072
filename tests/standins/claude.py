"""Anthropic's Messages API on loopback."""

import json
import secrets
import time

from tests.standins import claude_replies
from tests.standins.claude_items import ItemWriter
from tests.standins.claude_rules import MODELS, complaints
from tests.standins.loopback import Rejected, StandIn

ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}
STOP_REASONS = {
    "refusal": "refusal",
    "cut-off": "max_tokens",
    "context-window": "model_context_window_exceeded",
    "schema-failed": "schema_enforcement_failed",
}
STREAM_FAULTS = ("broken-stream", "early-end", "stream-error")
KIND_OF_SCHEMA = {
    "Reading": "reading",
    "PlanReply": "plan",
    "VignetteReply": "vignette",
    "LeadInReply": "lead_in",
    "OptionsReply": "options",
    "TagsReply": "tags",
    "SolutionReply": "solution",
    "RewriteReply": "rewrite",
    "CritiqueReply": "critique",
    "RequestReply": "request",
    "ChunkGraphReply": "chunk_graph",
    "PictureReply": "picture",
    "RankingReply": "ranking",
}
THINKING_TOKENS = 20
FEWEST_CACHED_TOKENS = 1024


class ClaudeStandIn(StandIn):
    FAULTS = (
        *map(str, ERROR_TYPES),
        *STOP_REASONS,
        *STREAM_FAULTS,
        "spend-limit",
        "malformed",
        "invented-quote",
    )
    KINDS = tuple(KIND_OF_SCHEMA.values())
    KEY_HEADER = "x-api-key"

    def __init__(self):
        super().__init__()
        # By kind, the function from a prompt's JSON to the reply's. A test may replace one.
        self.writers = {
            "reading": claude_replies.reading,
            **ItemWriter().writers,
            "chunk_graph": claude_replies.chunk_graph,
            "picture": claude_replies.picture,
            "ranking": claude_replies.ranking,
        }
        self._cached_prompts = set()
        self.seconds_a_piece = 0

    def kind_of(self, body):
        output_format = body.get("output_config", {}).get("format", {})
        return KIND_OF_SCHEMA.get(output_format.get("schema", {}).get("title"))

    @property
    def settings(self):
        return {"JOURNEY_ANTHROPIC_API_KEY": self.key, "JOURNEY_ANTHROPIC_BASE_URL": self.url}

    def error(self, status, message, code=None):
        headers = {"request-id": f"req_{secrets.token_hex(8)}"}
        if status == 429:
            headers["retry-after"] = self.retry_after
        return Rejected(status, _error_body(status, message, code), headers)

    def check(self, exchange, body):
        if exchange.path != "/v1/messages":
            raise self.error(404, "Not found")
        if "anthropic-version" not in exchange.headers:
            raise self.error(400, "anthropic-version: header is required")
        if complaint := next(complaints(body), None):
            raise self.error(400, complaint)
        if body["model"] not in MODELS:
            raise self.error(404, f"model: {body['model']}")
        if self.kind_of(body) is None or not body.get("stream"):
            raise self.error(400, f"This stand-in only streams replies of the kinds {self.KINDS}.")

    def reply(self, exchange, body, fault):
        prompt = _text(body["messages"][-1]["content"])
        if fault == "spend-limit":
            raise self.error(429, "The monthly limit is reached.", "enforced_spend_limit_reached")
        if fault and fault.isdigit():
            # It echoes the prompt, so that tests can see that a client never passes that on.
            raise self.error(int(fault), f"Told to fail on: {prompt[:200]}")
        value = self.writers[self.kind_of(body)](prompt_of(body))
        if fault == "invented-quote":
            value = claude_replies.with_invented_quotes(value)
        text = json.dumps([value] if fault == "malformed" else value, ensure_ascii=False)
        stop_reason = STOP_REASONS.get(fault, "end_turn")
        if _tokens(text) + THINKING_TOKENS > body["max_tokens"]:
            text, stop_reason = (
                text[: max(0, body["max_tokens"] - THINKING_TOKENS) * 4],
                "max_tokens",
            )
        elif fault in STOP_REASONS:
            text = text[: len(text) // 2]
        events = list(_events(body["model"], self._usage(body, prompt), text, stop_reason))
        _stream(exchange, events, fault, self.seconds_a_piece)

    def _usage(self, body, prompt):
        system = body.get("system", "")
        tokens = _tokens(_text(system))
        usage = {"input_tokens": _tokens(prompt), "output_tokens": 1}
        marked = isinstance(system, list) and any("cache_control" in block for block in system)
        if not marked or tokens < FEWEST_CACHED_TOKENS:
            return usage | {"input_tokens": _tokens(prompt) + tokens}
        prefix = (body["model"], _text(system))
        hit = prefix in self._cached_prompts
        self._cached_prompts.add(prefix)
        return usage | {
            "cache_creation_input_tokens": 0 if hit else tokens,
            "cache_read_input_tokens": tokens if hit else 0,
        }


def _events(model, usage, text, stop_reason):
    message = {"id": f"msg_{secrets.token_hex(8)}", "type": "message", "role": "assistant"}
    message |= {"model": model, "content": [], "stop_reason": None, "usage": usage}
    yield {"type": "message_start", "message": message}
    thoughts = [
        {"type": "thinking_delta", "thinking": "Let me read this {carefully}."},
        {"type": "signature_delta", "signature": "c2lnbmVk"},
    ]
    yield from _block(0, {"type": "thinking", "thinking": "", "signature": ""}, thoughts)
    pieces = [{"type": "text_delta", "text": text[at : at + 80]} for at in range(0, len(text), 80)]
    yield from _block(1, {"type": "text", "text": ""}, pieces)
    details = {"type": "refusal", "category": "bio"} if stop_reason == "refusal" else None
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": stop_reason, "stop_sequence": None, "stop_details": details},
        "usage": {"output_tokens": _tokens(text) + THINKING_TOKENS},
    }
    yield {"type": "message_stop"}


def _block(index, start, deltas):
    yield {"type": "content_block_start", "index": index, "content_block": start}
    yield {"type": "ping"}
    for delta in deltas:
        yield {"type": "content_block_delta", "index": index, "delta": delta}
    yield {"type": "content_block_stop", "index": index}


def _stream(exchange, events, fault, seconds_a_piece):
    if fault in STREAM_FAULTS:
        # Stops short of the last piece of text.
        events = events[:-4]
    if fault == "stream-error":
        events.append(_error_body(529, "Overloaded"))
    exchange.send_head(200, {"content-type": "text/event-stream", "transfer-encoding": "chunked"})
    for event in events:
        if seconds_a_piece and event["type"] == "content_block_delta":
            time.sleep(seconds_a_piece)
        exchange.send_chunk(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())
    if fault != "broken-stream":
        exchange.send_chunk(b"")


def _error_body(status, message, code=None):
    details = {"details": {"error_code": code}} if code else {}
    return {"type": "error", "error": {"type": ERROR_TYPES[status], "message": message} | details}


def prompt_of(body):
    """The JSON objects of the last message as one, with any pictures' sources under "images"."""
    content = body["messages"][-1]["content"]
    if isinstance(content, str):
        return json.loads(content)
    prompt = {}
    for block in content:
        if block["type"] == "image":
            prompt.setdefault("images", []).append(block["source"])
        else:
            prompt |= json.loads(block["text"])
    return prompt


def _text(content):
    if isinstance(content, str):
        return content
    return "".join(block.get("text", "") for block in content)


def tokens_sent(body):
    """The fixed prompt, the messages and the schema of the reply."""
    texts = [_text(body.get("system", "")), *(_text(each["content"]) for each in body["messages"])]
    return _tokens("".join(texts) + json.dumps(body.get("output_config", {})))


def _tokens(text):
    return len(text) // 4
