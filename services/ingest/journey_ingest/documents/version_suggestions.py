"""A corrected file under another name is offered as the next version, and never taken for one."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from uuid import UUID

from journey_ingest.documents import store
from journey_ingest.documents.store import StoredDocument
from journey_ingest.documents.text_fingerprints import Fingerprint, is_revision, share_in
from journey_runtime import Work

_MARK_OF_A_VERSION = re.compile(
    r"""
    \b (?: (?: v | ver | version | rev | revision ) \s? \d+ (?: \s \d+ )*
      | final | new | latest | updated? | revised | corrected | fixed | edited | draft
      | copy (?: \s of )? | old | earlier
      | (?: 19 | 20 ) \d\d (?: \s? \d\d ){0,2}
      | (?: jan | feb | mar | apr | may | jun | jul | aug | sep | oct | nov | dec ) [a-z]* \s? \d+
      | spring | summer | fall | autumn | winter
    ) \b
    """,
    re.VERBOSE,
)
_COPY_OR_DATE = re.compile(r"\(\d+\)|(?<!\d)\d\d?([._-])\d\d?\1(?:19|20)?\d\d(?!\d)")
_LEAST_SHARED = 0.5


def name_without_version(filename: str) -> str:
    """ "Heart_v2 (1).pptx" is "heart". A lecture's own number stays."""
    stem = _COPY_OR_DATE.sub("", PurePath(filename).stem.casefold())
    words = " ".join(re.findall(r"[^\W_]+", stem))
    return " ".join(_MARK_OF_A_VERSION.sub("", words).split())


def _likeliest_predecessor(
    filename: str,
    fingerprint: Fingerprint,
    others: Sequence[StoredDocument],
    fingerprints: Mapping[str, Fingerprint],
) -> UUID | None:
    """Under a wholly new name, each of the two must be mostly in the other."""
    ranks = {}
    for other in others:
        earlier = fingerprints.get(other.sha256, Fingerprint())
        shares = share_in(earlier, fingerprint), share_in(fingerprint, earlier)
        has_same_name = name_without_version(other.filename) == name_without_version(filename)
        if is_revision(earlier, fingerprint) if has_same_name else min(shares) >= _LEAST_SHARED:
            ranks[other.id] = not other.withdrawn, sum(shares)
    return max(ranks, key=ranks.__getitem__, default=None)


async def suggest_predecessor(
    work: Work, document: StoredDocument, fingerprint: Fingerprint
) -> None:
    """Once its first file has been read."""
    if document.chunked_version is None and not document.separate:
        in_course = await store.in_course(work, document.course)
        others = [other for other in in_course if other.created_at < document.created_at]
        fingerprints = await store.fingerprints_of(work, [other.sha256 for other in others])
        suggestion = _likeliest_predecessor(document.filename, fingerprint, others, fingerprints)
        if suggestion:
            await store.save_suggested_predecessor(work, document.id, suggestion)
