"""A run's changes as one text of bounded size, in the form of `git diff`, for a model to read."""

from collections.abc import Iterator

from etabli.protocol.limits import REVIEWED_DIFF_CHARS, REVIEWED_FILES
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.changes import FileChange, TextDiff
from etabli.protocol.replies.groups import UnifiedDiff
from etabli.workers.helpers.review.difference import Difference
from etabli.workers.helpers.review.diffs import hunks, text_diff

_NOT_SHOWN = {
    "binary": "Binary file.",
    "huge": "Too large to show.",
    "unkept": "Its earlier text is not known.",
}


def unified_diff(difference: Difference) -> UnifiedDiff:
    """The smallest changes get room first, so that a lock file does not push out the sources."""
    files = difference.files()
    room, texts = REVIEWED_DIFF_CHARS, dict[str, str]()
    for change in sorted(files, key=lambda each: each.added + each.removed)[:REVIEWED_FILES]:
        # A line takes two characters at least, which spares reading a file that cannot fit.
        if change.opaque or 2 * (change.added + change.removed) <= room:
            text = "".join(f"{line}\n" for line in _lines_of(difference, change))
            if len(text) <= room:
                texts[change.path], room = text, room - len(text)
    left_out = [each.path for each in files if each.path not in texts]
    return UnifiedDiff(
        text="".join(texts.get(each.path, "") for each in files),
        files=len(files),
        left_out=tuple(left_out[:REVIEWED_FILES]),
        more=len(left_out[REVIEWED_FILES:]),
    )


def _lines_of(difference: Difference, change: FileChange) -> Iterator[str]:
    yield "--- /dev/null" if change.status == "added" else f"--- a/{change.renamed_from or change.path}"
    yield "+++ /dev/null" if change.status == "deleted" else f"+++ b/{change.path}"
    if change.opaque:
        yield _NOT_SHOWN[change.opaque]
        return
    try:
        yield from _hunk_lines(text_diff(difference.texts(change.path)))
    except Refusal:
        yield _NOT_SHOWN["huge"]


def _hunk_lines(diff: TextDiff) -> Iterator[str]:
    # How many more lines the new text has than the old, above the hunk.
    shift = 0
    for hunk in hunks(diff):
        old, new = (sum(line.sign != other for line in hunk) for other in "+-")
        above = hunk[0].number - 1 - (0 if hunk[0].sign == "-" else shift)
        yield f"@@ -{above + bool(old)},{old} +{above + shift + bool(new)},{new} @@"
        for line in hunk:
            yield line.sign + line.text
            if line.unended:
                yield "\\ No newline at end of file"
        shift += new - old
