"""Adds to the card of a `Patch` what its diffs leave out: overwritten files, and where links lead."""

from msgspec.structs import replace

from etabli.protocol.requests import Request
from etabli.workers.run.written_file import WrittenFile
from etabli.workers.text.json_fields import Json


def with_what_it_replaces(request: Request, cwd: str) -> Request:
    """A file can be added or moved onto one that exists, which the card then shows as deleted."""
    files: list[Json] = request.input["files"]
    accounted_for = {file["path"] for file in files if file["old"] is not None}
    shown, links, hides_text = list[Json](), dict[str, None](), False
    for file in files:
        path = file.get("moved_to") or file["path"]
        written = WrittenFile(path, "whole", cwd)
        if file["new"] is not None and (target := written.link_target()):
            links[target] = None
        if path not in accounted_for and written.exists():
            accounted_for.add(path)
            shown.append({"path": path, "old": (text := written.text()), "new": None})
            hides_text |= text is None
        shown.append(file)
    input = request.input | {"files": shown}
    return replace(request, input=input, leads_to=", ".join(links) or None, overwrites=hides_text)
