"""One thing at a time, far larger than usual."""

import hashlib
import itertools
import random
import subprocess
import time

from etabli.protocol.limits import MIB
from tests.bench.rig import after_typing, longest_task, shown_at, spread
from tests.support import transcripts
from tests.support.page import box, button, say, unfolded
from tests.support.scripts import ALLOW_BASH, bash, gate, script
from tests.support.transcripts import SESSION, assistant, call, encode, result, user

_REPEATS = 5
_WORDS = ("order", "user", "cart", "price", "stock", "mail", "auth", "report", "theme", "queue")
_SOURCE = "".join(f"{n}\t    total += line.price * line.quantity  # {n}\n" for n in range(1, 150))


def _turn(n):
    return [
        user(f"u{n}", f"a{n - 1}" if n else None, f"Question {n}"),
        assistant(f"c{n}", f"u{n}", call(f"t{n}", file_path=f"/work/module_{n}.py")),
        result(f"r{n}", f"c{n}", f"t{n}", _SOURCE),
        assistant(f"a{n}", f"r{n}", f"**Answer {n}.** The total is the sum of its lines:\n\n- one\n- `two`"),
    ]


def _openings(rig, name, last):
    """The first of each also waits for a process to start."""
    times = []
    for _ in range(_REPEATS):
        with rig.page(f"/replay/{SESSION}") as page:
            times.append(shown_at(page, ".answer", last))
    yield f"{name}: Replay shows the last turn", spread(times)
    tab, times = rig.service.tab(), []
    for _ in range(_REPEATS):
        for live in tab.call("list_runs"):
            tab.call("stop", run=live["run"])
        began = time.monotonic()
        run = tab.call("open", folder=str(rig.service.project), resume=SESSION)["run"]
        opening = 1000 * (time.monotonic() - began)
        with rig.page(f"/?run={run}") as page:
            times.append(opening + shown_at(page, ".answer", last))
    yield f"{name}: a resume shows the last turn", spread(times)


def many_messages(rig):
    for count in (5000, 50_000):
        transcripts.store(rig.service, (row for turn in range(count // 4) for row in _turn(turn)))
        yield from _openings(rig, f"{count:,} messages", f"Answer {count // 4 - 1}.")


def huge_transcript(rig):
    with transcripts.store(rig.service, []).open("ab") as file:
        for turn in itertools.takewhile(lambda _: file.tell() < 500 * MIB, itertools.count()):
            file.write(encode(_turn(turn)))
    yield from _openings(rig, "500 MB transcript", f"Answer {turn}.")
    rig.service.tab().call("replay", session=SESSION)
    yield "500 MB transcript: PSS of all our processes, with both", f"{rig.memory():.0f} MiB"
    yield "500 MB transcript: highest peak of any one of them", f"{rig.highest_peak():.0f} MiB"


def large_repository(rig):
    project, chance = rig.service.project, random.Random(1)
    paths = []
    for n in range(100_000):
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
        yield "100,000 files: the first @", f"{after_typing(page, '@' + name, '[role=tree]', name):.0f} ms"
        for kind, query_of in (
            ("name", lambda path, name: name[:-4]),
            ("path", lambda path, name: path.partition("/")[2]),
            ("letters in order", lambda path, name: name[0] + name.split("_")[1] + "vw"),
        ):
            some = (names.pop() for _ in range(20))
            times = [
                after_typing(page, f"@{query_of(path, name)}", "[role=tree]", name) for path, name in some
            ]
            yield f"100,000 files: @ by {kind}, from the key to the frame", spread(times)


def _saves_whole(page, expected):
    with page.expect_download() as download:
        button(page, "Save as a file").click()
    with download.value.path().open("rb") as file:
        assert hashlib.file_digest(file, "sha256").digest() == hashlib.sha256(expected).digest()
    return f"{longest_task(page)}, checksum equal"


def long_output(rig):
    service = rig.service
    service.settings(ALLOW_BASH)
    lines = b"".join(
        b"\x1b[32m%09d\x1b[0m compiled a module of the application\n" % n for n in range(1_900_000)
    )
    output, shorter = lines[: 100 * MIB], lines[: lines.index(b"\n", 20 * MIB)]
    (service.project / "100").write_bytes(output)
    (service.project / "20").write_bytes(shorter)
    with rig.page(f"/?run={service.tab().open(service.project)}") as page:
        say(page, script(bash(f"{gate('go')}; cat 100; sleep 600", run_in_background=True)))
        page.locator(".commands button").first.click()
        (service.project / "go").touch()
        shown_at(page, ".pager", "of 100\u00a0MB")
        yield "100 MB of output, followed then saved: longest task in the tab", _saves_whole(page, output)
        page.keyboard.press("Escape")
        page.evaluate("longestTask = 0")
        say(page, script(bash("cat 20"), {"text": "Printed"}))
        shown_at(page, ".answer", "Printed")
        unfolded(page, "cat 20")
        button(page, "Read the whole result").click()
        yield "20 MB result of a live call, read then saved: longest task", _saves_whole(page, shorter)
    rows = [
        assistant("c", None, call("t", "Bash", command="cat 20")),
        result("r", "c", "t", shorter.decode()),
    ]
    transcripts.store(service, rows)
    with rig.page(f"/replay/{SESSION}") as page:
        unfolded(page, "cat 20")
        button(page, "Read the whole result").click()
        yield "20 MB result on one line of a transcript: longest task", _saves_whole(page, shorter)
