"""Serves a stored session: windows of its thread, and the long texts and images that they leave out."""

import contextlib
import io
import json
import os
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, BinaryIO

from etabli.protocol.commands import Export, ReadImage, ReadTool, Replay
from etabli.protocol.handlers import handles
from etabli.protocol.private.disk import state_folder
from etabli.protocol.refusals import Refusal
from etabli.protocol.thread import ImageData, ReplayWindow, Slice, Tool
from etabli.workers.drivers.stored import SessionLog, Track
from etabli.workers.helpers.sessions import Sessions, open_log, reader_of
from etabli.workers.run.decision_log import decisions_in
from etabli.workers.run.turn_costs import read_costs, with_costs
from etabli.workers.text.slices import read_slice


class Replays:
    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions
        # With bookmarks, paging back reads only the page that is asked for.
        self._bookmarks: dict[tuple[str, str | None], dict[str, Any]] = defaultdict(dict)
        self._tracks: dict[tuple[str, str | None], Track] = {}
        # The long text that is being read slice by slice.
        self._text: BinaryIO = io.BytesIO()
        self._text_key: Hashable = None
        self._using_text = threading.Lock()

    @handles(Replay)
    def window(self, command: Replay) -> ReplayWindow | None:
        with self._open(command.session, command.track) as log:
            if log.size == command.unless_size:
                return None
            bookmarks = self._bookmarks[command.session, command.track]
            if command.since:
                window, later = log.window_since(command.since, bookmarks)
            else:
                window, later = log.window(command.before, bookmarks), command.before is not None
            decisions = [
                each for each in decisions_in(window, command.session) if each.item or not command.track
            ]
            return ReplayWindow(
                window.thread,
                window.earlier,
                command.session,
                _folder_to_resume_in(log),
                log.size,
                later,
                listed_by_cli=log.is_listed_by_cli(),
                title="" if command.track else log.title(),
                agent=log.agent(),
                can_fork=log.can_fork,
                decisions=decisions,
                turns=with_costs(window.turns, read_costs(command.session)),
            )

    @handles(ReadTool)
    def read_tool(self, command: ReadTool) -> Slice:
        key = (command.session, command.track, command.item, command.part)
        return self._slice(command, key, lambda: self._tool_text(command))

    @handles(Export)
    def export(self, command: Export) -> Slice:
        # Imported late, since it loads a Markdown parser that no other command should wait for.
        from etabli.workers.helpers.history.export import export

        def make() -> BinaryIO:
            return _spooled(export(self._sessions.find_transcript(command.session), state_folder()))

        # An export that is read from its start is made anew, since the session may have gone on.
        return self._slice(command, command.session, make, anew=command.offset == 0)

    @handles(ReadImage)
    def read_image(self, command: ReadImage) -> ImageData:
        with self._open(command.session, command.track) as log:
            for _, images in log.images(command.item):
                for image in images[command.index :]:
                    return image
        raise Refusal("unknown_item", command.item)

    def _open(self, session: str, call: str | None) -> contextlib.AbstractContextManager[SessionLog]:
        track = self._tracks.get((session, call))
        if track is None or not track.path.exists():
            path = self._sessions.find_transcript(session)
            track = self._tracks[session, call] = (
                reader_of(path).find_track(path, call) if call else Track(path)
            )
        return open_log(*track)

    def _slice(
        self, command: ReadTool | Export, key: Hashable, make: Callable[[], BinaryIO], *, anew: bool = False
    ) -> Slice:
        """Makes the text only if it is not the one that the last slice came from."""
        with self._using_text:
            if anew or key != self._text_key:
                self._text.close()
                self._text_key = None
                self._text, self._text_key = make(), key
            return read_slice(self._text, command.offset, command.length)

    def _tool_text(self, command: ReadTool) -> BinaryIO:
        with self._open(command.session, command.track) as log:
            tool = log.item(command.item)
        if isinstance(tool, Tool) and command.part == "input":
            return _spooled([json.dumps(tool.input, indent=2, ensure_ascii=False)])
        if not isinstance(tool, Tool) or tool.result is None:
            raise Refusal("unknown_item", command.item)
        reader = reader_of(self._tracks[command.session, command.track].path)
        return reader.saved_output(tool.result) or _spooled([tool.result])


def _folder_to_resume_in(log: SessionLog) -> str | None:
    """The folder that the session moved to or, if that is gone (a worktree often is), the one it began in."""
    began, present, _ = log.last_activity().folders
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
