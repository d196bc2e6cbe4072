"""The one token count. Stored sizes and positions depend on it, so it must never change.

A token is up to eight Latin, Greek or Cyrillic letters, or up to three digits, or any other
single character that is not white space. It needs no vocabulary, and counts add up across spaces.
"""

import re

TOKEN = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏΆ-ԯ]{1,8}|[0-9]{1,3}|\S")


def count_tokens(text: str) -> int:
    return len(TOKEN.findall(text))
