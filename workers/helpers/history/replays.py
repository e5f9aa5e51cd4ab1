"""One stored session: its windows, and what is too heavy to travel in them."""

import contextlib
import json
import os
import tempfile
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import BinaryIO

from etabli.protocol.commands import Export, ReadImage, ReadTool, Replay
from etabli.protocol.handlers import handles
from etabli.protocol.private.disk import state_folder
from etabli.protocol.refusals import Refusal
from etabli.protocol.thread import ImageData, ReplayWindow, Slice, Tool
from etabli.workers.drivers.claude.files import find_transcript
from etabli.workers.drivers.claude.transcript import facts
from etabli.workers.drivers.claude.transcript.outputs import saved_output
from etabli.workers.drivers.claude.transcript.pictures import sources_in
from etabli.workers.drivers.claude.transcript.reader import Bookmarks, Transcript, open_transcript
from etabli.workers.drivers.claude.transcript.rows import string_in
from etabli.workers.drivers.claude.transcript.tracks import Track, find_track
from etabli.workers.helpers.history.export import export
from etabli.workers.run.decision_log import decisions_in
from etabli.workers.text.slices import read_slice


class Replays:
    def __init__(self) -> None:
        # With these, each page back costs one page of reading.
        self._bookmarks: dict[tuple[str, str | None], Bookmarks] = defaultdict(dict)
        self._tracks: dict[tuple[str, str | None], Track] = {}
        # The long text that is being read slice by slice.
        self._text: tuple[Hashable, BinaryIO] | None = None

    @handles(Replay)
    def window(self, command: Replay) -> ReplayWindow | None:
        with self._open(command.session, command.track) as transcript:
            if transcript.size == command.unless_size:
                return None
            bookmarks = self._bookmarks[command.session, command.track]
            if command.since:
                window, later = transcript.window_since(command.since, bookmarks)
            else:
                window, later = transcript.window(command.before, bookmarks), command.before is not None
            decisions = [
                each for each in decisions_in(window, command.session) if each.item or not command.track
            ]
            return ReplayWindow(
                window.thread,
                window.earlier,
                command.session,
                _folder_to_resume_in(transcript),
                transcript.size,
                later,
                listed_by_cli=facts.is_listed_by_cli(transcript),
                title="" if command.track else facts.title(transcript),
                decisions=decisions,
            )

    @handles(ReadTool)
    def read_tool(self, command: ReadTool) -> Slice:
        key = (command.session, command.track, command.item, command.part)
        return read_slice(self._held(key, lambda: self._tool_text(command)), command.offset, command.length)

    @handles(Export)
    def export(self, command: Export) -> Slice:
        if command.offset == 0:
            self._forget_text()  # The session may have gone on since the last export.
        state = state_folder()
        text = self._held(command.session, lambda: _spooled(export(find_transcript(command.session), state)))
        return read_slice(text, command.offset, command.length)

    @handles(ReadImage)
    def read_image(self, command: ReadImage) -> ImageData:
        with self._open(command.session, command.track) as transcript:
            for row in transcript.rows_holding(f'"{command.item}"'):
                for source in dict(sources_in(row)).get(command.item, [])[command.index :]:
                    return ImageData(string_in(source, "media_type"), string_in(source, "data"))
        raise Refusal("unknown_item", command.item)

    def _open(self, session: str, call: str | None) -> contextlib.AbstractContextManager[Transcript]:
        track = self._tracks.get((session, call))
        if track is None or not track.path.exists():
            path = find_transcript(session)
            track = self._tracks[session, call] = find_track(path, call) if call else Track(path)
        return open_transcript(*track)

    def _held(self, key: Hashable, make: Callable[[], BinaryIO]) -> BinaryIO:
        if self._text is None or self._text[0] != key:
            self._forget_text()
            self._text = key, make()
        return self._text[1]

    def _forget_text(self) -> None:
        if self._text:
            self._text[1].close()
            self._text = None

    def _tool_text(self, command: ReadTool) -> BinaryIO:
        with self._open(command.session, command.track) as transcript:
            tool = transcript.item(command.item)
        if isinstance(tool, Tool) and command.part == "input":
            return _spooled([json.dumps(tool.input, indent=2, ensure_ascii=False)])
        if not isinstance(tool, Tool) or tool.result is None:
            raise Refusal("unknown_item", command.item)
        return saved_output(tool.result) or _spooled([tool.result])


def _folder_to_resume_in(transcript: Transcript) -> str | None:
    """Where the session has moved to, unless that is gone, as a worktree often is."""
    began, present, _ = facts.folders(transcript)
    return (present if os.path.isdir(present) else began) or None  # noqa: PTH112


def _spooled(texts: Iterable[str]) -> BinaryIO:
    try:
        with contextlib.ExitStack() as unless_whole:
            file = unless_whole.enter_context(tempfile.TemporaryFile())
            file.writelines(text.encode() for text in texts)
            file.flush()
            unless_whole.pop_all()
    except OSError as error:
        raise Refusal("unreadable", f"no temporary file can hold it ({error.strerror})") from error
    return file
