"""One thing at a time, far larger than usual."""

import hashlib
import itertools
import random
import subprocess
import time

from msgspec.structs import replace

from etabli.protocol.limits import MIB
from etabli.protocol.thread import Prompt, Text, Tool, TurnSummary
from etabli.workers.drivers.acp.journal import lines
from tests.bench.figures import Figure, median_time
from tests.bench.rig import after_typing, longest_task, shown_at
from tests.support import fake_agent, transcripts
from tests.support.page import box, button, say, unfolded
from tests.support.scripts import ALLOW_BASH, bash, gate, script
from tests.support.transcripts import SESSION, assistant, call, encode, result, user

_WORDS = ("order", "user", "cart", "price", "stock", "mail", "auth", "report", "theme", "queue")
_SOURCE = "".join(f"{n}\t    total += line.price * line.quantity  # {n}\n" for n in range(1, 150))


def _turn(n):
    return [
        user(f"u{n}", f"a{n - 1}" if n else None, f"Question {n}"),
        assistant(f"c{n}", f"u{n}", call(f"t{n}", file_path=f"/work/module_{n}.py")),
        result(f"r{n}", f"c{n}", f"t{n}", _SOURCE),
        assistant(f"a{n}", f"r{n}", f"**Answer {n}.** The total is the sum of its lines:\n\n- one\n- `two`"),
    ]


def _openings(rig, name, last, session=SESSION):
    """The first of each also waits for a process to start."""
    times, trials = [], range(rig.size(5, 3))
    for _ in trials:
        with rig.page(f"/replay/{session}") as page:
            times.append(shown_at(page, ".answer", last))
    yield median_time(f"{name}: Replay shows the last turn", times)
    tab, times = rig.service.tab(), []
    for _ in trials:
        for live in tab.call("list_runs"):
            tab.call("stop", run=live["run"])
        began = time.monotonic()
        run = tab.call("open", folder=str(rig.service.project), resume=session)["run"]
        opening = 1000 * (time.monotonic() - began)
        with rig.page(f"/?run={run}") as page:
            times.append(opening + shown_at(page, ".answer", last))
    yield median_time(f"{name}: a resume shows the last turn", times)


def many_messages(rig):
    for count in rig.size((5000, 50_000), (5000,)):
        transcripts.store(rig.service, (row for turn in range(count // 4) for row in _turn(turn)))
        yield from _openings(rig, f"{count:,} messages", f"Answer {count // 4 - 1}.")


def _journalled_turn(n):
    """As `_turn`, with the lines that a call and a streamed answer take while they are unfinished."""
    path, at = f"/work/module_{n}.py", time.time()
    read = Tool(f"t{n}", path, "Read", {"file_path": path})
    answer = Text(f"a{n}", f"**Answer {n}.** The total is the sum of its lines:\n\n- one\n- `two`")
    return [
        lines.Turn(id=f"u{n}", at=at),
        lines.Added(Prompt(f"u{n}", f"Question {n}"), at),
        lines.Added(read, at),
        lines.Replaced(replace(read, result=_SOURCE), at),
        lines.Added(Text(answer.id, "", streaming=True), at),
        lines.Appended(answer.id, answer.text),
        lines.Replaced(answer, at),
        lines.Turn(id=f"u{n}", at=at, result="done", summary=TurnSummary(id=f"u{n}", item=answer.id)),
    ]


def long_journal(rig):
    """The same conversation as a transcript, then as a journal, which takes twice the lines."""
    service, turns = rig.service, rig.size(50_000, 5000) // 4
    last, folder = f"Answer {turns - 1}.", str(service.project)
    transcript = transcripts.store(service, (row for turn in range(turns) for row in _turn(turn)))
    yield from _openings(rig, f"Transcript of {4 * turns:,} messages", last)
    for run in (tab := service.tab()).call("list_runs"):
        tab.call("stop", run=run["run"])
    transcript.unlink()

    fake_agent.configure(service, "fake")
    facts = lines.Facts(version=1, session="journal", agent="fake", began_in=folder, cwd=folder)
    journal = lines.journal_path(service.state, facts.session)
    journal.parent.mkdir()
    with journal.open("wb") as file:
        for turn in range(turns):
            # The writer repeats the facts about this often.
            file.writelines(map(lines.encode_line, [facts] * (turn % 30 == 0) + _journalled_turn(turn)))
    yield from _openings(rig, f"Journal of the same {4 * turns:,}", last, facts.session)


def huge_transcript(rig):
    size = rig.size(500, 50)
    name = f"{size} MB transcript"
    with transcripts.store(rig.service, []).open("ab") as file:
        for turn in itertools.takewhile(lambda _: file.tell() < size * MIB, itertools.count()):
            file.write(encode(_turn(turn)))
    yield from _openings(rig, name, f"Answer {turn}.")
    rig.service.tab().call("replay", session=SESSION)
    yield Figure(f"{name}: PSS of all our processes, with both", rig.memory(), "MiB")
    yield Figure(f"{name}: highest peak of any one of them", rig.highest_peak(), "MiB")


def large_repository(rig):
    project, chance = rig.service.project, random.Random(1)
    paths, count = [], rig.size(100_000, 10_000)
    for n in range(count):
        folder = "/".join(_WORDS[n // 10**digit % 10] for digit in (4, 3, 2))
        paths.append(f"{folder}/{chance.choice(_WORDS)}_{n:05}_view.{chance.choice(('py', 'ts', 'md'))}")
        (project / folder).mkdir(parents=True, exist_ok=True)
        (project / paths[-1]).touch()
    for command in ("init -q", "add ."):
        subprocess.run(["git", *command.split()], cwd=project, env=rig.service.env, check=True)
    names = [(path, path.rpartition("/")[2]) for path in chance.sample(paths, 61)]
    with rig.page(f"/?run={rig.service.tab().open(project)}") as page:
        box(page).click()
        name = names.pop()[1]
        yield Figure(
            f"{count:,} files: the first @", after_typing(page, f"@{name}", "[role=tree]", name), "ms"
        )
        for kind, query_of in (
            ("name", lambda path, name: name[:-4]),
            ("path", lambda path, name: path.partition("/")[2]),
            ("letters in order", lambda path, name: name[0] + name.split("_")[1] + "vw"),
        ):
            some = (names.pop() for _ in range(20))
            times = [
                after_typing(page, f"@{query_of(path, name)}", "[role=tree]", name) for path, name in some
            ]
            yield median_time(f"{count:,} files: @ by {kind}, from the key to the frame", times)


def _saves_whole(name, page, expected):
    with page.expect_download() as download:
        button(page, "Save as a file").click()
    with download.value.path().open("rb") as file:
        assert hashlib.file_digest(file, "sha256").digest() == hashlib.sha256(expected).digest()
    return Figure(f"{name}: longest task in the tab", longest_task(page), "ms", "checksum equal")


def long_output(rig):
    service = rig.service
    service.settings(ALLOW_BASH)
    long_size, short_size = rig.size((100, 20), (20, 4))
    lines = b"".join(
        b"\x1b[32m%09d\x1b[0m compiled a module of the application\n" % n for n in range(19_000 * long_size)
    )
    output, shorter = lines[: long_size * MIB], lines[: lines.index(b"\n", short_size * MIB)]
    (service.project / "long").write_bytes(output)
    (service.project / "short").write_bytes(shorter)
    with rig.page(f"/?run={service.tab().open(service.project)}") as page:
        say(page, script(bash(f"{gate('go')}; cat long; sleep 600", run_in_background=True)))
        page.locator(".commands button").first.click()
        (service.project / "go").touch()
        shown_at(page, ".pager", f"of {long_size}\u00a0MB")
        yield _saves_whole(f"{long_size} MB of output, followed then saved", page, output)
        page.keyboard.press("Escape")
        page.evaluate("longestTask = 0")
        say(page, script(bash("cat short"), {"text": "Printed"}))
        shown_at(page, ".answer", "Printed")
        unfolded(page, "cat short")
        button(page, "Read the whole result").click()
        yield _saves_whole(f"{short_size} MB result of a live call, read then saved", page, shorter)
    rows = [
        assistant("c", None, call("t", "Bash", command="cat short")),
        result("r", "c", "t", shorter.decode()),
    ]
    transcripts.store(service, rows)
    with rig.page(f"/replay/{SESSION}") as page:
        unfolded(page, "cat short")
        button(page, "Read the whole result").click()
        yield _saves_whole(f"{short_size} MB result on one line of a transcript", page, shorter)
