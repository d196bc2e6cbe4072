"""Finds text on a page that was written for developers, and not for the people who use it."""

import re

DEVELOPER_TEXT = re.compile(
    "|".join(
        [
            r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
            # A name in code, but no part of a file's name or of an address.
            r"(?<![\w./@-])[a-z]+(?:_[a-z]+)+(?![\w@/-]|\.\w)",
            r"\b[A-Z]{2,}(?:_[A-Z]{2,})+\b",
            r"/v1/\S*",
            r"\b(?:GET|POST|PUT|PATCH|DELETE) /",
            r"`\w+`",
            r"\b[A-Z]\w*(?:Error|Exception)\b|Traceback",
            r"\b(?:Input|String|Tuple|List|Value|Dictionary) should\b|Field required",
            r"\b(?:body|query)\.[a-z]+|\b(?:service|integration):\w",
            r"\[object \w+\]|\b(?:undefined|NaN)\b|\{'\w+':|\['\w+'[,\]]",
        ]
    )
)
# What is set as code is meant to be copied, and a field holds what its user typed.
_NOT_PROSE = " or ".join(
    f"ancestor-or-self::{tag}" for tag in ("code", "pre", "script", "textarea", "template")
)
_LABELS = "@title or @aria-label or @alt"


def developer_text(element):
    texts = element.xpath(f".//text()[not({_NOT_PROSE})]")
    labelled = element.xpath(f".//*[({_LABELS}) and not({_NOT_PROSE})]")
    texts += [it.get(name, "") for it in labelled for name in ("title", "aria-label", "alt")]
    found = (match for text in texts for match in DEVELOPER_TEXT.finditer(text))
    return [f"developers' text: {match[0]} in {match.string.strip()[:120]}" for match in found]
