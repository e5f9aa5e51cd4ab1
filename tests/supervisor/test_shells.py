"""The person's own shells, on real terminals."""

import json
import os
import signal

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyghostty import Terminal

from etabli.protocol.limits import SHELL_REPORT_CHARS, SHELL_SCROLLBACK_LINES
from etabli.supervisor.processes.scan import is_running
from etabli.supervisor.shells.report import report
from etabli.workers.drivers.pty.emulator import Emulator
from etabli.workers.shell.queries import without_answers
from tests.support.scripts import gate
from tests.support.shells import ShellScreen, on_terminal
from tests.support.tab import RefusedError, texts
from tests.support.waiting import until


def background(screen, launcher, name):
    """Starts a program that ignores a hang-up, and gives its pid."""
    screen.press(f"{launcher} sh -c 'trap \"\" HUP; echo {name}=$$; exec sleep 600' &\r")
    return int(screen.shows(rf"{name}=(\d+)")[1])


def test_a_shell_outlives_the_supervisor_and_the_run_s_sleep_and_ends_with_the_archive_or_the_service(
    instance,
):
    service = instance.start("--max-sessions", 1)
    tab = service.tab()
    run = tab.open(service.project, variables={"WOOD": "chêne"})
    screen = ShellScreen.open(tab, run)
    tab.call("resize_shell", shell=screen.id, columns=70, rows=20)
    screen.press('KEPT=yes; echo "in $PWD $WOOD $(stty size) [$ETABLI_RUN] $ETABLI_PORT"; seq 300\r')
    screen.shows(rf"in {service.project} chêne 20 70 \[\] {tab.row(run)['port']}\n1\n(.|\n)*^300$")
    # With no tab to answer, a program still learns where its cursor is.
    # The query is the prompt of `read`, which prints it only once it has turned the echo off.
    screen.press("read -rsd R -p $'\\e[6n' at; echo \"at ${at#*[}\"\r")
    screen.shows("^at 20;1$")
    stubborn, detached = background(screen, "", "stubborn"), background(screen, "setsid -f", "detached")
    screen.press("sleep 601\r")
    screen.row(foreground="sleep 601")

    # Neither a worker's death nor the supervisor's touches it, and it needs no place.
    os.kill(tab.state(run)["run"]["worker_pid"], signal.SIGKILL)
    tab.row(run, state="failed")
    other = tab.open(service.folder("other"))
    service.signal(signal.SIGKILL)
    tab = service.start("--max-sessions", 1).tab()
    screen = ShellScreen(tab, screen.id)
    screen.row(foreground="sleep 601", running=True)
    screen.press("\x03")
    screen.row(foreground="")
    screen.press("echo kept $KEPT\r")
    screen.shows(r"^1\n(.|\n)*^kept yes$")

    # The command joins the same shell, or opens another and leaves with its status.
    with on_terminal(service, "shell", run) as attached:
        attached.shows("kept yes")
        assert attached.ends_after("\x1d") == 0
    with on_terminal(service, "shell", run, "--new") as attached:
        attached.press('echo "[$KEPT] $((6 * 7))"\r')
        attached.shows("[] 42")
        assert [each["run"] for each in tab.call("list_runs")] == [other]
        # A shell that fails in its first second stays listed, so that its error can be read.
        assert attached.ends_after("sleep 1; exit 7\r") == 7
    until(lambda: len(tab.call("list_shells")) == 1)

    last = ShellScreen.open(tab, other)
    lasting = background(last, "", "lasting")
    tab.call("sleep", run=other)
    assert [each["shell"] for each in service.json("shell", other, "--list")] == [last.id]
    tab.call("archive", run=run)
    assert [is_running(pid) for pid in (stubborn, detached, lasting)] == [False, True, True]
    assert screen.is_gone()
    with pytest.raises(RefusedError, match="is archived"):
        tab.call("open_shell", run=run)
    psutil.Process(detached).kill()
    service.signal(signal.SIGTERM)
    until(lambda: not service.processes(), lambda: [each.command for each in service.processes()])
    assert list((service.state / "shells").iterdir()) == []


def test_a_command_s_output_reaches_the_agent_once_even_if_it_ends_with_no_supervisor(service, tab, run):
    (service.project / "private").write_text("not for the model")
    command = f"{gate('go')}; printf '\\e[31m10%%\\r100%% café\\e[0m @private\\n'; exit 3"
    waiting = ShellScreen.open(tab, run, command=command, for_agent=True)
    cancelled = ShellScreen.open(tab, run, command="echo never; sleep 600", for_agent=True)
    cancelled.shows("never")
    service.run("shell", run, "--close", cancelled.id)
    tab.call("sleep", run=run)
    service.signal(signal.SIGKILL)
    (service.project / "go").touch()
    until((service.state / "shells" / waiting.id / "end.json").exists)
    tab = service.start().tab()
    tab.watch(run)
    state = tab.wait(run, lambda state: state["last_turn"])
    (told,) = texts(state, "prompt")
    assert told.startswith("I ran this in my shell (exit status 3):\n\n```console\n$ until")
    assert told.replace("\u2060", "").endswith("exit 3\n100% café @private\n```")
    asked = json.dumps(list(service.requests), ensure_ascii=False)
    assert "100% café" in asked
    assert "not for the model" not in asked
    until(lambda: tab.call("list_shells") == [])

    # A run that takes no message leaves the output where it can be read.
    tab.call("stop", run=run)
    kept = ShellScreen(tab, service.run("shell", run, "--command", "echo unheard", "--tell"))
    assert kept.row(for_agent=False, exit_code=0)["unsent"]["code"] == "run_ended"
    kept.shows("^unheard$")
    assert "the command is empty" in service.refused("shell", run, "--command", " ")
    assert "needs a terminal" in service.refused("shell", run)
    service.run("stop", "--all")
    assert tab.call("list_shells") == []


def test_a_shell_is_announced_even_if_the_tab_that_asked_for_it_has_gone(service, tab, run):
    parent = service.fork_parent()
    tab.call("watch_shells")
    os.kill(parent.pid, signal.SIGSTOP)
    (leaving := service.tab()).post("open_shell", run=run, command="sleep 600")
    until(lambda: list(service.state.glob("shells/*")))
    leaving.close()
    tab.call("list_shells")
    os.kill(parent.pid, signal.SIGCONT)
    until(lambda: any(event.get("shells") for event in tab.events))


def test_a_report_keeps_both_ends_of_a_long_output_inside_its_fence():
    told = report("make", "first\n```\n" + "x" * 10 * SHELL_REPORT_CHARS + "\nlast me@example.org", 2)
    assert len(told) < SHELL_REPORT_CHARS + 200
    assert "````console\n$ make\nfirst\n```\n" in told
    assert "[the middle is left out]" in told
    assert told.endswith("\nlast me@example.org\n````")


def test_thousands_of_lines_are_kept_and_beyond_that_a_command_s_first_ones():
    def kept(count):
        emulator = Emulator(100, 32, SHELL_SCROLLBACK_LINES)
        emulator.feed("".join(f"line {number}\r\n" for number in range(count)).encode())
        return emulator.all_text().splitlines()

    assert kept(4000) == [f"line {number}" for number in range(4000)]
    lines = kept(20_000)
    gap = lines.index("[lines left out]")
    assert lines[:gap] == [f"line {number}" for number in range(gap)]
    assert (gap > 500, lines[-4000]) == (True, "line 16000")


def test_a_tab_s_answers_are_dropped_and_its_keys_are_not():
    keys = "é\x1b[A\x1bOR\x1b[1;5C\x1b[200~a\x1b[201~\x1b[I\x1b[<0;3;4M\x1bP\x1b_\x1b\r"
    answers = ["\x1b[?1;2c", "\x1b[>0;276;0c", "\x1b[12;1R", "\x1b[?2026;2$y", "\x1b]11;rgb:12/12/11\x1b\\"]
    assert [without_answers(answer + keys) for answer in answers] == [keys] * len(answers)


_PRINTED = [
    "\r\n",
    "x" * 7,
    "y" * 20,
    "z" * 45,
    "\x1b[31mé漢\x1b[0m",
    "\x1b[H\x1b[2J",
    "\x1b[A",
    "\x1b[?1049h",
]


@given(st.lists(st.sampled_from(_PRINTED), max_size=40))
def test_a_new_tab_gets_the_same_screen_and_cursor_and_all_that_has_scrolled_off(pieces):
    emulator, whole, joined = Emulator(20, 6, scrollback=500), Terminal(20, 6), Terminal(20, 6)
    for terminal in (emulator, whole):
        terminal.feed("".join(pieces).encode())
    joined.feed(emulator.redrawing())
    assert (joined.text().rstrip(), joined.cursor) == (whole.text().rstrip(), whole.cursor)
    assert "".join(joined.contents().split()) == "".join(whole.contents().split())
