"""The demo's model: which scene a message calls for, and what it says when there is none."""

import difflib
import re
from pathlib import Path

from etabli.ops.scripted import tutorial
from etabli.ops.scripted.scenes import OF_SUBAGENTS, SUGGESTED, Scene, say
from etabli.ops.scripted.script import Step, Turn, follow_script, has_script
from etabli.ops.scripted.workspace import PIECES, UNFIRED

_IN_BAKERY = {tutorial.PROMPT: tutorial.add_delivery, **SUGGESTED}
# How like a known prompt a message must be. A typo or one changed word passes, and another request does not.
_LIKENESS = 0.75
# How the page begins a review, and a request for a commit message, in each of its languages.
_REVIEW = ("I have reviewed the changes.", "J\u2019ai relu les modifications.")
_DRAFT = ("Write a commit message", "Rédige un message de commit")
_LISTED = re.compile(r"^`{3,}\w*\n(.*?)\n`", re.MULTILINE | re.DOTALL)

_SCRIPTED = "The demo's model is **scripted**, so I can't make sense of"
_FOR_REAL = "For a model that can, stop the demo and start Établi with `make run` or `etabli serve`."


def _is_bakery(turn: Turn) -> bool:
    return Path(turn.folder, "pricing.py").exists()


def _offer_scenes(turn: Turn) -> list[Step]:
    where = "here" if _is_bakery(turn) else "in a new run in `~/bakery`"
    prompts = "\n".join(f"- {prompt}" for prompt in _IN_BAKERY)
    return [say(f"{_SCRIPTED} that. I can act on these messages {where}:\n\n{prompts}\n\n{_FOR_REAL}")]


def _decline_review(_: Turn) -> list[Step]:
    known = f"The only line that I know how to mend is the tutorial's `{tutorial.FLAW}`."
    return [say(f"{_SCRIPTED} these comments. {known}\n\n{_FOR_REAL}")]


def _draft_message(turn: Turn) -> list[Step]:
    files = listed[1].splitlines() if (listed := _LISTED.search(turn.prompt)) else ["the files"]
    return [say(f"Update {', '.join(files)}")]


def _scene_for(turn: Turn) -> Scene:
    prompt = turn.prompt.strip()
    if piece := next((each for each in (*PIECES, UNFIRED) if each.prompt == prompt), None):
        return lambda turn: piece.steps(turn.folder)
    if prompt.startswith(_REVIEW):
        return tutorial.mend_delivery if tutorial.FLAW in prompt else _decline_review
    if prompt.startswith(_DRAFT):
        return _draft_message
    scenes = {known.lower(): scene for known, scene in (_IN_BAKERY | OF_SUBAGENTS).items()}
    closest = difflib.get_close_matches(prompt.lower(), scenes, n=1, cutoff=_LIKENESS)
    return scenes[closest[0]] if closest and _is_bakery(turn) else _offer_scenes


def play(turn: Turn) -> Step:
    if has_script(turn):
        return follow_script(turn)
    if turn.steps_taken and any(result.get("is_error") for result in turn.results):
        return say("That call did not go through, so I'll stop here. To try again, send your message again.")
    steps = _scene_for(turn)(turn)
    return steps[min(turn.steps_taken, len(steps) - 1)]
