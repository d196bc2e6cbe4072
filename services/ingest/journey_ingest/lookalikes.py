"""A corrected file under another name is offered as the next version, and never taken for one."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from journey_ingest import store
from journey_ingest.store import StoredDocument
from journey_ingest.wording import Wording, is_revision, share_in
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
_MOST = 0.5


def bare_name(filename: str) -> str:
    """ "Heart_v2 (1).pptx" is "heart". A lecture's own number stays."""
    stem = _COPY_OR_DATE.sub("", PurePath(filename).stem.casefold())
    words = " ".join(re.findall(r"[^\W_]+", stem))
    return " ".join(_MARK_OF_A_VERSION.sub("", words).split())


def likeliest(
    filename: str,
    wording: Wording,
    others: Sequence[StoredDocument],
    wordings: Mapping[str, Wording],
) -> StoredDocument | None:
    """Under a wholly new name, each of the two must be mostly in the other."""
    ranked = []
    for other in others:
        earlier = wordings.get(other.sha256, Wording())
        shares = share_in(earlier, wording), share_in(wording, earlier)
        is_namesake = bare_name(other.filename) == bare_name(filename)
        if is_revision(earlier, wording) if is_namesake else min(shares) >= _MOST:
            ranked.append(((not other.withdrawn, sum(shares)), other))
    return max(ranked, key=lambda ranking: ranking[0])[1] if ranked else None


async def note_lookalike(work: Work, document: StoredDocument, wording: Wording) -> None:
    """Once its first file has been read."""
    if document.chunked_version is None and not document.separate:
        in_course = await store.in_course(work, document.course)
        others = [other for other in in_course if other.created_at < document.created_at]
        wordings = await store.wordings_of(work, [other.sha256 for other in others])
        if lookalike := likeliest(document.filename, wording, others, wordings):
            await store.save_lookalike(work, document.id, lookalike.id)
