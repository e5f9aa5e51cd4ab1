"""Prepares a fork: a copy of a session that ends just before one of its prompts."""

from msgspec.structs import replace

from etabli.protocol.private.run_folder import Launch
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.protocol.thread import Notice
from etabli.workers.drivers.claude.files import find_transcript
from etabli.workers.drivers.claude.transcript.gaps import relink_copy, stored_parent
from etabli.workers.drivers.claude.transcript.reader import Transcript, open_transcript
from etabli.workers.drivers.claude.transcript.rows import Row


def cut_fork(launch: Launch, run: Run, *, cli_can_cut: bool) -> tuple[Launch, Run]:
    """Leaves the copy to the CLI if it can, since only its copy keeps the files' checkpoints.

    Otherwise it makes the copy now, and returns a launch that only resumes it.
    """
    if not (launch.resume and launch.before):
        return launch, run
    with open_transcript(find_transcript(launch.resume)) as transcript:
        kept = transcript.window(launch.before)
        last_row = stored_parent(transcript, row_of(transcript, launch.before))
        was_compacted = any(
            row.subtype == "compact_boundary" for row in transcript.rows_holding('"compact_boundary"')
        )
    uncut = replace(launch, fork=False, before=None)
    if last_row is None or (not kept.earlier and all(isinstance(item, Notice) for item in kept.thread)):
        return replace(uncut, resume=None), replace(run, resumed=False, forked_from=None, forked_before=None)
    if cli_can_cut and not was_compacted:
        return replace(launch, resume_at=last_row), run
    # The CLI would copy nothing from before the last compaction.
    from claude_agent_sdk import fork_session

    try:
        copy = fork_session(launch.resume, up_to_message_id=last_row).session_id
        relink_copy(find_transcript(copy), transcript.path)
    except (OSError, ValueError) as error:
        raise Refusal("unreadable", error) from error
    return replace(uncut, resume=copy, new_session=None), replace(run, session=copy)


def _is_of(row: Row, item: str) -> bool:
    return item in (row.uuid, row.submit_uuid, (row.attachment or {}).get("source_uuid"))


def row_of(transcript: Transcript, item: str) -> Row:
    for row in transcript.rows_holding(f'"{item}"'):
        if _is_of(row, item):
            return row
    raise Refusal("unknown_item", item)
