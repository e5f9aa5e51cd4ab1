"""Runs on other machines, over a real sshd."""

import contextlib
import threading
import time
from statistics import median

from etabli.protocol.limits import MIB
from tests.bench.figures import Figure, median_time, p95
from tests.bench.latency import token_delays
from tests.bench.rig import shown_at
from tests.bench.timing import token_ages
from tests.bench.workspace import SWITCH
from tests.support.machines import fresh_machine
from tests.support.network import network_to
from tests.support.page import button
from tests.support.scripts import script, write
from tests.support.terminal import FLOOD, Reader, flood_file, open_shell
from tests.support.waiting import until

_TRIALS = 5
_FAR_SECONDS = 0.1
_MACHINES, _RUNS_EACH = 10, 6
_IDLE_SECONDS = 40
_STREAMED = 600
# In seconds: from when the hub has given the link up, and from the start of a stall.
_OUTAGES, _UNNOTICED_OUTAGES = (0.5, 3.3, 7.1, 16.7, 31.9), (1.1, 2.7, 4.3, 5.9, 7.5)


@contextlib.contextmanager
def _joined(rig, round_trip=None):
    """Gives a machine and its network. With no round trip, there is only a pipe to its sshd."""
    with fresh_machine(executable=rig.service.executable) as machine, contextlib.ExitStack() as stack:
        machine.instance.start()
        network = None if round_trip is None else stack.enter_context(network_to(machine, round_trip))
        yield machine.join(rig.service), network
        rig.service.tab().call("remove_machine", name=machine.name)


def tokens(rig):
    with _joined(rig) as (machine, _):
        trials = [
            [p95(token_delays(rig, drawn=True, host=host)) for host in (rig.service, machine.instance)]
            for _ in range(_TRIALS)
        ]
        ends = [(rig.service.tab(), rig.service), (machine.tab(rig.service), machine.instance)]
        sockets = [[p95(_delays_at(tab, host.project)) for tab, host in ends] for _ in range(3)]
    for place, pairs in (("DOM", trials), ("a socket", sockets)):
        local, remote = zip(*pairs, strict=True)
        yield median_time(f"Token to {place} at 200 a second, p95, local", local)
        yield median_time("The same, over a local sshd", remote)


def _delays_at(tab, folder, rate=200):
    """The milliseconds from the model to this socket, for each token of an answer."""
    run, delays = tab.open(folder), {}
    tab.turn(run, "hello")

    def note(event):
        for number, age in token_ages(str(event)).items():
            delays.setdefault(number, age)

    tab.on_event = note
    tab.turn(run, script({"stream": _STREAMED, "rate": rate}))
    tab.call("stop", run=run)
    return list(delays.values())


def _openings(rig, round_trip):
    """From a click in the sidebar to the thread: of the machine's first run that is shown, and the next."""
    with _joined(rig, round_trip) as (machine, _):
        tab, first, later = machine.instance.tab(), [], []
        runs = [tab.open(machine.instance.project) for _ in range(3)]
        for run in runs:
            tab.turn(run, script({"text": f"This is {run}."}))
        own = rig.service.tab()
        local = own.open(rig.service.project)
        own.turn(local, "hello")
        for _ in range(_TRIALS):
            with rig.page(f"/?run={local}") as page:
                shown_at(page, ".answer", "hello")
                for run, times in zip(runs, (first, later, later), strict=True):
                    page.wait_for_timeout(500)
                    times.append(page.evaluate(SWITCH, [run, f"This is {run}."]))
        own.call("archive", run=local)
    return first, later


def opening(rig):
    near, far = _openings(rig, 0), _openings(rig, _FAR_SECONDS)
    for name, without, delayed in zip(("a page's first remote run", "a later one"), near, far, strict=True):
        yield median_time(f"Opening {name}, with no delay", without)
        yield median_time("The same, at 100 ms of round trip", delayed)
        yield Figure(
            "The difference", (median(delayed) - median(without)) / 1000 / _FAR_SECONDS, "round trips"
        )


def flood(rig):
    """The terminal and the tokens are read on two connections, as by two tabs."""
    with _joined(rig, 0) as (machine, _):
        far, tab = machine.instance, machine.tab(rig.service)
        run, sent = open_shell(far, far.tab()), flood_file(far.project, 21_500_000)
        reader, floods, is_over = Reader(tab, run), [], threading.Event()

        def pour():
            while not is_over.is_set():
                began = time.monotonic()
                tab.call("write_terminal", run=run, text=FLOOD)
                if b"shell> " not in reader.read_until(b":END")[-100:]:
                    reader.read_until(b"shell> ")
                floods.append(len(sent) / 1e6 / (time.monotonic() - began))

        pouring = threading.Thread(target=pour)
        pouring.start()
        delays = _delays_at(machine.tab(rig.service), far.project, rate=50)
        is_over.set()
        pouring.join()
    yield Figure("A flood in a remote terminal", median(floods), "MB/s")
    yield Figure("Another run's tokens on that link, p95", p95(delays), "ms", f"worst: {max(delays):.0f}")


def return_of_link(rig):
    """The outages differ in length, so that the link comes back at any point of the hub's pauses."""
    with _joined(rig, 0) as (machine, network):
        far, tab = machine.instance, machine.instance.tab()
        for name, fault, outages in (
            ("a cut", network.cut, _OUTAGES),
            ("a stall", network.stall, _OUTAGES),
            ("a stall too short to end the link", network.stall, _UNNOTICED_OUTAGES),
        ):
            times = []
            for outage in outages:
                run, file = tab.open(far.project), far.project / f"{name} of {outage}"
                tab.send(run, script(write(file)))
                with rig.page(f"/?run={run}") as page:
                    button(page, "Allow").click(trial=True)
                    fault()
                    if outages is _OUTAGES:
                        machine.row(rig.service, state="unreachable")
                    time.sleep(outage)
                    network.mend()
                    began = time.monotonic()
                    button(page, "Allow").click()
                    until(file.exists)
                    times.append(1000 * (time.monotonic() - began))
                tab.call("archive", run=run)
            yield median_time(f"The link is back after {name}, to an allowed tool that has run", times)


def _weights(rig):
    """The supervisor's RSS, the PSS of its ssh clients, its descriptors and its processor time."""
    time.sleep(2)
    ssh = sum(each.memory_full_info().pss for each in rig.ours() if each.name() == "ssh") / MIB
    supervisor = next(each for each in rig.ours() if each.pid == rig.service.process.pid)
    return supervisor.memory_info().rss / MIB, ssh, supervisor.num_fds(), sum(supervisor.cpu_times()[:2])


def ten(rig):
    """The supervisor's RSS is taken, since its PSS would fall as ten more Pythons share its pages."""
    hub = rig.service
    hub.tab().call("watch_listing", everywhere=True)
    with contextlib.ExitStack() as stack:
        weights = [_weights(rig)]
        for number in range(_MACHINES):
            machine = stack.enter_context(fresh_machine(f"m{number}", hub.executable))
            machine.instance.start()
            tab = machine.join(hub).tab(hub)
            runs = [tab.open(machine.instance.project) for _ in range(_RUNS_EACH)]
            weights += [_weights(rig)] if number in (0, _MACHINES - 1) else []
        none, one, all_ten = weights
        yield Figure("The hub's growth (RSS) with its first machine of six runs", one[0] - none[0], "MiB")
        yield Figure(f"The same, for each of {_MACHINES}", (all_ten[0] - none[0]) / _MACHINES, "MiB")
        yield Figure("PSS of each ssh, with its sshd apart", all_ten[1] / _MACHINES, "MiB")
        yield Figure("Descriptors for each, with a client", (all_ten[2] - none[2]) / _MACHINES, "")
        time.sleep(_IDLE_SECONDS)
        idle = _weights(rig)[3]
        yield Figure(
            "The hub's processor time, idle", 100 * (idle - all_ten[3]) / _IDLE_SECONDS, "% of a core"
        )
        tab.turn(runs[0], script({"stream": 2000, "rate": 100}))
        yield Figure("The same, for each token that it relays", 1e6 * (_weights(rig)[3] - idle) / 2000, "µs")
