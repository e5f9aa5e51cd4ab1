"""The table of commands: all that a client can ask on the websocket.

Each class is a row. Its base class names the process that answers it, and carries the type of its reply.
Its docstring is its line in docs/protocol.md. `make types` writes that page's tables, under the headings of
this file, and the web page's types. protocol/handlers.py joins a row to the function that carries it out.
"""

import functools
import operator
import re
from typing import Annotated, Any, ClassVar, Generic, Literal, Self, TypeVar, get_args
from uuid import UUID

from msgspec import Meta, Struct

from etabli.protocol import limits
from etabli.protocol.drivers import CAPABILITIES, driver_named_by
from etabli.protocol.replies import changes, controls, devices, history, listings, machine, runs, settings
from etabli.protocol.state import Effort, Mode, Request, Run, RunState
from etabli.protocol.thread import ImageData, ReplayWindow, Slice

PROTOCOL_VERSION = 1

# A binary message is an image, after its command id in this many bytes, big-endian.
IMAGE_ID_BYTES = 4

Name = Annotated[str, Meta(max_length=256)]
PathText = Annotated[str, Meta(max_length=limits.PATH_CHARS)]
Prose = Annotated[str, Meta(max_length=limits.PROMPT_CHARS)]
Count = Annotated[int, Meta(ge=0, le=2**53)]
Answers = dict[str, Prose | list[Prose] | bool | int | float]
PageSize = Annotated[int, Meta(ge=1, le=limits.PAGE_ENTRIES)]
SliceOffset = Annotated[int, Meta(ge=0)] | None
SliceLength = Annotated[int, Meta(ge=4, le=limits.SLICE_BYTES)]
_SLICE_LENGTH = 64 * limits.KIB
Folders = Annotated[tuple[PathText, ...], Meta(max_length=limits.EXTRA_FOLDERS)]
Files = Annotated[tuple[Name, ...], Meta(max_length=limits.MESSAGE_FILES)]
Variables = Annotated[
    dict[Name, Annotated[str, Meta(max_length=limits.VARIABLE_CHARS)]], Meta(max_length=limits.VARIABLES)
]

Reply = TypeVar("Reply")


def snake_case(class_name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", class_name).lower()


class Hello(Struct, frozen=True, tag="hello"):
    """A connection's first message."""

    # The service's secret, or a paired device's credential.
    token: str = ""
    protocol: int = PROTOCOL_VERSION
    # A pairing code, in place of a token.
    pair: Name | None = None
    # What to call this client, in the record of decisions and in the list of devices.
    device: Name = ""


class Command(Struct, Generic[Reply], frozen=True, kw_only=True, tag=snake_case, omit_defaults=True):
    # Chosen by the client, and repeated in the reply.
    id: int = 0
    # Only a command that changes nothing can be given up half way.
    cancellable: ClassVar[bool] = False

    @classmethod
    def reply_type(cls) -> Any:
        return get_args(vars(cls)["__orig_bases__"][0])[0]

    def _types(self) -> tuple[Self, Reply]:
        """Never called. It lets the type checker pair a command with its reply in `handles`."""
        raise NotImplementedError


class ServiceCommand(Command[Reply], frozen=True):
    """Answered by the supervisor."""


class WorkerCommand(Command[Reply], frozen=True):
    """Answered by the run's worker."""

    run: Name
    # Whether it wakes a run that is asleep, since only the agent can answer it.
    wakes: ClassVar[bool] = False


class LastingCommand(WorkerCommand[Reply], frozen=True):
    """Answered by the run's worker or, if it has none, by the supervisor. The reply follows the sync."""


class HistoryCommand(Command[Reply], frozen=True):
    """Answered by the history helper."""

    cancellable = True


class IndexCommand(HistoryCommand[Reply], frozen=True):
    """Answered by the history helper, from its index."""


class ProjectCommand(Command[Reply], frozen=True):
    """Answered by the project helper, about the run's working folder."""

    run: Name
    cancellable = True


class FolderCommand(Command[Reply], frozen=True):
    """Answered by the project helper, about a folder as a person typed or pasted it."""

    folder: PathText
    cancellable = True


# --- The service and its runs


class Ping(ServiceCommand[None], frozen=True):
    """Does nothing."""


class Cancel(ServiceCommand[None], frozen=True):
    """Gives up the command of this connection that has the id `command`, if it [can be](#cancelling)."""

    command: int


class Reload(ServiceCommand[None], frozen=True):
    """Restarts the supervisor, and keeps the runs. The connection then closes."""


class ListRuns(ServiceCommand[list[Run]], frozen=True):
    """Lists the live runs, `all` those that are not archived, or the `archived`."""

    which: Literal["live", "all", "archived"] = "live"


class WatchRuns(ServiceCommand[None], frozen=True):
    """Asks for a `runs` event, now and at each change."""


class WatchListing(ServiceCommand[None], frozen=True):
    """Asks for a `listing` event now, and a `listing_changed` at each change."""


class Opening(ServiceCommand[Reply], frozen=True):
    """The choices that a run is opened with."""

    folder: PathText
    resume: Name | None = None
    fork: bool = False
    mode: Mode | None = None
    model: Name | None = None
    trust: bool = False
    terminal: bool = False
    worktree: Name | None = None
    before: Name | None = None
    agreed: tuple[Name, ...] | None = None
    driver: Name | None = None
    new_worktree: bool = False
    effort: Effort | None = None
    extra_folders: Folders = ()
    variables: Variables = {}

    @property
    def chosen_driver(self) -> str:
        return self.driver or driver_named_by(self.terminal)

    @property
    def marks_trusted(self) -> bool:
        """Whether the consent given is also written to the agent's own list of trusted folders."""
        in_worktree = bool(self.worktree) or self.new_worktree
        return self.trust and ("own_trust" in CAPABILITIES[self.chosen_driver] or in_worktree)


class Open(Opening[Run], frozen=True):
    """Opens a run, unless the folder needs [consent](#consent). `worktree` names a branch, for which a new
    worktree is made; `new_worktree` chooses the name. With `fork`, `before` is a prompt's id: the copy holds
    what came before it. If `driver` names a [driver](#drivers-and-capabilities), `terminal` is ignored."""


class Start(Opening[Run], frozen=True):
    """Opens a run and sends it a message, [making room or waiting for it](#lasting-runs). Under the same
    `prompt`, a retry gives the same run. `new_worktree` names the branch after the message."""

    text: Prose = ""
    prompt: UUID | None = None
    images: tuple[Name, ...] = ()
    files: Files = ()


class Show(ServiceCommand[RunState], frozen=True):
    """Gives the run's [state](#state). This neither wakes it nor keeps it awake."""

    run: Name


class Watch(ServiceCommand[None], frozen=True):
    """[Follows the run](#following-a-run): a `snapshot` comes, then `patches`. That keeps it awake, unless
    `passive`. Sent again with another `passive`, it changes only that."""

    run: Name
    passive: bool = False


class Unwatch(ServiceCommand[None], frozen=True):
    """Stops following the run."""

    run: Name


class Stop(ServiceCommand[Run], frozen=True):
    """Stops the run, and answers once its processes are gone. From then on only `wake` wakes it."""

    run: Name


class Sleep(ServiceCommand[Run], frozen=True):
    """As `stop`, but the next message wakes the run."""

    run: Name


class Wake(ServiceCommand[Run], frozen=True):
    """Wakes a run that is asleep, was stopped or has failed. It answers once the run is awake, or waits for
    a place. Against an `obstacle`, `folder` gives it another folder, and `anew` a new session."""

    run: Name
    trust: bool = False
    agreed: tuple[Name, ...] | None = None
    folder: PathText | None = None
    anew: bool = False


class Continue(ServiceCommand[None], frozen=True):
    """Takes up a turn that was cut or went wrong, by sending `text` ahead of the queue. If the agent never
    got that turn's message, the queue just goes on. For any other outcome it does nothing."""

    run: Name
    text: Prose = "Continue where you left off."


class Archive(ServiceCommand[Run], frozen=True):
    """Ends the run's processes, and takes it off the list."""

    run: Name


class Unarchive(ServiceCommand[Run], frozen=True):
    """Puts it back on the list."""

    run: Name


class Move(ServiceCommand[Run], frozen=True):
    """Goes on with the session in a new run, into a terminal or out of one. If the new run would be refused,
    the old one goes on. A `stop` in between calls the move off."""

    run: Name
    trust: bool = False
    agreed: tuple[Name, ...] | None = None


# --- Messages and requests


class Send(LastingCommand[runs.Sent], frozen=True):
    """Queues a message, wakes a run that is asleep, and lets a paused queue go on. `prompt` is a UUID: under
    the same one, a retry is delivered once. `steer` puts it into the present turn, and `first` at the head
    of the queue."""

    text: Prose
    prompt: UUID | None = None
    images: tuple[Name, ...] = ()
    files: Files = ()
    steer: bool = False
    first: bool = False


class UploadFile(ServiceCommand[controls.FileUploaded], frozen=True):
    """Takes a piece of a file, in base64. Pass the reply's `file` with each later piece, then in the `files`
    of one message."""

    name: PathText
    data: Annotated[bytes, Meta(max_length=limits.FILE_PIECE_BYTES)]
    file: Name | None = None


class Steer(WorkerCommand[None], frozen=True):
    """Puts a queued message into the present turn."""

    prompt: Name


class ResumeQueue(LastingCommand[None], frozen=True):
    """Lets a paused queue go on, which wakes a run that is asleep."""


class Edit(LastingCommand[None], frozen=True):
    """Changes the text of a queued message, and releases the hold of that `editor`."""

    prompt: Name
    text: Prose
    editor: Name = ""


class Withdraw(LastingCommand[None], frozen=True):
    """Takes a message out of the queue."""

    prompt: Name


class Hold(LastingCommand[None], frozen=True):
    """Keeps a queued message, and those behind it, from starting for five minutes. `editor` is a name of
    your choice: each has its own hold, and the message waits for them all."""

    prompt: Name
    editor: Name = ""


class Release(LastingCommand[None], frozen=True):
    """Ends the hold of that `editor`."""

    prompt: Name
    editor: Name = ""


class Answer(WorkerCommand[runs.Answered], frozen=True):
    """Answers a request. `accepted` is false if it was already settled or `renewed`. `answers` is for a
    question or a form, and only a form takes numbers and booleans. `mode` is the one after a plan."""

    request: Name
    decision: Literal["allow", "always", "deny"]
    message: Prose = ""
    answers: Answers | None = None
    mode: Mode | None = None


class ListRequests(WorkerCommand[list[Request]], frozen=True):
    """Lists the pending requests, without the rest of the state."""


class Interrupt(WorkerCommand[None], frozen=True):
    """Stops the present turn. Given a turn's `id`, it does nothing once that turn is over."""

    turn: Name | None = None


class SetDraft(LastingCommand[None], frozen=True):
    """Keeps what a person has typed and not sent, for their other devices."""

    text: Prose


class MarkSeen(LastingCommand[None], frozen=True):
    """Says that a person has seen the thread as far as `item`. The run stays `unread` if its `active_at` is
    later than `as_of`. With `dismiss`, it is also `dismissed` until it next does something."""

    item: Name | None = None
    as_of: float | None = None
    dismiss: bool = False


# --- A run's choices


class SetTitle(LastingCommand[None], frozen=True):
    """Names the run, and its session too."""

    title: Name


class SetMode(LastingCommand[runs.ModeSet], frozen=True):
    """Changes the permission mode, and gives the one that Claude Code confirms."""

    mode: Mode


class ListModels(WorkerCommand[list[controls.Model]], frozen=True):
    """Lists the models that `set_model` takes. This starts Claude Code."""

    wakes = True


class SetModel(LastingCommand[None], frozen=True):
    """Changes the model, from the agent's next request on."""

    model: Annotated[str, Meta(min_length=1, max_length=256)]


class SetEffort(LastingCommand[None], frozen=True):
    """Changes how hard the model thinks. Null leaves that to Claude Code's settings."""

    effort: Effort | None


class ListRules(WorkerCommand[list[controls.Rule]], frozen=True):
    """Lists the allow rules in force. This starts Claude Code."""

    wakes = True


class AddRule(WorkerCommand[None], frozen=True):
    """Adds an allow rule, and allows the pending requests that it covers."""

    rule: PathText
    scope: controls.RuleScope = "project"
    wakes = True


class RemoveRule(WorkerCommand[None], frozen=True):
    """Removes an allow rule. Its `scope` is the `source` that `list_rules` gave."""

    rule: PathText
    scope: controls.RuleScope
    wakes = True


class ReconnectServer(WorkerCommand[None], frozen=True):
    """Connects to an MCP server again."""

    server: Name


class SwitchServer(WorkerCommand[None], frozen=True):
    """Switches an MCP server on or off."""

    server: Name
    on: bool


class ListCommands(WorkerCommand[list[listings.SlashCommand]], frozen=True):
    """Lists the slash commands. This starts Claude Code."""

    wakes = True


class ListServers(WorkerCommand[list[listings.Resource]], frozen=True):
    """Lists the MCP servers of a running Claude Code, with their status as `detail`."""


class StopCommand(WorkerCommand[None], frozen=True):
    """Stops a background command."""

    command: Name


class ReadOutput(WorkerCommand[Slice], frozen=True):
    """Gives a slice of a background command's output."""

    command: Name
    offset: SliceOffset = 0
    length: SliceLength = _SLICE_LENGTH


# --- Terminals


class ReadTerminal(WorkerCommand[runs.TerminalOutput], frozen=True):
    """Waits up to 20 s for output, and gives it in base64. Pass the last `end` as `offset`, or none for the
    present screen. If the reply is `fresh`, reset your terminal first."""

    offset: Count | None = None


class WriteTerminal(WorkerCommand[None], frozen=True):
    """Types in the terminal."""

    text: Prose


class ResizeTerminal(WorkerCommand[None], frozen=True):
    """Changes the terminal's size."""

    columns: Annotated[int, Meta(ge=2, le=limits.TERMINAL_CELLS)]
    rows: Annotated[int, Meta(ge=2, le=limits.TERMINAL_CELLS)]


# --- Folders and worktrees


class RecentProjects(HistoryCommand[list[str]], frozen=True):
    """Gives the paths of up to three projects."""


class DescribeFolder(HistoryCommand[listings.FolderFacts], frozen=True):
    """Gives a folder's latest sessions, the model and mode of its settings, how many worktrees it has, and
    what needs [consent](#consent). That last takes a search of its subfolders: `powers: false` spares it."""

    folder: PathText
    powers: bool = True


class ListFolders(FolderCommand[listings.Subfolders], frozen=True):
    """Lists a folder's subfolders. An empty `folder` means the one that holds the latest project."""


class PickFolder(ServiceCommand[listings.PickedFolder], frozen=True):
    """Shows the system's folder dialog. The reply's `folder` is null if none was chosen."""

    folder: PathText


class CancelPick(ServiceCommand[None], frozen=True):
    """Closes that dialog."""


class FindFiles(ProjectCommand[listings.FoundFiles], frozen=True):
    """Finds paths, the best match first. An empty query, or a folder with its slash, lists that folder.
    If the reply is `stale`, ask again."""

    query: PathText = ""


class ListResources(ProjectCommand[list[listings.Resource]], frozen=True):
    """Lists memory files, skills, commands, agents, hooks and servers, as the files declare them."""


class ListWorktrees(FolderCommand[listings.Repository | None], frozen=True):
    """Lists the repository's worktrees. The reply is null outside a repository."""


class RemoveWorktree(FolderCommand[None], frozen=True):
    """Removes a worktree. `discard` must equal its `losses`, which shows that the person has seen them."""

    discard: tuple[PathText, ...] = ()
    cancellable = False


# --- Changes and rewinds


class ListChanges(ProjectCommand[changes.Changes], frozen=True):
    """Lists the files that changed since the run opened, and those that had changed `earlier`."""


class ReadChange(ProjectCommand[changes.FileDiff], frozen=True):
    """Gives one file's diff. Each hunk is a list of `{sign, number, text, unended}`. `earlier` asks for the
    change that predates the run."""

    path: PathText
    renamed_from: PathText | None = None
    earlier: bool = False


class PreviewRewind(WorkerCommand[changes.RewindPreview], frozen=True):
    """Lists the files that `restore_files` would change. This starts Claude Code."""

    prompt: Name
    wakes = True


class RestoreFiles(WorkerCommand[changes.Restored], frozen=True):
    """Puts files back as they were at the prompt. `files` must equal the preview's."""

    prompt: Name
    files: tuple[PathText, ...]
    wakes = True


class Rewind(ServiceCommand[Run], frozen=True):
    """Ends the run, and goes on in a fork from before the prompt. It is refused or called off as a `move`."""

    run: Name
    prompt: Name
    trust: bool = False
    agreed: tuple[Name, ...] | None = None


# --- Stored sessions


class Replay(HistoryCommand[ReplayWindow | None], frozen=True):
    """Gives the last window of a thread, the one `before` an item, or the one that starts at the item
    `since`. The reply is null if the transcript's size is still `unless_size`. `track` is the id of the call
    that started a subagent."""

    session: Name
    before: Name | None = None
    unless_size: int | None = None
    track: Name | None = None
    since: Name | None = None


class ReadTool(HistoryCommand[Slice], frozen=True):
    """Gives a slice of a call's `input` or `result`."""

    session: Name
    item: Name
    part: Literal["input", "result"]
    track: Name | None = None
    offset: SliceOffset = 0
    length: SliceLength = _SLICE_LENGTH


class ReadImage(HistoryCommand[ImageData], frozen=True):
    """Gives one of an item's images."""

    session: Name
    item: Name
    index: Annotated[int, Meta(ge=0)] = 0
    track: Name | None = None


class Export(HistoryCommand[Slice], frozen=True):
    """Gives a slice of the session as Markdown."""

    session: Name
    offset: SliceOffset = 0
    length: SliceLength = _SLICE_LENGTH


class ReportSession(HistoryCommand[history.SessionReport], frozen=True):
    """Tells where a session's time and tokens went."""

    session: Name


class Rename(ServiceCommand[history.Renamed], frozen=True):
    """Names a session, live or not, and gives the name as it was stored."""

    session: Name
    title: Name


# --- The index


class ListProjects(IndexCommand[history.ProjectList], frozen=True):
    """Lists the folders that have sessions."""


class ListSessions(IndexCommand[history.SessionList], frozen=True):
    """Lists a folder's sessions, the latest first. A session's `modified_at` is the time of its last message.
    `listed_by_cli` is false if `claude --resume` leaves it out of its list."""

    cwd: PathText
    offset: Count = 0
    limit: PageSize = 50


class Search(IndexCommand[history.Matches], frozen=True):
    """Searches for 50 ms at a time: unless `next` is null, pass it as `before` to go on. A match's `kind` is
    an item's, or `result`, `report` or `title`. For a match in a subagent's track, `tracks` lists the calls
    that lead there, and `inner` is the item."""

    text: Annotated[str, Meta(max_length=limits.SEARCH_CHARS)]
    cwd: PathText | None = None
    before: Count | None = None
    limit: PageSize = 30


class Usage(IndexCommand[history.UsageReport], frozen=True):
    """Gives the [usage](command-line.md#json) of all time, or of the last `days`, of which today is one."""

    days: Annotated[int, Meta(ge=1, le=limits.USAGE_DAYS)] | None = None


class CheckHistory(IndexCommand[history.HistoryHealth], frozen=True):
    """Counts the transcripts that have each kind of trouble."""


# --- The machine


class ListRegistry(HistoryCommand[list[machine.Registered]], frozen=True):
    """Lists the entries of Claude Code's registry, those of our runs included. `ghost` marks the dead."""


class RemoveGhost(HistoryCommand[None], frozen=True):
    """Removes a dead process's entry from that registry."""

    pid: int
    cancellable = False


class ListProcesses(ServiceCommand[list[machine.ProcessTree]], frozen=True):
    """Gives a tree of processes for each run that has any."""


class EndProcess(ServiceCommand[None], frozen=True):
    """Ends a process that a tool started, and answers once it is gone."""

    pid: int
    started_at: float


class ReadSettings(ServiceCommand[settings.ServiceSettings], frozen=True):
    """Gives the service's settings."""


class WriteSettings(ServiceCommand[settings.ServiceSettings], frozen=True):
    """Changes those that are given, at once and in config.toml."""

    max_sessions: int | None = None
    idle_timeout: float | None = None
    request_timeout: float | None = None


class Diagnose(ServiceCommand[list[machine.Finding]], frozen=True):
    """Gives the findings of `etabli doctor`."""


# --- Devices and notifications


class StartPairing(ServiceCommand[devices.Pairing], frozen=True):
    """Makes a pairing code, and voids the last one."""


class CancelPairing(ServiceCommand[None], frozen=True):
    """Voids that code. A later one, which another tab may show, stays good."""

    code: Name


class ListDevices(ServiceCommand[list[devices.Device]], frozen=True):
    """Lists the paired devices."""


class RenameDevice(ServiceCommand[None], frozen=True):
    """Renames a device. The name is cut to 60 characters."""

    device: Name
    name: Name


class RevokeDevice(ServiceCommand[None], frozen=True):
    """Signs a device out. Its connections get a `revoked` error, and are closed."""

    device: Name


class Look(ServiceCommand[None], frozen=True):
    """Says what the person is looking at, which for a minute causes no notification. From then on, the
    connection gets `notification` events."""

    run: Name | None = None
    inbox: bool = False


class PushKey(ServiceCommand[devices.PublicKey], frozen=True):
    """Gives the VAPID public key."""


class Subscribe(ServiceCommand[devices.Subscribed], frozen=True):
    """Asks for notifications by Web Push. `titles` are in the device's language. If the reply is `expired`,
    get a new subscription."""

    endpoint: PathText
    p256dh: Name
    auth: Name
    details: bool = False
    titles: dict[devices.Occasion, Name] = {}


class Unsubscribe(ServiceCommand[None], frozen=True):
    """Ends a Web Push subscription."""

    endpoint: PathText


class TestNotification(ServiceCommand[None], frozen=True):
    """Sends a notification, and answers once it is delivered. Without `endpoint`, it tries the notification
    command."""

    endpoint: PathText | None = None


# The rows, in order: the commands that no other inherits from.
COMMANDS: tuple[type[Command[Any]], ...] = tuple(
    each
    for each in list(globals().values())
    if isinstance(each, type) and issubclass(each, Command) and not each.__subclasses__()
)
ClientCommand: Any = functools.reduce(operator.or_, COMMANDS)
