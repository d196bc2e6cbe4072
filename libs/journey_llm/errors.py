"""Sorts the SDK's errors into those that waiting cures and those that need a person.

Anthropic's own wording is never passed on, because it may quote the request.
"""

import math

import anthropic

from journey_runtime import Hopeless, Unavailable

BAD_KEY = "Anthropic does not accept the API key. Set JOURNEY_ANTHROPIC_API_KEY to a valid one."
_NO_MONEY = (
    "The Anthropic account has no credit left or has reached its spend limit. "
    "Add credit or raise the limit in the Anthropic Console, then try again."
)

# An error in the middle of a stream comes with status 200, so its type has to say what it is.
_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}

# These causes of a 400 have no code. If their wording changes, only the advice gets vaguer.
_ADVICE = {
    "credit balance": _NO_MONEY,
    "usage limit": _NO_MONEY,
    "retention": "This model needs data retention turned on for the Anthropic account. "
    "Turn it on or choose another model.",
    "too long": "The request is too long for this model. Choose one with a larger context window.",
}


def failure(error: anthropic.APIError, model: str) -> Unavailable | Hopeless:
    if isinstance(error, anthropic.APITimeoutError):
        return Unavailable("Claude did not answer in time.")
    if not isinstance(error, anthropic.APIStatusError):
        return Unavailable("The connection to Claude failed.")
    status = error.status_code
    if status == 200:
        status = _STATUS_OF_TYPE.get(error.type or "", 500)
    # A spend limit can come as a 429, but it lasts until someone raises it or the month ends.
    if status == 402 or "spend_limit" in (error.error_code or ""):
        return Hopeless(_NO_MONEY)
    if status == 429:
        return Unavailable("Claude's rate limit was reached (429).", _retry_after(error))
    if status in (408, 409) or status >= 500:
        return Unavailable(f"Claude is overloaded or down ({status}).", _retry_after(error))
    return Hopeless(_rejection(error, status, model))


def _rejection(error: anthropic.APIStatusError, status: int, model: str) -> str:
    if status == 401:
        return BAD_KEY
    if status == 404:
        return (
            f'Anthropic has no model named "{model}" for this key. '
            "Check the model's name and the base URL in the settings."
        )
    details = ", ".join(str(part) for part in (status, error.error_code, error.request_id) if part)
    if status == 403:
        return (
            f'The key in JOURNEY_ANTHROPIC_API_KEY may not use "{model}" ({details}). '
            "Check its permissions in the Anthropic Console."
        )
    wording = str(error.api_message).lower()
    advice = next(
        (advice for phrase, advice in _ADVICE.items() if phrase in wording),
        f'Check that "{model}" is a current model with structured output.',
    )
    return f"Anthropic rejected the request ({details}). {advice}"


def _retry_after(error: anthropic.APIStatusError) -> float | None:
    try:
        seconds = float(error.response.headers.get("retry-after", ""))
    except ValueError:
        return None
    return seconds if 0 <= seconds < math.inf else None
