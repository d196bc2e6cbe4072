"""Asks Claude for a vignette until one passes the checks."""

from functools import cache
from importlib.resources import files

from journey_claude.questions import Ask, CutOff, Malformed, Question, Refused
from journey_contracts.concepts import VerifiedTeaching
from journey_contracts.items import ItemContent
from journey_generation.vignette.brief import brief_for
from journey_generation.vignette.draft import Faulty, Obstacle, VignetteReply, checked_item
from journey_runtime.failures import Hopeless

# The room for each try. Thinking uses it too, and is the likely cause of a cut-off.
_REPLY_TOKENS = (16_000, 24_000, 32_000)

_OBSTACLES: dict[Obstacle, str] = {
    "no_testable_fact": "they state no fact that a case could test. "
    "Confirm a passage that explains the concept.",
    "no_fair_distractors": "they don't separate one right answer from four plausible wrong ones. "
    "Confirm more passages on this concept or its neighbours.",
    "unsound_passages": "they seem medically wrong or contradict each other. "
    "Check them, and revoke any that are mistaken.",
}


async def write_vignette(
    teaching: VerifiedTeaching, ask: Ask, model: str, seed: str
) -> ItemContent:
    """The same teaching and seed ask the same questions, so a resumed run pays nothing twice."""
    verified = teaching.concept.passages
    if not verified:
        raise Hopeless("No verified passage teaches this concept. Confirm one, then ask again.")
    brief = brief_for(teaching, seed)
    shown = {passage.number: verified[passage.number - 1] for passage in brief.passages}
    faults: list[str] = []
    for max_tokens in _REPLY_TOKENS:
        # As JSON, which no document text can break out of.
        user = brief.model_copy(update={"earlier_faults": tuple(faults)}).model_dump_json()
        question = Question(_instructions(), user, VignetteReply, max_tokens, model, "high")
        try:
            reply = await ask(question)
            if reply.obstacle:
                raise Hopeless(
                    "Claude can't write a fair question from the verified passages: "
                    + _OBSTACLES[reply.obstacle]
                )
            if reply.item is None:
                raise Faulty("It held neither an item nor an obstacle.")
            return checked_item(reply.item, shown, seed)
        except Refused as refusal:
            raise Hopeless(f"{refusal} Try another model or another concept.") from None
        except (Faulty, CutOff, Malformed) as fault:
            faults.append(str(fault))
    raise Hopeless(
        f"Claude wrote no sound question in {len(faults)} tries. The last one failed like this: "
        f"{faults[-1]} Ask again, or confirm clearer passages on this concept."
    )


@cache
def _instructions() -> str:
    return files("journey_generation.vignette").joinpath("prompt.md").read_text("utf-8")
