"""Every command, field and event of the release is still accepted or sent. Only additions are free."""

import json
import subprocess

import pytest

from etabli.protocol import commands, events, patches, thread
from etabli.protocol.private import pipe, run_folder
from etabli.protocol.replies import changes, devices, diagnostics, history, listings, runs
from tests.support.installing import released_command
from tests.upgrade import schema

pytestmark = pytest.mark.real

# Each present type, by the name that it had under `etabli.protocol` in the release.
READ_FROM_THE_RELEASE = {
    "commands:Hello": commands.Hello,
    "commands:ClientCommand": commands.ClientCommand,
    "private.pipe:Greeting": pipe.Greeting,
    "private.pipe:FromWorker": pipe.FromWorker,
    "private.run_folder:Record": run_folder.Record,
    "private.run_folder:FinalWindow": run_folder.FinalWindow,
}
SENT_TO_THE_RELEASE = {
    "events:ServiceEvent": events.ServiceEvent,
    "patches:Patch": patches.Patch,
    "private.pipe:ToWorker": pipe.ToWorker,
    "thread:ReplayWindow": thread.ReplayWindow,
    "thread:Slice": thread.Slice,
    "thread:ImageData": thread.ImageData,
    "replies.changes:Changes": changes.Changes,
    "replies.changes:FileDiff": changes.FileDiff,
    "replies.changes:RewindPreview": changes.RewindPreview,
    "replies.devices:Device": devices.Device,
    "replies.devices:Pairing": devices.Pairing,
    "replies.history:ProjectList": history.ProjectList,
    "replies.history:SessionList": history.SessionList,
    "replies.history:Matches": history.Matches,
    "replies.history:UsageReport": history.UsageReport,
    "replies.history:SessionReport": history.SessionReport,
    "replies.history:HistoryHealth": history.HistoryHealth,
    "replies.listings:FolderFacts": listings.FolderFacts,
    "replies.listings:Subfolders": listings.Subfolders,
    "replies.listings:FoundFiles": listings.FoundFiles,
    "replies.listings:SlashCommand": listings.SlashCommand,
    "replies.listings:Resource": listings.Resource,
    "replies.listings:Repository": listings.Repository,
    "replies.machine:Registered": diagnostics.Registered,
    "replies.machine:ProcessTree": diagnostics.ProcessTree,
    "replies.machine:Finding": diagnostics.Finding,
    "replies.terminal:TerminalOutput": runs.TerminalOutput,
}


@pytest.fixture(scope="module")
def released():
    names = [f"etabli.protocol.{name}" for name in READ_FROM_THE_RELEASE | SENT_TO_THE_RELEASE]
    printed = subprocess.check_output([released_command().with_name("python"), "-I", schema.__file__, *names])
    return {name.removeprefix("etabli.protocol."): each for name, each in json.loads(printed).items()}


def lost_shapes(present, released):
    return sorted(set(released["shapes"]) - set(present["shapes"]))


@pytest.mark.parametrize("name", READ_FROM_THE_RELEASE)
def test_all_that_the_release_writes_is_still_read(released, name):
    old, new = released[name], schema.describe(READ_FROM_THE_RELEASE[name])
    assert lost_shapes(new, old) == []
    newly_required = set(new["required"]) - set(old["required"])
    assert [field for field in newly_required if field.rpartition(".")[0] in old["shapes"]] == []
    for bound, limit in new["bounds"].items():
        shape, _, kind = bound.rpartition(" ")
        if shape in old["shapes"]:
            loosest = min if kind in ("ge", "min_length") else max
            assert bound in old["bounds"]
            assert loosest(limit, old["bounds"][bound]) == limit, bound


@pytest.mark.parametrize("name", SENT_TO_THE_RELEASE)
def test_all_that_the_release_reads_is_still_sent(released, name):
    old, new = released[name], schema.describe(SENT_TO_THE_RELEASE[name])
    assert lost_shapes(new, old) == []
    # A field that had one type must not gain another, such as null.
    old_fields = {shape.partition(": ")[0] for shape in old["shapes"]}
    added = set(new["shapes"]) - set(old["shapes"])
    assert [shape for shape in added if shape.partition(": ")[0] in old_fields] == []
