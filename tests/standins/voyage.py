"""Voyage's embeddings API on loopback. Its vectors are hashed bags of words."""

import base64
import math
import re
import struct
import zlib
from collections import Counter

from tests.standins.loopback import Rejected, StandIn

REQUEST_TOKENS = {"voyage-4-large": 120_000, "voyage-4": 320_000, "voyage-4-lite": 1_000_000}
TEXT_TOKENS = 32_000
REQUEST_TEXTS = 1_000
CHOICES = {
    "input_type": (None, "document", "query"),
    "output_dimension": (None, 256, 512, 1024, 2048),
    "output_dtype": (None, "float"),
    "encoding_format": (None, "base64"),
    "truncation": (None, True, False),
}


class VoyageStandIn(StandIn):
    FAULTS = ("400", "403", "429", "500", "503", "529", "short-count", "broken-body")
    KINDS = ("document", "query")
    PREFIX = "/v1"

    def kind_of(self, body):
        return body.get("input_type")

    @property
    def settings(self):
        return {"JOURNEY_VOYAGE_API_KEY": self.key, "JOURNEY_VOYAGE_BASE_URL": self.url}

    def error(self, status, message):
        headers = {"retry-after": self.retry_after} if status == 429 else {}
        return Rejected(status, {"detail": message}, headers)

    def check(self, exchange, body):
        if exchange.path != "/v1/embeddings":
            raise self.error(404, "Not Found")
        if exchange.headers.get("x-voyage-model") != body.get("model"):
            raise self.error(400, "X-Voyage-Model must match the model in the body.")
        if complaint := next(_complaints(body), None):
            raise self.error(400, complaint)

    def reply(self, exchange, body, fault):
        texts = _texts(body)
        if fault and fault.isdigit():
            # It echoes the input, so that tests can see that a client never passes that on.
            raise self.error(int(fault), f"Told to fail on: {texts[0][:200]}")
        if fault == "broken-body":
            exchange.send_head(200, {"content-type": "application/json", "content-length": 999})
            exchange.wfile.write(b'{"object": "list", "data": [')
            return
        rows = [
            {"object": "embedding", "index": index, "embedding": _embedding(text, body)}
            for index, text in enumerate(texts[:-1] if fault == "short-count" else texts)
        ]
        usage = {"total_tokens": sum(min(_tokens(text), TEXT_TOKENS) for text in texts)}
        # Backwards, so that a client which ignores the index is found out.
        reply = {"object": "list", "data": rows[::-1], "model": body["model"], "usage": usage}
        exchange.send_json(200, reply)


def bag_of_words(text, dimensions=1024):
    vector = [0.0] * dimensions
    for word, count in Counter(re.findall(r"\w+", text.casefold()) or [""]).items():
        # Short words are mostly grammar.
        weight = (1 + math.log(count)) * (1 if len(word) > 3 else 0.2)
        vector[zlib.crc32(word.encode()) % dimensions] += weight
    length = math.hypot(*vector)
    return [value / length for value in vector]


def _complaints(body):
    for name in set(body) - {"input", "model", *CHOICES}:
        yield f"Argument '{name}' is not supported."
    for name, choices in CHOICES.items():
        if body.get(name) not in choices:
            yield f"Value for '{name}' is not valid."
    texts = _texts(body)
    if not 1 <= len(texts) <= REQUEST_TEXTS:
        yield f"The batch size must be from 1 to {REQUEST_TEXTS}."
    if not all(texts):
        yield "Input cannot contain empty strings."
    if body.get("truncation") is False and any(_tokens(text) > TEXT_TOKENS for text in texts):
        yield "An input has more tokens than the model's context window."
    if body.get("model") not in REQUEST_TOKENS:
        yield f"Model {body.get('model')} is not supported."
    elif sum(min(_tokens(text), TEXT_TOKENS) for text in texts) > REQUEST_TOKENS[body["model"]]:
        yield "The batch has more tokens than one request may hold."


def _embedding(text, body):
    vector = bag_of_words(text[: TEXT_TOKENS * 4], body.get("output_dimension") or 1024)
    if body.get("encoding_format") != "base64":
        return vector
    return base64.b64encode(struct.pack(f"<{len(vector)}f", *vector)).decode()


def _texts(body):
    texts = body.get("input") or []
    return [texts] if isinstance(texts, str) else texts


def _tokens(text):
    return math.ceil(len(text) / 4)
