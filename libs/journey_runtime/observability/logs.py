"""One JSON object per line, with the service and the trace id."""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime

from journey_runtime.failures.retries import log_message
from journey_runtime.observability.telemetry import current_trace_id

current_service: ContextVar[str | None] = ContextVar("current_service", default=None)

# These log whole URLs, or every retry of an outage that the runtime already reports.
_QUIETED = {
    "aiokafka": logging.CRITICAL,
    "anthropic": logging.WARNING,
    "httpcore2": logging.WARNING,
    "httpx2": logging.WARNING,
    "neo4j": logging.CRITICAL,
    "uvicorn": logging.WARNING,
    "voyage": logging.WARNING,
}


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": current_service.get(),
            "message": record.getMessage(),
            "trace_id": current_trace_id(),
        }
        if record.exc_info and record.exc_info[1] is not None:
            line["error"] = log_message(record.exc_info[1])
            line["stack"] = "".join(traceback.format_tb(record.exc_info[2]))
        return json.dumps({key: value for key, value in line.items() if value})


def log_as_json(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=level.upper(), handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name, least in _QUIETED.items():
        logging.getLogger(name).setLevel(least)
